// Draws a gesture and its target over the video or a screen. `toPane` maps shares of the display to pixels.

import { h } from "./dom.js";
import { corners, minus, onDisplay, plus, project, spelled } from "./geometry.js";
import { state } from "./state.js";
import { grab, handlesOf, isHandle } from "./touches.js";

const RING_PX = 11;

export const outline = (toPane, box, kind, more) =>
  h(`polygon.${kind}`, { points: spelled(corners(box).map((corner) => project(toPane, corner))), ...more });

/** The fingers' paths as they would be if the dragged point were dropped here. */
function previewed({ step, track }) {
  const { drag } = state;
  const grabbed = drag && handlesOf(step).find((handle) => isHandle(drag, handle));
  return track.fingers.map((path, finger) =>
    path.map((point, n) => {
      if (!grabbed || (drag.handle !== "whole" && drag.finger !== finger)) return onDisplay(point);
      const done = n / (path.length - 1);
      return onDisplay(plus(point, minus(drag.to, grabbed.to), { whole: 1, start: 1 - done, end: done }[drag.handle]));
    }),
  );
}

function arrowHead(path) {
  const tip = path.at(-1);
  const [x, y] = minus(tip, path.findLast((point) => Math.hypot(...minus(tip, point)) > 12) ?? path[0]);
  return h("path.head", {
    d: "M-6 -6.5L6 0L-6 6.5z",
    transform: `translate(${tip}) rotate(${(Math.atan2(y, x) * 180) / Math.PI})`,
  });
}

function fingerAt({ step, track }, path, time) {
  const since = time - step.start_s;
  if (since < 0 || time > step.end_s) return null;
  const [cx, cy] =
    path[
      Math.max(
        track.times.findLastIndex((sample) => sample <= since),
        0,
      )
    ];
  return h("circle.finger", { cx, cy, r: 6 });
}

/** With a `time`, it also shows where the fingers are then. */
export function gestureOverlay(pane, toPane, detail, time) {
  const { step } = detail;
  const paths = previewed(detail).map((path) => path.map((point) => project(toPane, point)));
  const handles = handlesOf(step);
  const held = (handle) => ({
    class: { active: isHandle(state.drag, handle) },
    "data-handle": `${handle.handle}-${handle.finger}`,
    onpointerdown: (press) => grab(press, pane, toPane, detail, handle),
  });
  const ring = ([cx, cy], handle) =>
    h("g.handle", held(handle), [
      h("circle.grip", { cx, cy, r: RING_PX + 4 }),
      step.gesture === "double_tap" && h("circle.echo", { cx, cy, r: RING_PX + 6 }),
      step.gesture === "long_press" && h("circle.echo.held", { cx, cy, r: RING_PX + 6 }),
      h("circle.halo", { cx, cy, r: RING_PX }),
      h("circle.ring", { cx, cy, r: RING_PX }),
      h("circle.dot", { cx, cy, r: 2 }),
    ]);
  const finger = (path, n) => [
    h(
      "g.handle",
      held(handles[0]),
      ["grip", "halo", "line"].map((kind) => h(`polyline.${kind}`, { points: spelled(path) })),
    ),
    h(
      "g.handle",
      held(handles[2 + 2 * n]),
      h("circle.grip", { cx: path.at(-1)[0], cy: path.at(-1)[1], r: RING_PX }),
      arrowHead(path),
    ),
    ring(path[0], handles[1 + 2 * n]),
  ];
  return h(
    "g.gesture",
    { class: { flagged: step.needs_review } },
    step.target?.box && ["rim", "target"].map((kind) => outline(toPane, step.target.box, kind)),
    step.direction ? paths.map(finger) : ring(paths[0][0], handles[0]),
    time != null && paths.map((path) => fingerAt(detail, path, time)),
  );
}

export function crosshair({ at, end }) {
  const marks = "M-18 0h11M7 0h11M0 -18v11M0 7v11";
  return h(
    "g.gesture.aim",
    {},
    ["halo", "line"].map((kind) => [
      h(`path.${kind}`, { d: marks, transform: `translate(${at})` }),
      end && h(`polyline.${kind}`, { points: spelled([at, end]) }),
    ]),
    end && arrowHead([at, end]),
  );
}
