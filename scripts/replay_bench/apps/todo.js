// TodoMVC as its makers ship it. It predates phones' viewports, so it gets one, and some items to start with.
{
  const TITLES = ["Buy milk", "Buy bread", "Call Anna", "Call Anton", "Pay invoice 1041", "Pay invoice 1047", "Water the plants",
    "Book flights", "Book hotel", "Renew passport", "Fix the bike", "Send the report", "Clean the oven", "Return the books"];
  localStorage["todos-vanillajs"] = JSON.stringify({ todos: TITLES.map((title, i) => ({ id: i + 1, title, completed: i % 5 === 2 })) });
  addEventListener("DOMContentLoaded", () => document.head.insertAdjacentHTML("beforeend", `
    <meta name="viewport" content="width=device-width, initial-scale=1, user-scalable=no">
    <style>
      body { width: auto } #todo-list li.editing .edit { width: calc(100% - 43px) }
      #filters { top: 36px } #filters li a { padding: 12px } #info { margin-top: 100px }
    </style>`));
  addEventListener("load", () => { window.appIsReady = true; });

  const todos = () => JSON.parse(localStorage["todos-vanillajs"]).todos;
  const row = element => bench.words(element.closest("li").querySelector("label"));
  const editing = () => bench.all("li.editing").map(row);
  const idle = () => !editing().length;
  bench.watch({
    state: () => ({
      filter: bench.words(document.querySelector("#filters .selected")), editing: editing(), count: todos().length,
      done: todos().filter(todo => todo.completed).map(todo => todo.title),
    }),
    scroller: () => document.scrollingElement,
    moves: {
      "tick": { gesture: "tap", on: ".toggle", label: row, weight: 1.5 },
      "edit": { gesture: "double_tap", on: "#todo-list label", when: idle, weight: 0.4 },
      "filter": { gesture: "tap", on: "#filters a:not(.selected)", when: idle, opens: true, weight: 2 },
      "clear": { gesture: "tap", on: "#clear-completed", label: () => "", when: idle, weight: 0.5 },
      "scroll": { gesture: "swipe_vertical", on: "body", surface: true, ways: () => bench.scrolls(document.scrollingElement) },
    },
  });
}
