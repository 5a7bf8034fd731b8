// The element tree of the screen before or after the step.

import { clamp, h } from "./dom.js";
import { detail as currentDetail, edit, run } from "./session.js";
import { state, update } from "./state.js";
import { choice, icon } from "./widgets.js";

export const textOf = (wanted) => wanted.text ?? wanted;
export const expectedTexts = (step) =>
  (step?.action === "check" ? step.expect : step?.gesture ? step.expect?.texts : null) ?? [];
const positionOf = ({ step }, { text }) =>
  expectedTexts(step).findIndex((wanted) => !wanted.absent && textOf(wanted) === text);
export const isExpected = (detail, element) => positionOf(detail, element) >= 0;

function use(detail, side, index) {
  const [element, step] = [detail[side]?.elements[index], detail.index];
  if (!element || detail.layout !== state.layout) return;
  if (side === "before" && detail.step?.gesture) return edit("pick_target", { step, element: index });
  if (!element.text || !(detail.step?.gesture || detail.step?.action === "check")) return;
  const position = positionOf(state.detail.index === step ? state.detail : detail, element);
  return edit(
    "set_text",
    position < 0 ? { step, position: null, fields: { text: element.text } } : { step, position, fields: null },
  );
}

/** Before a gesture, an element becomes its target. Otherwise its text is expected, or no longer is. */
export const useElement = (detail, side, index) => run(() => use(detail, side, index));

/** [index, depth], with each element before those that it holds. */
function inOrder(elements, parent = null, depth = 0) {
  return elements.flatMap((element, index) =>
    element.parent === parent ? [[index, depth], ...inOrder(elements, index, depth + 1)] : [],
  );
}

const point = (side, cursor) =>
  update({ tree: { side, cursor }, hover: null }, () =>
    document.querySelector(".tree .cursor")?.scrollIntoView({ block: "nearest" }),
  );

export async function open(side) {
  const detail = await currentDetail();
  update({ adding: null, drag: null });
  point(side, side === "before" ? detail?.step?.target?.element : null);
}

export function move(by) {
  const order = inOrder(state.detail?.[state.tree.side]?.elements ?? []).map(([index]) => index);
  point(state.tree.side, order[clamp(order.indexOf(state.tree.cursor) + by, 0, order.length - 1)]);
}

export async function confirm() {
  const { side, cursor } = state.tree;
  await use(await currentDetail(), side, cursor);
  if (side === "before") update({ tree: null });
}

export function treeView(detail) {
  const { side, cursor } = state.tree;
  const elements = detail?.[side]?.elements ?? [];
  const item = ([index, depth]) => {
    const element = elements[index];
    const chosen = side === "before" ? detail.step?.target?.element === index : isExpected(detail, element);
    const hovered = state.hover?.side === side && state.hover.element === index;
    return h(
      "li",
      {
        role: "treeitem",
        "aria-level": depth + 1,
        "aria-selected": chosen,
        class: { cursor: index === cursor, hovered },
        style: { "--depth": depth },
        onpointermove: () => hovered || update({ hover: { side, element: index } }),
        onclick: () => (point(side, index), useElement(detail, side, index)),
      },
      h("span.kind", {}, element.name),
      h("span.name", { title: element.text }, element.text),
      chosen && h("span.badge", {}, icon("done"), side === "before" ? "target" : "expected"),
    );
  };
  return h(
    "div.elements",
    {},
    choice(
      "Screen",
      [
        ["before", "Before"],
        ["after", "After"],
      ],
      side,
      (other) => run(() => open(other)),
    ),
    elements.length
      ? h(
          "ul.tree",
          { role: "tree", "aria-label": "Elements", onpointerleave: () => update({ hover: null }) },
          inOrder(elements).map(item),
        )
      : h("p.quiet", {}, "No elements were recorded here."),
  );
}
