// Every address is relative, so each request carries the token in the page's own.

export async function request(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const reply = await fetch(path, options).catch(() => {
    throw new Error("maeit review is no longer running. Start it again in the terminal.");
  });
  if (reply.ok) return reply;
  const refusal = await reply.json().catch(() => ({ error: "Open the address that maeit review printed." }));
  throw Object.assign(new Error(refusal.error), refusal);
}

export const ask = async (path, body) => (await request(path, body)).json();
export const casePath = `cases/${Number(new URLSearchParams(location.search).get("case"))}`;
export const pictureAddress = (name) => `${casePath}/pictures/${encodeURIComponent(name)}`;
