// Form fields, and what each kind of action asks for.

import { h } from "./dom.js";

const seconds = { type: "number", min: 0, step: "any" };

export const ACTIONS = {
  check: {
    title: "Check",
    about: "The display must show a text.",
    fields: [["within_s", "Within (s)", { ...seconds, placeholder: "as usual" }]],
  },
  wait: {
    title: "Wait",
    about: "Do nothing for a while.",
    fields: [["wait_s", "Seconds", { ...seconds, required: true }]],
  },
  type: {
    title: "Type",
    about: "Type into the field that has the focus. ${NAME} is a variable.",
    fields: [["text", "Text", { required: true }]],
  },
  secret: {
    title: "Secret",
    about: "Type a value that is given when the case runs, and never stored.",
    fields: [["name", "Name", { required: true, placeholder: "PASSWORD" }]],
  },
  key: {
    title: "Key",
    about: "Press a system key.",
    fields: [["key", "Key", { required: true, placeholder: "back, home, recents or enter" }]],
  },
  launch: {
    title: "Launch",
    about: "Start an app afresh.",
    fields: [["app", "App", { required: true, placeholder: "A package, a bundle or a URL" }]],
  },
  button: {
    title: "Button",
    about: "Press the hardware button with this label.",
    fields: [
      ["button", "Label", { required: true }],
      ["press_s", "Hold (s)", { ...seconds, placeholder: "briefly" }],
    ],
  },
};

export const valueOf = (input) =>
  input.value === "" ? null : input.type === "number" ? input.valueAsNumber : input.value;

/** `commit` is given the value when the person has finished with it, unless they left by Escape. */
export const input = (value, commit, more) =>
  h("input", {
    value,
    autocomplete: "off",
    spellcheck: "false",
    onchange: ({ target }) => target.dataset.abandoned || commit(valueOf(target), target),
    ...more,
  });

export const field = (label, ...controls) => h("label.field", {}, h("span", {}, label), controls);

export const tick = (label, checked, commit) =>
  h(
    "label.tick-box",
    {},
    h("input", { type: "checkbox", checked: !!checked, onchange: ({ target }) => commit(target.checked) }),
    label,
  );
