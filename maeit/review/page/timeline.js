// The player's buttons, a stretch of the recording with its steps, and a strip that shows all of it.

import { playRow, togglePlay } from "./commands.js";
import { clamp, follow, h } from "./dom.js";
import { pause, player, seek, stepFrame } from "./player.js";
import { edit, run, select } from "./session.js";
import { isChosen, state, update } from "./state.js";
import { rowIcon, rowTitle } from "./steps.js";
import { choice, clock, tool } from "./widgets.js";

const [LEAST_SPAN_S, USUAL_SPAN_S, MOST_SPAN_S] = [1, 24, 180];
const TICKS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30];

let followed = null;
let resized = null; // {field, time} while an end of the chosen step is dragged
const strips = new WeakMap();
const percent = (share) => `${(100 * share).toFixed(3)}%`;
const duration = () => Math.max(state.case.duration_s, 0.1);

function fitted(start, span) {
  span = Math.min(clamp(span, LEAST_SPAN_S, MOST_SPAN_S), duration());
  return { span, start: clamp(start, 0, duration() - span) };
}

/** It follows the playhead when that moves out of sight, and otherwise stays where it was put. */
function visible() {
  const { start, span } = (state.window ??= fitted(0, USUAL_SPAN_S));
  if (player.time !== followed && (player.time < start || player.time > start + span))
    state.window = fitted(player.time - span / 4, span);
  followed = player.time;
  return state.window;
}

function zoom(factor, about = player.time) {
  const { start, span } = state.window;
  const wanted = fitted(0, span * factor).span;
  update({ window: fitted(about - ((about - start) * wanted) / span, wanted) });
}

function shareAt(selector, event) {
  const { left, width } = document.querySelector(selector).getBoundingClientRect();
  return (event.clientX - left) / width;
}

const timeAt = (event) => state.window.start + shareAt(".track", event) * state.window.span;

function scrub(press, timeOf) {
  const move = (event) => (pause(), seek(timeOf(event)));
  move(press);
  follow(press, move);
}

function onWheel(event) {
  event.preventDefault();
  const { start, span } = state.window;
  const sideways = event.shiftKey
    ? event.deltaX || event.deltaY
    : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
  if (sideways) update({ window: fitted(start + (sideways * span) / 1000, span) });
  else zoom(Math.exp(event.deltaY / 400), timeAt(event));
}

function resize(press, row, field) {
  const move = (event) => {
    const time =
      field === "start_s" ? clamp(timeAt(event), 0, row.end_s) : clamp(timeAt(event), row.start_s, duration());
    resized = { field, time };
    seek(time);
  };
  const retime = (time) => state.case.rows.includes(row) && edit("retime", { step: row.step, [field]: time });
  pause();
  follow(press, move, (_, dragged) => {
    const time = resized?.time;
    run(async () => (await Promise.resolve(dragged && retime(time)).finally(() => (resized = null)), update()));
  });
}

function mark(row, index, { start, span }) {
  const times = index === state.row && resized ? { ...row, [resized.field]: resized.time } : row;
  const grips = index === state.row && "flag" in row && "step" in row;
  const choose = (press) => (press.stopPropagation(), run(() => select(index, { extend: press.shiftKey })));
  return h(
    "div.mark",
    {
      class: { flagged: row.flag, doubt: "doubt" in row, untimed: row.untimed, chosen: isChosen(index) },
      style: { left: percent((times.start_s - start) / span), width: percent((times.end_s - times.start_s) / span) },
      title: rowTitle(row),
      onpointerdown: "doubt" in row && isChosen(index) ? null : choose,
    },
    h("span.label", {}, !row.untimed && [rowIcon(row), h("span.name", {}, rowTitle(row))]),
    grips &&
      ["start_s", "end_s"].map((field) =>
        h(`span.grip.${field}`, { onpointerdown: (press) => resize(press, row, field) }),
      ),
  );
}

function ruler({ start, span }) {
  const every = TICKS_S.find((seconds) => span / seconds <= 14);
  const ticks = [];
  for (let n = Math.ceil(start / every); n * every < start + span * 0.97; n++) {
    ticks.push(
      h("span.tick", { style: { left: percent((n * every - start) / span) } }, clock(n * every, every < 1 ? 1 : 0)),
    );
  }
  return h("div", {}, ticks);
}

function strip({ start, span }) {
  const { rows } = state.case;
  const bars = (chosen) => chosen.map((row) => `M${((1000 * row.start_s) / duration()).toFixed(1)} 0v1`).join("");
  if (!strips.has(rows)) strips.set(rows, [bars(rows), bars(rows.filter((row) => row.flag))]);
  return h(
    "div.strip",
    {
      title: "The whole recording",
      onpointerdown: (press) => scrub(press, (event) => shareAt(".strip", event) * duration()),
    },
    h(
      "svg",
      { viewBox: "0 0 1000 1", preserveAspectRatio: "none" },
      strips.get(rows).map((d, flagged) => h("path", { d, class: { flagged } })),
    ),
    span < duration() &&
      h("span.window", { style: { left: percent(start / duration()), width: percent(span / duration()) } }),
  );
}

export function timeline() {
  const shown = visible();
  const inSight = (row) => row.end_s >= shown.start && row.start_s <= shown.start + shown.span;
  const speeds = [0.25, 0.5, 1, 2].map((speed) => [speed, `${speed}×`]);
  return h(
    "section.timeline",
    { "aria-label": "Timeline" },
    h(
      "div.transport",
      {},
      tool(player.playing ? "pause" : "play", `${player.playing ? "Pause" : "Play"} (Space)`, togglePlay, {
        class: { play: true },
      }),
      tool("back", "Previous frame (←)", () => run(() => stepFrame(-1))),
      tool("forward", "Next frame (→)", () => run(() => stepFrame(1))),
      tool("replay", "Play this step (R)", playRow),
      h("span.clock", {}, h("b", {}, clock(player.time)), ` / ${clock(state.case.duration_s)}`),
      strip(shown),
      choice("Speed", speeds, player.speed, (speed) => ((player.speed = speed), update())),
      tool("minus", "Show more time", () => zoom(2)),
      tool("plus", "Show less time", () => zoom(0.5)),
    ),
    h(
      "div.track",
      { onpointerdown: (press) => scrub(press, timeAt), onwheel: onWheel },
      ruler(shown),
      h(
        "div",
        {},
        state.case.rows.flatMap((row, index) => (inSight(row) ? [mark(row, index, shown)] : [])),
      ),
      h("span.playhead", { style: { left: percent((player.time - shown.start) / shown.span) } }),
    ),
  );
}
