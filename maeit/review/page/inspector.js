// The panel on the right: everything about the chosen row.

import * as commands from "./commands.js";
import { h } from "./dom.js";
import { checkedTexts, expectation } from "./expectation.js";
import { ACTIONS, field, input } from "./fields.js";
import { editing, run } from "./session.js";
import { chosenSteps, state, update } from "./state.js";
import { rowTitle } from "./steps.js";
import { startAdding } from "./touches.js";
import { open, treeView } from "./tree.js";
import { choice, clock, count, icon, kbd, sentence, tool } from "./widgets.js";

const DIRECTION_NAMES = { cw: "Clockwise", ccw: "Anticlockwise" };

const section = (title, ...content) => h("section", { "aria-label": [title].flat()[0] }, h("h3", {}, title), content);
const button = (label, key, command, kind = "") =>
  h(`button${kind}`, { onclick: () => run(() => command()) }, label, kbd(key));
const notice = (text, ...buttons) =>
  h("div.notice", {}, h("p", {}, icon("flag"), sentence(text)), h("div.buttons", {}, buttons));

export function inspector() {
  const { detail, tree } = state;
  const tabs = [
    [false, "Details"],
    [true, "Elements", "Elements (T)"],
  ];
  return h(
    "aside.inspector",
    {},
    h(
      "div.inspector-bar",
      {},
      choice("Panel", tabs, !!tree, (wanted) => run(() => (wanted ? open("before") : update({ tree: null })))),
      detail && tool("trash", "Delete (Del)", () => run(commands.remove)),
    ),
    tree ? treeView(detail) : h("div.details", { key: detail?.path.split("?")[0] }, detail && details(detail)),
  );
}

function details(detail) {
  const [{ row, step }, steps] = [detail, chosenSteps()];
  const heading = (above, title) => h("header", {}, h("span", {}, above), h("h2", { title }, title));
  if (steps && steps.last > steps.first) {
    return [
      heading(`Steps ${steps.first + 1} to ${steps.last + 1}`, `${count(steps.last - steps.first + 1, "step")} chosen`),
      h("div.buttons", {}, button("Make a secret", "S", commands.makeSecret), button("Delete", "Del", commands.remove)),
    ];
  }
  if (!step) {
    return [
      heading(`${clock(row.start_s)} to ${clock(row.end_s)}`, rowTitle(row)),
      notice(row.flag, button("Add a touch", "A", startAdding, ".primary"), button("Dismiss", "↵", commands.accept)),
      h(
        "p.quiet",
        {},
        "Play it with R, or go frame by frame with ← and →. Stop where the finger comes down, and add the touch there.",
      ),
    ];
  }
  const change = editing(detail);
  const facts = [
    `Step ${detail.index + 1}`,
    state.case.devices.length > 1 && detail.device,
    step.gesture && `${Math.round(100 * step.confidence)}% sure`,
  ];
  return [
    heading(facts.filter(Boolean).join(" · "), rowTitle(row)),
    row.flag &&
      notice(row.flag, button("Accept", "↵", commands.accept, ".primary"), button("Play it", "R", commands.playRow)),
    step.gesture ? gestureDetails(detail, change) : actionDetails(detail, change),
  ];
}

function gestureDetails(detail, change) {
  const { step, run: typing } = detail;
  const kind = commands.kindOf(step);
  const kinds = commands.GESTURES.map((one, n) => [one, [icon(one.icon), one.name], `${one.name} (${n + 1})`]);
  const directions = kind.directions?.map((name) => [name, [icon(name), DIRECTION_NAMES[name] ?? sentence(name)]]);
  const number = (label, value, commit) =>
    field(
      label,
      input(value, (now) => now != null && commit(now), { type: "number", min: 0, step: "any" }),
    );
  const amount = step.angle_deg ?? step.scale;
  return [
    section(
      "Gesture",
      h(
        "div.gestures",
        {},
        choice("Gesture", kinds, kind, (one) =>
          change("set_gesture", commands.gestureFields(one, one === kind ? step.direction : null)),
        ),
      ),
      directions &&
        choice("Direction", directions, step.direction, (name) =>
          change("set_gesture", commands.gestureFields(kind, name)),
        ),
      h(
        "div.pair",
        {},
        number("Start (s)", step.start_s, (start_s) => change("retime", { start_s })),
        number("End (s)", step.end_s, (end_s) => change("retime", { end_s })),
        amount &&
          number(step.scale ? "Scale" : "Angle (°)", amount, (now) =>
            change("set_gesture", { gesture: step.gesture, amount: now }),
          ),
      ),
    ),
    section(
      ["Target", h("span.path.name", { title: step.target?.path }, step.target?.path)],
      h(
        "div.line",
        {},
        input(step.target?.text, (text) => change("name_target", { text: text ?? "" }), {
          "aria-label": "Target's label",
          placeholder: step.target
            ? `An unlabelled ${step.target.role ?? step.target.kind ?? "element"}`
            : "None: only its place",
        }),
        detail.before && button("Pick", "T", () => open("before")),
        step.target && tool("close", "No target", () => change("pick_target", { element: null })),
      ),
    ),
    typing &&
      section(
        ["Typing", h("span.path", {}, `steps ${typing.first + 1} to ${typing.last + 1}`)],
        h(
          "div.line",
          {},
          input(typing.typed, (text) => text && change("set_typed", { text }), { "aria-label": "Typed text" }),
          button("Make a secret", "S", commands.makeSecret),
        ),
      ),
    section("Then expect", expectation(step, change)),
  ];
}

function actionDetails({ step, row }, change) {
  const { about, fields } = ACTIONS[step.action];
  return [
    h("p.quiet", {}, about),
    step.action === "check" && section("Expect", checkedTexts(step, change)),
    fields.map(([name, label, more]) =>
      field(
        label,
        input(step[name], (value) => change("set_action", { fields: { [name]: value } }), more),
      ),
    ),
    h(
      "div.buttons",
      {},
      row.untimed &&
        [
          [-1, "up", "Earlier"],
          [1, "down", "Later"],
        ].map(([by, arrow, label]) =>
          h("button", { onclick: () => change("move_action", { by }) }, icon(arrow), label),
        ),
      step.action === "type" && button("Secret", "S", commands.makeSecret),
    ),
  ];
}
