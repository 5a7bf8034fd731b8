// What the page shows. The case itself lives in the server; `case` is its overview, and `detail` the chosen row's.

export const state = {
  case: null,
  row: 0,
  anchor: 0, // the other end of a chosen range of rows
  detail: null,
  layout: 0, // counts the edits after which a step's index may mean another step
  graph: null,
  view: "step",
  tree: null, // {side, cursor} while the element tree is open
  hover: null, // {side, element}
  drag: null, // {handle, finger, to} while a point is being moved
  adding: null, // {on, at, end} while a new touch is being placed
  openText: null, // the expected text whose options are shown
  listingNodes: false,
  wholeFrame: false,
  dialog: null,
  toast: null,
  busy: null,
  changedOnDisk: false,
  stage: { width: 0, height: 0 },
  list: { top: 0, height: 0 },
  window: null, // {start, span}: the seconds that the timeline shows
};

let painter = null;
let due = false;
let afterPaint = [];

export const paintWith = (paint) => (painter = paint);

/** Changes the state, and paints once for all the changes of this moment. */
export function update(changes, then) {
  Object.assign(state, changes);
  if (then) afterPaint.push(then);
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    painter();
    afterPaint.splice(0).forEach((waiting) => waiting());
  });
}

export function toast(text, kind = "note") {
  const shown = { text, kind };
  update({ toast: shown });
  setTimeout(() => state.toast === shown && update({ toast: null }), kind === "error" ? 8000 : 2500);
}

export const chosenRow = () => state.case.rows[state.row];
export const isChosen = (row) => (row - state.row) * (row - state.anchor) <= 0;
export const rowOfStep = (step) => state.case.rows.findIndex((row) => row.step === step);

/** The first and last of the chosen steps, or null. */
export function chosenSteps() {
  const steps = state.case.rows.filter((row, index) => isChosen(index) && "step" in row);
  return steps.length ? { first: steps[0].step, last: steps.at(-1).step } : null;
}
