// The page of one case.

import { nextFlagged, reload, save } from "./commands.js";
import { dialogView } from "./dialogs.js";
import { h, patch } from "./dom.js";
import { inspector } from "./inspector.js";
import { hints, KEYS, onKey } from "./keys.js";
import { ask, casePath } from "./server.js";
import { adopt, edit, run } from "./session.js";
import { stage } from "./stage.js";
import { paintWith, state, update } from "./state.js";
import { stepList } from "./steps.js";
import { timeline } from "./timeline.js";
import { brand, icon, kbd, restoreTheme, themeSwitch, tool } from "./widgets.js";

const app = document.getElementById("app");
const onMac = /Mac/.test(navigator.platform);

function header() {
  const { name, in_folder, rows, unsaved, reviewed, can_undo, can_redo } = state.case;
  const flagged = rows.filter((row) => row.flag).length;
  const settled = !unsaved && reviewed;
  return h(
    "header.top",
    {},
    brand(),
    in_folder && h("a.crumb", { href: "./" }, "All cases"),
    h("h1.name", { title: name }, name),
    flagged
      ? h(
          "button.pill.flagged",
          { title: "Next to review (N)", onclick: () => run(() => nextFlagged()) },
          icon("flag"),
          `${flagged} to review`,
        )
      : h("span.pill.clear", {}, icon("done"), "Nothing to review"),
    h("span.spacer"),
    h("span.status", { role: "status" }, unsaved ? "Unsaved edits" : settled ? "Saved" : ""),
    tool("undo", "Undo (Ctrl+Z)", () => run(() => edit("undo")), { disabled: !can_undo }),
    tool("redo", "Redo (Ctrl+Shift+Z)", () => run(() => edit("redo")), { disabled: !can_redo }),
    themeSwitch(),
    tool("doubt", "Keyboard (?)", () => update({ dialog: { help: true } })),
    h(
      "button.save",
      { class: { primary: unsaved }, title: "Save (Ctrl+S)", disabled: settled, onclick: () => run(() => save()) },
      unsaved || reviewed || flagged ? "Save" : "Mark as reviewed",
    ),
  );
}

function banners() {
  const { partial } = state.case;
  return h(
    "div.banners",
    {},
    state.changedOnDisk &&
      h(
        "p",
        { role: "alert" },
        icon("flag"),
        "Someone else has changed this file.",
        h("button", { onclick: () => run(reload) }, "Load their version"),
      ),
    partial && h("p", {}, icon("flag"), `The case ends early, because ${partial}.`),
  );
}

function page() {
  const { toast, busy } = state;
  const title = `${state.case.unsaved ? "• " : ""}${state.case.name} – maeit review`;
  if (document.title !== title) document.title = title;
  return [
    header(),
    banners(),
    h("main", { "aria-busy": !!busy }, stepList(), stage(), timeline(), inspector()),
    h(
      "footer.hints",
      {},
      hints().map(([keys, word]) => h("span", {}, kbd(onMac ? keys.replace("Ctrl", "⌘") : keys), word)),
    ),
    h(
      "div.toasts",
      { "aria-live": "polite" },
      busy && h("p.toast.busy", {}, busy),
      toast && h(`p.toast.${toast.kind}`, {}, toast.text),
    ),
    dialogView(KEYS),
  ];
}

/** A click must not leave the focus on a button, where it would take Enter and Space from the page. */
function keepKeys(event) {
  if (state.dialog || !event.target.closest("button, .tick-box")) return;
  event.preventDefault();
  document.activeElement.blur();
}

const checkFile = async () => update({ changedOnDisk: (await ask(`${casePath}/file`)).changed });

restoreTheme();
try {
  const overview = await ask(casePath);
  paintWith(() => patch(app, page()));
  state.row = Math.max(
    overview.rows.findIndex((row) => row.flag),
    0,
  );
  addEventListener("keydown", onKey);
  addEventListener("mousedown", keepKeys);
  addEventListener("click", ({ target, detail }) => detail && target.type === "checkbox" && target.blur());
  addEventListener("focus", () => run(checkFile));
  addEventListener("beforeunload", (event) => (state.case.unsaved || state.busy) && event.preventDefault());
  run(() => adopt(overview, true));
  run(checkFile);
} catch (error) {
  patch(app, [
    h("header.top", {}, brand()),
    h(
      "div.failure",
      {},
      h("h1", {}, "This case cannot be opened"),
      h("p", {}, error.message),
      h("a", { href: "./" }, "Back"),
    ),
  ]);
}
