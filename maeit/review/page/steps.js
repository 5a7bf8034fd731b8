// The list of steps and doubts. Only the rows in sight exist.

import { addAction } from "./commands.js";
import { h, measured, px } from "./dom.js";
import { ROW_HEIGHT, run, select } from "./session.js";
import { isChosen, state, update } from "./state.js";
import { startAdding } from "./touches.js";
import { clock, count, icon, sentence } from "./widgets.js";

const SPARE_ROWS = 4;

export const rowIcon = (row) => icon(row.direction ?? row.kind);
export const rowTitle = (row) => ("doubt" in row ? "Missed touch?" : sentence(row.words));

function item(row, index) {
  const note = row.flag ? sentence(row.flag) : row.leads_to && `→ ${row.leads_to}`;
  return h(
    "li.row",
    {
      role: "option",
      "aria-selected": isChosen(index),
      class: { flagged: row.flag, doubt: "doubt" in row },
      style: { top: px(index * ROW_HEIGHT), height: px(ROW_HEIGHT - 2) },
      title: [rowTitle(row), note].filter(Boolean).join("\n"),
      onclick: ({ shiftKey }) => run(() => select(index, { extend: shiftKey })),
    },
    h("span.number", {}, "step" in row && row.step + 1),
    h("span.glyph", {}, rowIcon(row)),
    h(
      "span.words",
      {},
      h("span.name", {}, rowTitle(row)),
      h("span.note.name", {}, !row.untimed && h("time", {}, clock(row.start_s, 1)), note),
    ),
  );
}

export function stepList() {
  const [{ rows }, { top, height }] = [state.case, state.list];
  const first = Math.max(Math.floor(top / ROW_HEIGHT) - SPARE_ROWS, 0);
  const shown = rows.slice(first, Math.ceil((top + height) / ROW_HEIGHT) + SPARE_ROWS);
  const steps = (rows.findLast((row) => "step" in row)?.step ?? -1) + 1;
  return h(
    "nav.steps",
    { "aria-label": "Steps" },
    h("h2", {}, count(steps, "step")),
    h(
      "div.rows",
      {
        tabindex: -1,
        created: measured((_, height) => update({ list: { ...state.list, height } })),
        onscroll: ({ target }) => update({ list: { ...state.list, top: target.scrollTop } }),
      },
      h(
        "ul",
        { role: "listbox", "aria-label": "Steps", style: { height: px(rows.length * ROW_HEIGHT) } },
        shown.map((row, n) => item(row, first + n)),
      ),
      !rows.length && h("p.quiet", {}, "No touch was seen. Find one in the video, and add it."),
    ),
    h(
      "div.buttons",
      {},
      h(
        "button",
        {
          title: "Add a touch (A)",
          "aria-pressed": !!state.adding,
          onclick: () => run(state.adding ? () => update({ adding: null }) : startAdding),
        },
        icon("plus"),
        "Touch",
      ),
      h("button", { title: "Insert an action (I)", onclick: () => run(addAction) }, icon("plus"), "Action"),
    ),
  );
}
