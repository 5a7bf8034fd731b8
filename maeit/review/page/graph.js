// The screen graph. Screens lie in the order of their first visit, in rows that turn back at each end.

import { renameDialog } from "./dialogs.js";
import { clamp, h, px } from "./dom.js";
import { minus, plus } from "./geometry.js";
import { pictureAddress } from "./server.js";
import { run, select } from "./session.js";
import { chosenRow, rowOfStep, state } from "./state.js";

const [CARD_WIDTH, CARD_HEIGHT, CELL_WIDTH, CELL_HEIGHT] = [104, 150, 186, 232];
const ROWS_SHOWN = 8;
const MOST_NUMBERS = 3;

/** Where the line from a card's middle towards a point leaves the card. */
function rim(centre, towards) {
  const way = minus(towards, centre);
  return plus(centre, way, Math.min((CARD_WIDTH / 2 + 5) / Math.abs(way[0]), (CARD_HEIGHT / 2 + 5) / Math.abs(way[1])));
}

function numbers(steps, [x, y], current, kind = "") {
  const first = clamp(steps.indexOf(current) - 1, 0, steps.length - MOST_NUMBERS);
  const chip = (step) => {
    const row = rowOfStep(step);
    const { words, flag } = state.case.rows[row] ?? {};
    return h(
      "button",
      {
        title: words,
        "aria-pressed": step === current,
        class: { flagged: flag },
        onclick: () => run(() => select(row)),
      },
      step + 1,
    );
  };
  const more = steps.length > MOST_NUMBERS && h("span", {}, `+${steps.length - MOST_NUMBERS}`);
  return h(
    `div.numbers${kind}`,
    { style: { left: px(x), top: px(y) } },
    steps.slice(first, first + MOST_NUMBERS).map(chip),
    more,
  );
}

export function graphView(width) {
  const { nodes, edges } = state.graph;
  if (!nodes.length) return h("div.pane.blank.graph", {}, "This case has no screens.");
  const current = chosenRow()?.step;
  const active = edges.find(({ steps }) => steps.includes(current));
  const columns = clamp(Math.floor((width - 20) / CELL_WIDTH), 1, nodes.length);
  const near = nodes.findIndex(({ name }) => name === (active?.from ?? state.detail?.before?.node));
  const first =
    clamp(Math.floor(near / columns / 2) * 2 - 2, 0, Math.ceil(nodes.length / columns) - ROWS_SHOWN) * columns;
  const shown = nodes.slice(first, first + ROWS_SHOWN * columns);
  const places = new Map(
    shown.map(({ name }, n) => {
      const row = Math.floor(n / columns);
      const column = row % 2 ? columns - 1 - (n % columns) : n % columns;
      return [name, [(width - columns * CELL_WIDTH) / 2 + (column + 0.5) * CELL_WIDTH, (row + 0.5) * CELL_HEIGHT]];
    }),
  );
  const [lines, labels] = [[], []];
  for (const edge of edges.filter(({ from, to }) => places.has(from) && places.has(to))) {
    const [a, b] = [places.get(edge.from), places.get(edge.to)];
    if (a === b) {
      labels.push(numbers(edge.steps, plus(a, [0, -CARD_HEIGHT / 2 - 3]), current, ".stays"));
      continue;
    }
    const [x, y] = minus(b, a);
    const length = Math.hypot(x, y);
    const answered = edges.some(({ from, to }) => from === edge.to && to === edge.from);
    const inLine = length > CELL_HEIGHT && !(x && y); // it must go round the cards between
    const bend = plus(plus(a, [x, y], 0.5), [y / length, -x / length], inLine ? CARD_HEIGHT + 10 : answered ? 40 : 0);
    const [start, end] = [rim(a, bend), rim(b, bend)];
    const [dx, dy] = minus(end, bend);
    lines.push(
      h(
        "g.edge",
        { class: { active: edge === active } },
        h("path", { d: `M${start}Q${bend} ${end}` }),
        h("path.head", {
          d: "M-8 -4.5L1 0L-8 4.5z",
          transform: `translate(${end}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
        }),
      ),
    );
    labels.push(numbers(edge.steps, plus(plus(plus([0, 0], bend, 0.5), start, 0.25), end, 0.25), current));
  }
  const card = ({ name, picture }) => {
    const [x, y] = places.get(name);
    const lit = name === active?.from || name === active?.to;
    return h(
      "div.card",
      {
        class: { active: lit },
        style: {
          left: px(x - CARD_WIDTH / 2),
          top: px(y - CARD_HEIGHT / 2),
          width: px(CARD_WIDTH),
          height: px(CARD_HEIGHT),
        },
      },
      h("div.thumb", {}, picture && h("img", { src: pictureAddress(picture), alt: "", loading: "lazy" })),
      h("button.name", { title: name, onclick: () => renameDialog(name) }, name),
    );
  };
  const reveal = (node) =>
    queueMicrotask(() => node.parentNode?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "center" }));
  return h(
    "div.graph",
    {},
    h(
      "svg",
      { key: current, created: reveal, width: width - 20, height: Math.ceil(shown.length / columns) * CELL_HEIGHT },
      lines,
    ),
    h("div", {}, shown.map(card)),
    h("div", {}, labels),
    shown.length < nodes.length &&
      h(
        "p.quiet",
        {},
        `Screens ${first + 1} to ${first + shown.length} of ${nodes.length}. Choose another step to see those round it.`,
      ),
  );
}
