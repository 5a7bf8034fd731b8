// Questions that need an answer before anything else.

import { h } from "./dom.js";
import { ACTIONS, field, valueOf } from "./fields.js";
import { edit, run } from "./session.js";
import { state, update } from "./state.js";
import { choice, icon, kbd, tool } from "./widgets.js";

const close = () => update({ dialog: null });
const box = (name, more) => h("input", { name, autocomplete: "off", spellcheck: "false", ...more });
const focusFirst = () => document.querySelector("dialog input")?.focus();

/** `submit` is given the form's values by name. If it fails, the dialog stays and says why. */
const form = (title, body, verb, submit, more) =>
  update({ dialog: { title, body, verb, submit, ...more } }, focusFirst);

export function actionDialog(gap, action = "check") {
  const { about, fields } = ACTIONS[action];
  const kinds = Object.entries(ACTIONS).map(([name, { title }]) => [name, [icon(name), title]]);
  const asked = action === "check" ? [["expect", "Text", { required: true }], ...fields] : fields;
  const body = [
    h(
      "div.gestures",
      {},
      choice("Action", kinds, action, (other) => actionDialog(gap, other)),
    ),
    h("p.quiet", {}, about, " ↑ and ↓ choose another action."),
    h(
      "div.fields",
      { key: action },
      asked.map(([name, label, more]) => field(label, box(name, more))),
    ),
  ];
  const names = Object.keys(ACTIONS);
  const onkeydown = (event) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by) (event.preventDefault(), actionDialog(gap, names.at((names.indexOf(action) + by) % names.length)));
  };
  const submit = (values) =>
    edit("add_action", { gap, fields: { action, ...values, ...(values.expect && { expect: [values.expect] }) } });
  form(gap ? `Insert after step ${gap}` : "Insert at the start", body, "Insert", submit, { onkeydown });
}

export function secretDialog(first, last) {
  const body = [
    h(
      "p",
      {},
      "The keys, and whatever shows them, are taken out of the case and its pictures. The value is given when the case runs.",
    ),
    field("Name of the secret (not its value)", box("name", { required: true, placeholder: "PASSWORD" })),
    h("p.quiet", {}, "The video, and reports from earlier runs, still show the typing."),
  ];
  const steps = last > first ? `steps ${first + 1} to ${last + 1}` : `step ${first + 1}`;
  form(`Make ${steps} a secret`, body, "Make it a secret", ({ name }) => edit("make_secret", { first, last, name }));
}

export function renameDialog(node) {
  const body = [
    field("Name", box("name", { required: true, placeholder: node })),
    h("p.quiet", {}, "Another screen's name says that the two are the same screen."),
  ];
  form(`Rename “${node}”`, body, "Rename", ({ name }) => edit("rename_screen", { node, name }));
}

export function conflictDialog(message, overwrite, reload) {
  const body = [
    h("p", {}, message),
    h("p.quiet", {}, "If you load their version, Undo brings yours back. If you overwrite it, theirs is lost."),
  ];
  const other = h("button.danger", { type: "button", onclick: () => (close(), run(overwrite)) }, "Overwrite it");
  form("The file has changed", body, "Load their version", reload, { other });
}

function submitting(dialog) {
  return (event) => {
    event.preventDefault();
    const values = Object.fromEntries(
      [...event.target.querySelectorAll("input")].map((one) => [one.name, valueOf(one)]),
    );
    run(
      () =>
        state.dialog === dialog &&
        dialog.submit(values).then(close, (error) => ((dialog.error = error.message), update())),
    );
  };
}

function help(keys) {
  const entry = ([shown, does]) => h("div", {}, h("dt", {}, does), h("dd", {}, kbd(shown)));
  return h(
    "div.help",
    {},
    Object.entries(keys).map(([group, entries]) =>
      h("section", {}, h("h3", {}, group), h("dl", {}, entries.map(entry))),
    ),
  );
}

export function dialogView(keys) {
  const { dialog } = state;
  if (!dialog) return null;
  const buttons = h(
    "div.buttons",
    {},
    dialog.other,
    h("button", { type: "button", onclick: close }, "Cancel"),
    h("button.primary", {}, dialog.verb),
  );
  return h(
    "dialog",
    {
      created: (node) => queueMicrotask(() => (node.showModal(), focusFirst())),
      oncancel: close,
      onclose: close,
      onkeydown: dialog.onkeydown,
      "aria-labelledby": "question",
    },
    h("header", {}, h("h2", { id: "question" }, dialog.title ?? "Keyboard"), tool("close", "Close", close)),
    dialog.help
      ? help(keys)
      : h(
          "form",
          { onsubmit: submitting(dialog) },
          dialog.body,
          dialog.error && h("p.error", { role: "alert" }, dialog.error),
          buttons,
        ),
  );
}
