// Shows one page and returns its fixed bars and visible elements, as shares of the display.
async ({ markup, theme }) => {
  document.documentElement.className = theme;
  document.body.innerHTML = markup;
  const display = document.getElementById("display");
  const whole = display.getBoundingClientRect();
  await document.fonts.ready;
  const share = (value, of) => Math.round((1e3 * value) / of) / 1e3;

  const visibleBox = (node) => {
    let { left, top, right, bottom } = node.getBoundingClientRect();
    for (let parent = node.parentElement; parent !== document.body; parent = parent.parentElement) {
      if (getComputedStyle(parent).overflow === "visible") continue;
      const clip = parent.getBoundingClientRect();
      [left, top] = [Math.max(left, clip.left), Math.max(top, clip.top)];
      [right, bottom] = [Math.min(right, clip.right), Math.min(bottom, clip.bottom)];
    }
    if (right - left < 3 || bottom - top < 3) return null;
    if (!node.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2))) return null;
    return [left, top, right, bottom].map((value, i) => share(value, i % 2 ? whole.height : whole.width));
  };
  const isLooseText = (node) =>
    !node.closest("[data-kind], svg") &&
    [...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim());

  const elements = [];
  for (const node of display.querySelectorAll("*")) {
    const kind = node.dataset.kind ?? (isLooseText(node) ? "text" : null);
    const box = kind && visibleBox(node);
    const text = box && (node.placeholder || node.innerText || "").replace(/\s+/g, " ").trim();
    if (box) elements.push({ kind, box, text: [...text].slice(0, 40).join("") });
  }
  const content = display.querySelector(".content").getBoundingClientRect();
  return { bars: [share(content.top, whole.height), share(whole.bottom - content.bottom, whole.height)], elements };
};
