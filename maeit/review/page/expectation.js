// What a step or a check expects to see.

import { h } from "./dom.js";
import { field, input, tick } from "./fields.js";
import { state, update } from "./state.js";
import { expectedTexts, textOf } from "./tree.js";
import { tool } from "./widgets.js";

export function expectation(step, change) {
  const { screen = null, changes = false } = step.expect ?? {};
  const set = (fields) => change("set_expectation", { screen, changes, ...fields });
  const choose = ({ target }) => set({ screen: target.value || null });
  // A long case has hundreds of screens, so they are listed only once the list is wanted.
  const nodes = state.listingNodes ? state.case.nodes : [screen].filter(Boolean);
  const listing = (listingNodes) => () => update({ listingNodes });
  return [
    h(
      "select",
      {
        "aria-label": "Expected screen",
        value: screen ?? "",
        onchange: choose,
        onpointerdown: listing(true),
        onfocus: listing(true),
        onblur: listing(false),
      },
      h("option", { value: "" }, "Any screen"),
      nodes.map((node) => h("option", { key: node, value: node }, `The screen “${node}”`)),
    ),
    checkedTexts(step, change),
    tick("The display must change", changes, (now) => set({ changes: now })),
  ];
}

export function checkedTexts(step, change) {
  const item = (wanted, position) => {
    const set = (fields) => change("set_text", { position, fields });
    const open = state.openText === position;
    const special = wanted.absent || wanted.beside || wanted.tolerance || wanted.region;
    return h(
      "li",
      {},
      h(
        "div.line",
        {},
        wanted.absent && h("span.badge.absent", {}, "not"),
        input(textOf(wanted), (text) => set(text && { text }), { "aria-label": "Expected text" }),
        tool("more", "Options", () => update({ openText: open ? null : position }), {
          "aria-expanded": open,
          class: { special },
        }),
        tool("close", "Remove", () => set(null)),
      ),
      open &&
        h(
          "div.options",
          {},
          h(
            "div.pair",
            {},
            field(
              "Beside the label",
              input(wanted.beside, (beside) => set({ beside })),
            ),
            field(
              "A number within ±",
              input(wanted.tolerance, (tolerance) => set({ tolerance }), { type: "number", min: 0, step: "any" }),
            ),
          ),
          tick("It must not be there", wanted.absent, (absent) => set({ absent: absent || null })),
          wanted.region && tick("Only in its region", true, () => set({ region: null })),
        ),
    );
  };
  const add = (text, box) => {
    box.value = "";
    if (text) change("set_text", { position: null, fields: { text } });
  };
  return h(
    "div.texts",
    {},
    h("ul", {}, expectedTexts(step).map(item)),
    input("", add, {
      name: "expect",
      placeholder: "Add a text that must show (E)",
      "aria-label": "Add an expected text",
    }),
  );
}
