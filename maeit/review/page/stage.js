// The middle of the page: the video, and the screens before and after the chosen step.

import { showView, togglePlay } from "./commands.js";
import { renameDialog } from "./dialogs.js";
import { h, measured, px } from "./dom.js";
import { area, holds, inverse, project, stretch, times } from "./geometry.js";
import { graphView } from "./graph.js";
import { crosshair, gestureOverlay, outline } from "./overlay.js";
import { player } from "./player.js";
import { pictureAddress } from "./server.js";
import { run } from "./session.js";
import { state, update } from "./state.js";
import { panes, pointerIn, pressToAdd, takesTouches } from "./touches.js";
import { isExpected, useElement } from "./tree.js";
import { choice, icon, tool } from "./widgets.js";

const GAP = 14;
const CAPTION = 30;
const NEAR_S = 0.9; // further from its step than this, an overlay on the video fades

let painted = "";

export function stage() {
  const { width, height } = state.stage;
  const views = [
    ["step", "Step"],
    ["graph", "Screen graph", "Screen graph (G)"],
  ];
  panes.clear();
  return h(
    "section.stage",
    {},
    h(
      "div.stage-bar",
      {},
      choice("View", views, state.view, (view) => run(() => showView(view))),
      h("span.hint", { class: { asking: state.adding } }, hint()),
    ),
    h(
      "div.stage-room",
      { created: measured((width, height) => update({ stage: { width, height } })) },
      width > 0 && (state.view === "graph" ? graphView(width) : pictures(width, height)),
    ),
  );
}

function hint() {
  const { detail } = state;
  if (state.view === "graph") return "Click a step's number to choose it, and a screen's name to change it.";
  if (state.adding) return "Click where the finger came down, or drag for a swipe.";
  if (detail?.step?.gesture)
    return "Drag a point. Click an element on Before to target it, or a text on After to expect it.";
  return detail && "doubt" in detail ? "Find the touch in the video, and add it." : "";
}

/** Upright screens stand side by side, and wide ones above each other. The video gets the rest. */
function pictures(width, height) {
  const { before, after } = state.detail ?? {};
  const hasVideo = !state.case.no_video;
  if (!state.case.nodes.length) return h("div.panes", {}, videoPane(width, height - CAPTION));
  const aspect = (before ?? after)?.aspect ?? 0.5;
  const stacked = aspect > 0.9;
  const tallest = stacked ? (height - GAP) / 2 - CAPTION : height - CAPTION;
  const side = Math.floor(Math.min(tallest * aspect, width * (stacked ? 0.48 : 0.29) * (hasVideo ? 1 : 1.2)));
  const videoWidth = width - (stacked ? 1 : 2) * (side + GAP);
  return h(
    "div.panes",
    {},
    videoPane(videoWidth, stacked ? height - CAPTION : Math.max(side / aspect, Math.min(tallest, videoWidth))),
    h(
      "div.screens",
      { class: { stacked } },
      screenPane("before", before, side, side / aspect),
      screenPane("after", after, side, side / aspect),
    ),
  );
}

const figure = (width, caption, body) =>
  h("figure", { style: { width: px(width) } }, h("figcaption", {}, caption), body);
const blank = (height, ...content) => h("div.pane.blank", { style: { height: px(height) } }, content);

function surface(name, width, height, toPane, events, ...drawn) {
  panes.set(name, { width, height, toPane });
  const adding = state.adding && takesTouches(name);
  const placing = {
    onpointerdown: (press) => pressToAdd(press, name),
    onpointermove: (event) =>
      event.buttons || update({ adding: state.adding && { on: name, at: pointerIn(name, event) } }),
  };
  return h(
    "svg.surface",
    { width, height, "data-pane": name, class: { adding }, ...(adding ? placing : events) },
    h("g", {}, drawn),
    state.adding?.on === name && crosshair(state.adding),
  );
}

function videoPane(width, height) {
  const { no_video, video, frame_size, action_box } = state.case;
  const caption = [h("b", {}, "Video"), h("span.name", { title: video }, video)];
  if (no_video) return figure(width, caption, blank(height, icon("film"), h("b", {}, "No video"), no_video));
  const [x0, y0, x1, y1] = state.wholeFrame ? [0, 0, ...frame_size] : action_box;
  const scale = Math.min(width / (x1 - x0), height / (y1 - y0));
  const [left, top] = [
    [width, x0 + x1, frame_size[0]],
    [height, y0 + y1, frame_size[1]],
  ].map(([room, ends, full]) =>
    full * scale <= room
      ? (room - full * scale) / 2
      : Math.min(0, Math.max(room - full * scale, (room - ends * scale) / 2)),
  );
  const toPane = stretch(scale, scale, left + scale / 2, top + scale / 2); // pixel 0 is centred on 0
  const { detail } = state;
  const toVideo = detail?.to_frame && times(toPane, detail.to_frame);
  const away = toVideo && (player.time < detail.step.start_s - NEAR_S || player.time > detail.step.end_s + NEAR_S);
  const whole = tool("frame", "Whole frame (F)", () => update({ wholeFrame: !state.wholeFrame }), {
    "aria-pressed": state.wholeFrame,
  });
  queueMicrotask(() => paint(width, height, [left, top, frame_size[0] * scale, frame_size[1] * scale]));
  return figure(
    width,
    [caption, whole],
    h(
      "div.pane.video",
      { style: { height: px(height) }, class: { waiting: player.waiting } },
      h("canvas", { "aria-label": "The video", "data-time": player.shownAt, created: () => (painted = "") }),
      surface(
        "video",
        width,
        height,
        toPane,
        { ondblclick: togglePlay },
        toVideo && h("g", { class: { away } }, gestureOverlay("video", toVideo, detail, player.time)),
      ),
    ),
  );
}

function paint(width, height, place) {
  const [canvas, wanted] = [
    document.querySelector(".video canvas"),
    [player.shownAt, width, height, place, devicePixelRatio].join(),
  ];
  if (!canvas || !player.picture || painted === wanted) return;
  painted = wanted;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: player.playing ? "low" : "high" });
  pen.drawImage(player.picture, ...place.map((value) => value * devicePixelRatio));
}

function screenPane(side, screen, width, height) {
  const { detail, hover, tree } = state;
  const titles =
    detail && "doubt" in detail ? { before: "Earlier", after: "Later" } : { before: "Before", after: "After" };
  const caption = [
    h("b", {}, titles[side]),
    screen && h("button.name", { title: "Rename this screen", onclick: () => renameDialog(screen.node) }, screen.node),
  ];
  if (!screen) return figure(width, caption, blank(height, "No screen was recorded here."));
  const tall = Math.min(height, width / screen.aspect);
  const toPane = stretch(tall * screen.aspect, tall);
  const under = (event) => {
    const point = project(inverse(toPane), pointerIn(side, event));
    const found = screen.elements.filter(({ box }) => holds(box, point)).sort((a, b) => area(a.box) - area(b.box));
    return found.length ? screen.elements.indexOf(found[0]) : null;
  };
  const events = {
    onpointermove: (event) => update({ hover: event.buttons ? null : { side, element: under(event) } }),
    onpointerleave: () => update({ hover: null }),
    onpointerdown: (press) => press.button || useElement(detail, side, under(press)),
  };
  const lit = screen.elements[hover?.side === side ? hover.element : tree?.side === side ? tree.cursor : null];
  return figure(
    width,
    caption,
    h(
      "div.pane.screen",
      { style: { width: px(tall * screen.aspect), height: px(tall) }, class: { outlined: tree?.side === side } },
      screen.picture &&
        h("img", { src: pictureAddress(screen.picture), alt: `The screen ${side} the step`, draggable: "false" }),
      surface(
        side,
        tall * screen.aspect,
        tall,
        toPane,
        events,
        h(
          "g",
          {},
          screen.elements.map((element) =>
            outline(toPane, element.box, "element", {
              class: { expected: side === "after" && isExpected(detail, element) },
            }),
          ),
        ),
        lit && outline(toPane, lit.box, "lit"),
        side === "before" && detail.track && gestureOverlay(side, toPane, detail),
      ),
      lit && h("span.tip", { class: { high: lit.box[3] > 0.85 } }, h("b", {}, lit.name), lit.text),
    ),
  );
}
