// What a key or a button does to the chosen row.

import { actionDialog, conflictDialog, secretDialog } from "./dialogs.js";
import { pause, play, player, seek } from "./player.js";
import { detail, edit, loadGraph, select } from "./session.js";
import { chosenRow, chosenSteps, state, toast, update } from "./state.js";

const LEAD_S = 0.5;
const ANSWER_S = 0.8;
const FOLLOW_S = 0.35; // while the video plays, a step is chosen this long before it starts

export const GESTURES = [
  { name: "Tap", icon: "tap", gesture: "tap" },
  { name: "Double", icon: "double_tap", gesture: "double_tap" },
  { name: "Long", icon: "long_press", gesture: "long_press" },
  { name: "Swipe", icon: "up", directions: ["up", "down", "left", "right"] },
  { name: "Zoom", icon: "in", gesture: "zoom", directions: ["in", "out"] },
  { name: "Rotate", icon: "cw", gesture: "rotate", directions: ["cw", "ccw"] },
];

export const kindOf = (step) => GESTURES.find((kind) => kind.gesture === step.gesture) ?? GESTURES[3];

export function gestureFields(kind, direction) {
  const gesture = kind.gesture ?? (["left", "right"].includes(direction) ? "swipe_horizontal" : "swipe_vertical");
  return { gesture, direction };
}

/** A command that needs a gesture step, and does nothing on any other row. */
const onGesture = (command) => async (argument) => {
  const { step, index } = (await detail()) ?? {};
  if (step?.gesture) await command(step, (name, fields) => edit(name, { step: index, ...fields }), argument);
};

export const setGesture = onGesture((step, change, kind) =>
  change("set_gesture", gestureFields(kind, kind === kindOf(step) ? step.direction : null)),
);

export const turn = onGesture((step, change) => {
  const { directions } = kindOf(step);
  const next = directions?.[(directions.indexOf(step.direction) + 1) % directions.length];
  return next && change("set_gesture", gestureFields(kindOf(step), next));
});

export const setTime = onGesture((step, change, field) => change("retime", { [field]: player.time }));
export const clearTarget = onGesture((step, change) => change("pick_target", { element: null }));

export function nextFlagged(from = state.row + 1) {
  const { rows } = state.case;
  const ahead = rows.findIndex((row, index) => row.flag && index >= from);
  const found = ahead < 0 ? rows.findIndex((row) => row.flag) : ahead;
  if (found < 0) toast("Nothing is left to review.");
  else select(found);
}

/** Accepts a step, or dismisses a doubt, and goes on to what needs a look next. */
export async function accept() {
  const row = chosenRow();
  if (!row) return;
  if (row.flag) await ("doubt" in row ? edit("dismiss", { doubt: row.doubt }) : edit("accept", { step: row.step }));
  if (row.flag || state.case.rows.some(({ flag }) => flag)) nextFlagged(state.row);
  else select(state.row + 1);
}

export async function remove() {
  const [steps, row] = [chosenSteps(), chosenRow()];
  if (!row) return;
  select(Math.min(state.row, state.anchor), { seeking: false });
  await (steps ? edit("delete", steps) : edit("dismiss", { doubt: row.doubt }));
}

export const moveAction = (by) => chosenRow()?.step != null && edit("move_action", { step: chosenRow().step, by });

export function addAction() {
  const last = state.case.rows.findLast((row, index) => index <= state.row && "step" in row);
  actionDialog(last ? last.step + 1 : 0);
}

export async function makeSecret() {
  const steps = (state.row === state.anchor && (await detail())?.run) || chosenSteps();
  if (steps) secretDialog(steps.first, steps.last);
}

export async function save(overwrite = false) {
  try {
    await edit("save", { overwrite });
  } catch (error) {
    if (!error.conflict) throw error;
    return conflictDialog(error.message, () => save(true), reload);
  }
  update({ changedOnDisk: false });
  toast(`Saved ${state.case.name}.`);
}

export async function reload() {
  await edit("reload");
  update({ changedOnDisk: false });
  toast("Loaded the file. Undo brings back what was here.");
}

export async function showView(view) {
  if (view === "graph") await loadGraph();
  update({ view, adding: null, drag: null });
}

export function togglePlay() {
  if (player.playing) return pause();
  if (player.time >= state.case.duration_s) seek(0);
  const passing = (time) => {
    const row = state.case.rows.findLastIndex((one) => !one.untimed && one.start_s - FOLLOW_S <= time);
    const current = chosenRow();
    const finished = row > state.row ? time > current.end_s || "doubt" in current : current?.start_s - LEAD_S > time;
    if (row >= 0 && finished && document.activeElement.localName !== "input") select(row, { seeking: false });
  };
  play({ passing });
}

export function playRow() {
  const row = chosenRow();
  if (!row) return;
  seek(row.start_s - LEAD_S);
  play({ until: row.end_s + ANSWER_S, home: row.start_s });
}

export async function focusField(name) {
  await detail();
  update({ tree: null }, () => document.querySelector(`.inspector [name=${name}]`)?.focus());
}
