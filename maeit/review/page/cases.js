// The page of a folder: its cases, with those that need review first.

import { h, patch } from "./dom.js";
import { ask } from "./server.js";
import { brand, clock, count, icon, kbd, restoreTheme, themeSwitch } from "./widgets.js";

const PAGE = 100;
const view = { folder: "", cases: [], unread: 0, filter: "", shown: PAGE, cursor: 0, error: null };

const address = ({ number }) => `case.html?case=${number}`;
const matching = () => view.cases.filter(({ name }) => name.toLowerCase().includes(view.filter.toLowerCase()));

function stateOf(one) {
  if (one.error) return h("span.pill.broken", {}, icon("close"), "Unreadable");
  if (one.unsaved) return h("span.pill.flagged", {}, icon("rename"), "Unsaved edits");
  if (one.to_review) return h("span.pill.flagged", {}, icon("flag"), `${one.to_review} to review`);
  return one.reviewed ? h("span.pill.clear", {}, icon("done"), "Reviewed") : h("span.pill", {}, "No doubts");
}

const row = (one, index) =>
  h(
    "a.case",
    { href: address(one), class: { cursor: index === view.cursor } },
    h("span", {}, stateOf(one)),
    h("span.name", {}, one.name, h("span.quiet.name", {}, one.error ?? (one.partial && "Its recording is damaged"))),
    h("span.quiet", {}, one.error ? "" : count(one.steps, "step")),
    h("span.quiet", {}, one.error ? "" : clock(one.duration_s, 0)),
  );

function show(changes) {
  const { folder, cases, unread, error } = Object.assign(view, changes);
  const found = matching();
  const figure = (label, test) => h("div", {}, h("dt", {}, label), h("dd", {}, cases.filter(test).length));
  const filter = ({ target }) => show({ filter: target.value, shown: PAGE, cursor: 0 });
  patch(document.getElementById("app"), [
    h(
      "header.top",
      {},
      brand(),
      h("h1.name", {}, folder),
      h("span.spacer"),
      h("span.status", { role: "status" }, error ?? (unread > 0 && `Reading ${unread} more…`)),
      themeSwitch(),
    ),
    h(
      "main",
      {},
      h(
        "div.sheet",
        {},
        h(
          "dl",
          {},
          figure("Cases", () => true),
          figure("To review", (one) => one.to_review),
          figure("Reviewed", (one) => one.reviewed && !one.to_review),
          figure("Unreadable", (one) => one.error),
        ),
        h("input", {
          type: "search",
          placeholder: "Find a case by its name",
          "aria-label": "Find a case",
          oninput: filter,
          created: (node) => queueMicrotask(() => node.focus()),
        }),
        h(
          "div.list",
          {},
          found.slice(0, view.shown).map(row),
          !found.length && !unread && h("p.quiet", {}, "No case has such a name."),
        ),
        found.length > view.shown &&
          h(
            "button",
            { onclick: () => show({ shown: view.shown + PAGE }) },
            `Show more of the other ${found.length - view.shown}`,
          ),
      ),
    ),
    h("footer.hints", {}, h("span", {}, kbd("↑ ↓"), "Case"), h("span", {}, kbd("Enter"), "Open")),
  ]);
}

function onKey(event) {
  const found = matching().slice(0, view.shown);
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.key === "Enter" && found[view.cursor] && !event.target.matches("a, button"))
    location.assign(address(found[view.cursor]));
  if (!by || !found[view.cursor + by]) return;
  event.preventDefault();
  show({ cursor: view.cursor + by });
  document.querySelector(".cursor").scrollIntoView({ block: "nearest" });
}

async function load() {
  try {
    do show({ ...(await ask("cases")), error: null });
    while (view.unread);
  } catch (error) {
    show({ error: error.message });
  }
}

restoreTheme();
addEventListener("keydown", onKey);
addEventListener("pageshow", ({ persisted }) => persisted && load());
load();
