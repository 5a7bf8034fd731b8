// The keyboard. The same tables make the hints at the foot of the page and the help.

import * as commands from "./commands.js";
import { pause, player, seek, stepFrame } from "./player.js";
import { edit, run, select } from "./session.js";
import { state, update } from "./state.js";
import * as touches from "./touches.js";
import * as tree from "./tree.js";

const arrows = (move) =>
  Object.fromEntries(
    Object.entries({ Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] }).flatMap(([name, [x, y]]) => [
      [`Arrow${name}`, () => move(x, y)],
      [`Shift+Arrow${name}`, () => move(5 * x, 5 * y)],
    ]),
  );
const go = (by, extend) => () => select(state.row + by, { extend });
const skip = (seconds) => () => (pause(), seek(player.time + seconds));
const frames = { ",": () => stepFrame(-1), ".": () => stepFrame(1) };
const gestures = Object.fromEntries(commands.GESTURES.map((kind, n) => [n + 1, () => commands.setGesture(kind)]));
const leave = ["Esc", "Cancel", { Escape: () => update({ adding: null, drag: null, tree: null, anchor: state.row }) }];

// Each entry: the keys as shown, what they do, their commands, and a short word if the foot of the page shows it.
export const KEYS = {
  "Move about": [
    ["↑ ↓", "Previous or next step", { ArrowUp: go(-1), ArrowDown: go(1), k: go(-1), j: go(1) }, "Step"],
    ["Shift ↑ ↓", "Choose several steps", { "Shift+ArrowUp": go(-1, true), "Shift+ArrowDown": go(1, true) }],
    ["Home End", "First or last step", { Home: go(-Infinity), End: go(Infinity) }],
    ["N", "Next to review", { n: () => commands.nextFlagged() }, "Next to review"],
    ["G", "Screen graph", { g: () => commands.showView(state.view === "graph" ? "step" : "graph") }],
  ],
  Video: [
    ["Space", "Play or pause", { " ": commands.togglePlay }, "Play"],
    ["R", "Play this step", { r: commands.playRow }],
    ["← →", "One frame", { ArrowLeft: frames[","], ArrowRight: frames["."], ...frames }, "Frame"],
    ["Shift ← →", "One second", { "Shift+ArrowLeft": skip(-1), "Shift+ArrowRight": skip(1) }],
    ["F", "Whole frame", { f: () => update({ wholeFrame: !state.wholeFrame }) }],
  ],
  Correct: [
    ["Enter", "Accept, and go on", { Enter: commands.accept }, "Accept"],
    ["1–6", "Change the gesture", gestures, "Gesture"],
    ["D", "Next direction", { d: commands.turn }],
    ["M", "Move its points", { m: touches.nextHandle }, "Move"],
    ["T", "Pick the target", { t: () => tree.open("before") }, "Target"],
    ["E", "Expect a text", { e: () => commands.focusField("expect") }],
    [
      "[ ]",
      "Start or end it at this frame",
      { "[": () => commands.setTime("start_s"), "]": () => commands.setTime("end_s") },
    ],
  ],
  "Add and remove": [
    ["A", "Add a touch", { a: touches.startAdding }, "Add"],
    ["I", "Insert an action", { i: commands.addAction }],
    [
      "Alt ↑ ↓",
      "Move an action",
      { "Alt+ArrowUp": () => commands.moveAction(-1), "Alt+ArrowDown": () => commands.moveAction(1) },
    ],
    ["S", "Make typing a secret", { s: commands.makeSecret }],
    ["Del", "Delete", { Delete: commands.remove, Backspace: commands.remove }, "Delete"],
  ],
  Case: [
    ["Ctrl Z", "Undo", { "Ctrl+z": () => edit("undo") }, "Undo"],
    ["Ctrl Shift Z", "Redo", { "Ctrl+Shift+z": () => edit("redo"), "Ctrl+y": () => edit("redo") }],
    ["Ctrl S", "Save", { "Ctrl+s": () => commands.save() }],
    ["?", "These keys", { "?": () => update({ dialog: { help: true } }) }, "All keys"],
    leave,
  ],
};

const MODES = {
  adding: [
    ["← ↑ ↓ →", "Aim", arrows(touches.aim)],
    [", .", "Frame", frames],
    ["A", "Other picture", { a: touches.startAdding }],
    ["Enter", "Add a tap", { Enter: touches.addAimed }],
    leave,
  ],
  drag: [
    ["← ↑ ↓ →", "Move (Shift: further)", arrows(touches.nudge)],
    ["M", "Next point", { m: touches.nextHandle }],
    ["Enter", "Done", { Enter: touches.drop }],
    leave,
  ],
  tree: [
    ["↑ ↓", "Element", { ArrowUp: () => tree.move(-1), ArrowDown: () => tree.move(1) }],
    ["← →", "Before or after", { ArrowLeft: () => tree.open("before"), ArrowRight: () => tree.open("after") }],
    ["Enter", "Make it the target, or expect it", { Enter: tree.confirm }],
    ["Del", "No target", { Delete: commands.clearTarget, Backspace: commands.clearTarget }],
    ["Esc", "Back to the step", leave[2]],
  ],
};

const mode = () => MODES[Object.keys(MODES).find((name) => state[name])];
const usual = Object.values(KEYS).flat();
const find = (table, name) => table.find(([, , bound]) => Object.hasOwn(bound, name))?.[2][name];

export const hints = () => mode() ?? usual.filter((entry) => entry[3]).map(([keys, , , word]) => [keys, word]);

function nameOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (key.length > 1)
    return `${ctrlKey || metaKey ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${shiftKey ? "Shift+" : ""}${key}`;
  // Where the key itself is not Latin, its place on the keyboard counts. A bracket may need Alt or AltGr.
  const plain = key > "~" && /^(Key|Digit)/.test(code) ? code.at(-1).toLowerCase() : key.toLowerCase();
  if ((ctrlKey || metaKey) && !altKey) return `Ctrl+${shiftKey ? "Shift+" : ""}${plain}`;
  return altKey && /\w/.test(plain) ? `Alt+${plain}` : plain;
}

export function onKey(event) {
  if (!state.case || state.dialog || event.isComposing || !event.key) return;
  const [name, focused] = [nameOf(event), event.target];
  const activates = name === "Enter" || name === " ";
  if (focused.matches("input:not([type=checkbox]), select")) {
    const finishes = name === "Ctrl+s" || name === "Escape" || (name === "Enter" && focused.localName === "input");
    if (name === "Escape") focused.dataset.abandoned = true;
    if (finishes) focused.blur();
    delete focused.dataset.abandoned;
    if (name !== "Ctrl+s") return finishes && update();
  } else if (activates && focused.matches("button, a, input")) return;
  if (![usual, ...Object.values(MODES)].some((table) => find(table, name))) return;
  event.preventDefault();
  if (event.repeat && (activates || name === "Delete" || name === "Backspace")) return;
  run(() => (find(mode() ?? [], name) ?? find(usual, name))?.());
}
