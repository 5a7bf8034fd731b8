// Keeps the page in step with the server: one command at a time, and the detail of whichever row is chosen.

import { clamp } from "./dom.js";
import { pause, player, seek } from "./player.js";
import { ask, casePath } from "./server.js";
import { chosenRow, rowOfStep, state, toast, update } from "./state.js";

export const ROW_HEIGHT = 50;
const REORDERING = [
  "add_gesture",
  "add_action",
  "delete",
  "dismiss",
  "move_action",
  "make_secret",
  "undo",
  "redo",
  "reload",
];
const SLOW = { add_gesture: "Reading the screen from the video…", make_secret: "Blanking the keys…", save: "Saving…" };

let queue = Promise.resolve();
let loading = null;

/** Keys can come faster than the server answers, and each must act on what the last one left. */
export function run(command) {
  queue = queue.then(command).catch((error) => {
    update({ drag: null });
    toast(error.message, "error");
  });
}

export async function edit(name, fields = {}) {
  update({ busy: SLOW[name] ?? "Working…" });
  try {
    const overview = await ask(`${casePath}/${name}`, { ...fields, revision: state.case.revision });
    await adopt(overview, REORDERING.includes(name));
  } catch (error) {
    if (error.stale) await adopt(await ask(casePath), true);
    throw error;
  } finally {
    update({ busy: null, drag: null });
  }
}

/** For a control that shows `detail`: an edit of that step, unless its index has come to mean another. */
export const editing = (detail) => (name, fields) =>
  run(() => detail.layout === state.layout && edit(name, { step: detail.index, ...fields }));

export async function adopt(overview, reordered) {
  update({ case: overview, layout: state.layout + reordered });
  const shown = overview.show == null ? -1 : rowOfStep(overview.show);
  if (reordered) select(shown < 0 ? state.row : shown);
  if (state.view === "graph") await loadGraph();
  await detail();
}

export const loadGraph = async () => update({ graph: await ask(`${casePath}/graph`) });

export function select(row, { extend = false, seeking = true } = {}) {
  row = clamp(row, 0, state.case.rows.length - 1);
  update({ row, anchor: extend ? state.anchor : row, drag: null, hover: null, openText: null }, () => {
    const list = document.querySelector(".rows");
    list.scrollTop = clamp(list.scrollTop, (row + 1.3) * ROW_HEIGHT - list.clientHeight, (row - 0.3) * ROW_HEIGHT);
  });
  if (state.tree) state.tree = { side: state.tree.side };
  if (seeking) {
    pause();
    seek(chosenRow()?.start_s ?? 0);
  }
  detail().catch((error) => toast(error.message, "error"));
}

function detailPath() {
  const row = chosenRow();
  return row && `${"step" in row ? `steps/${row.step}` : `doubts/${row.doubt}`}?${state.case.revision}`;
}

/** The chosen row's detail. Rows that are passed while one is on its way are never asked for. */
export async function detail() {
  while (state.detail?.path !== detailPath()) {
    await (loading ??= loadDetail(detailPath()).finally(() => (loading = null)));
  }
  return state.detail;
}

async function loadDetail(path) {
  if (!path) return update({ detail: null });
  const [layout, row] = [state.layout, chosenRow()];
  const found = await ask(`${casePath}/${path}`).catch((error) => {
    if (path === detailPath()) throw error;
  });
  if (!found) return;
  update({ detail: Object.assign(found, { path, layout, row }) });
  if (found.moved && !state.case.no_video) setTimeout(() => placeBetter(found).catch(() => {}), 150);
}

export const placings = (time) => ask(`${casePath}/placings/${Math.round(time * 1000)}`);

/** Where the camera moved, the server looks for the display in the step's own frame. */
async function placeBetter(shown) {
  if (state.detail !== shown || player.playing) return;
  shown.to_frame = (await placings(shown.step.start_s)).find(({ device }) => device === shown.device).to_frame;
  update();
}
