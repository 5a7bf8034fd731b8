// Moving a gesture's points and placing a new touch, by pointer or by keys.

import { clamp, follow } from "./dom.js";
import { holds, inverse, middle, minus, onDisplay, plus, project } from "./geometry.js";
import { pause, player } from "./player.js";
import { detail, edit, placings, run } from "./session.js";
import { chosenRow, state, update } from "./state.js";

const NUDGE = 0.01; // of the display
const AIM_PX = 4;
const NEAR_DISPLAY = [-0.05, -0.05, 1.05, 1.05];

/** The pictures on show, by name: {width, height, toPane}. `toPane` maps the frame, or a screen's shares, to pixels. */
export const panes = new Map();

export function pointerIn(pane, event) {
  const { left, top } = document.querySelector(`[data-pane=${pane}]`).getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

export function handlesOf(step) {
  const whole = { handle: "whole", finger: 0, to: middle(step.points) };
  const ends = step.points.flatMap((point, finger) => [
    { handle: "start", finger, to: point },
    { handle: "end", finger, to: step.end_points[finger] },
  ]);
  return step.direction ? [whole, ...ends] : [whole];
}

export const isHandle = (a, b) => a?.handle === b.handle && a.finger === b.finger;

export function grab(press, pane, toPane, shown, handle) {
  const at = (event) => project(inverse(toPane), pointerIn(pane, event));
  const offset = minus(handle.to, at(press));
  const moved = (event) => ({ ...handle, to: onDisplay(plus(at(event), offset)) });
  const release = (event) => shown.layout === state.layout && edit("drag", { step: shown.index, ...moved(event) });
  pause();
  follow(
    press,
    (event) => update({ drag: moved(event) }),
    (event, dragged) => dragged && state.drag && run(() => release(event)),
  );
}

export async function drop() {
  const [drag, { step, index }] = [state.drag, await detail()];
  const moved = String(handlesOf(step).find((handle) => isHandle(drag, handle)).to) !== String(drag.to);
  if (moved) await edit("drag", { step: index, ...drag });
  update({ drag: null });
}

export async function nextHandle() {
  const last = state.drag;
  if (last) await drop();
  const { step } = (await detail()) ?? {};
  if (!step?.gesture) return;
  const handles = handlesOf(step);
  const drag = handles[(handles.findIndex((handle) => isHandle(last, handle)) + 1) % handles.length];
  pause();
  update({ drag, view: "step", tree: null, adding: null });
}

export const nudge = (x, y) => update({ drag: { ...state.drag, to: onDisplay(plus(state.drag.to, [x, y], NUDGE)) } });

/** An action has no time, so a touch cannot be placed by its screens. */
export const takesTouches = (pane) => panes.has(pane) && (pane === "video" || !chosenRow()?.untimed);

export async function startAdding() {
  pause();
  await detail();
  await new Promise((painted) => update({ view: "step", tree: null, drag: null }, painted));
  const names = ["video", "after", "before"].filter(takesTouches);
  if (!names.length) throw new Error("A touch is placed on the video or on a recorded screen, and neither is here.");
  const on = names[(names.indexOf(state.adding?.on) + 1) % names.length];
  update({ adding: { on, at: [panes.get(on).width / 2, panes.get(on).height / 2] } });
}

export function aim(x, y) {
  const [{ on, at }, { width, height }] = [state.adding, panes.get(state.adding.on)];
  update({ adding: { on, at: [clamp(at[0] + x * AIM_PX, 0, width), clamp(at[1] + y * AIM_PX, 0, height)] } });
}

export function pressToAdd(press, on) {
  const at = pointerIn(on, press);
  const placed = (event, dragged) => ({ on, at, end: dragged && pointerIn(on, event) });
  follow(
    press,
    (event) => state.adding && update({ adding: placed(event, true) }),
    (event, dragged) => run(() => state.adding && addAimed(placed(event, dragged))),
  );
}

export async function addAimed({ on, at, end } = state.adding) {
  const [start, stop] = [at, end].map((point) => point && project(inverse(panes.get(on).toPane), point));
  const fields = on === "video" ? await onVideo(start, stop) : onScreen(on, start, stop);
  update({ adding: null });
  await edit("add_gesture", {
    ...fields,
    point: onDisplay(fields.point),
    end: fields.end ? onDisplay(fields.end) : null,
  });
}

async function onVideo(start, stop) {
  const at_s = Math.round(player.time * 1000) / 1000;
  for (const { device, to_frame } of await placings(at_s)) {
    const [point, end] = [start, stop].map((place) => place && project(inverse(to_frame), place));
    if (holds(NEAR_DISPLAY, point)) return { at_s, device, point, end };
  }
  throw new Error("That is not on the display.");
}

/** In a doubt, or halfway through the pause on that side of the chosen step. */
function onScreen(side, point, end) {
  const { row, device, [side]: screen } = state.detail;
  const timed = state.case.rows.filter((other) => "step" in other && !other.untimed);
  let [from, to] = [row.start_s, row.end_s];
  if ("step" in row && side === "before")
    [from, to] = [timed.findLast(({ step }) => step < row.step)?.end_s ?? 0, from];
  else if ("step" in row)
    [from, to] = [to, timed.find(({ step }) => step > row.step)?.start_s ?? state.case.duration_s];
  return {
    at_s: from < player.time && player.time < to ? player.time : (from + to) / 2,
    device,
    point,
    end,
    screen: screen.id,
  };
}
