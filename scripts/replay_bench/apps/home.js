{
  const page = () => pages.topPage.id === "room" ? pages.topPage
    : document.querySelector(document.querySelector("ons-tabbar").getActiveTabIndex() ? "#settings" : "#rooms");
  const inFront = element => page().contains(element);
  const scene = () => Math.round(scenes.scrollLeft / innerWidth * 100) / 100;
  const room = element => element.dataset.room;
  bench.watch({
    state: () => ({
      page: pages.topPage.data?.room ?? page().id,
      dialog: bench.all("ons-alert-dialog .alert-dialog-title, ons-action-sheet .action-sheet-title").map(bench.words),
      scene: page().id === "rooms" ? scene() : null,
      on: [...home.on].sort(),
      favourites: [...home.favourites].sort(),
      brightness: +(page().querySelector("ons-range")?.value ?? 0),
    }),
    tolerances: { brightness: 10 },
    scroller: () => page().querySelector(".page__content"),
    controls: "ons-switch, ons-range, #scenes, ons-toolbar",
    moves: {
      "open a room": { gesture: "tap", on: "[data-room]", label: room, opens: true },
      "hold a room": { gesture: "long_press", on: "[data-room]", label: room, weight: 0.7 },
      "change tab": { gesture: "tap", on: "ons-tab", when: tab => !tab.isActive() },
      "go back": { gesture: "tap", on: "ons-back-button", label: () => "" },
      "flip a switch": { gesture: "tap", on: "ons-switch", label: element => element.dataset.key, weight: 1.5 },
      "turn all off": { gesture: "tap", on: "ons-button", weight: 0.8 },
      "answer": { gesture: "tap", on: "ons-alert-dialog-button, ons-action-sheet-button" },
      "set brightness": {
        gesture: "swipe_horizontal", on: "ons-range", knob: range => range.value / 100,
        ways: range => [range.value > 35 && "left", range.value < 65 && "right"].filter(Boolean),
      },
      "change scene": {
        gesture: "swipe_horizontal", on: "#scenes", label: () => "",
        ways: () => [scene() < 3 && "left", scene() > 0 && "right"].filter(Boolean),
      },
      "scroll": {
        gesture: "swipe_vertical", on: "#rooms > .page__content, #settings > .page__content", surface: true,
        label: element => element.parentNode.id, when: inFront, ways: bench.scrolls, weight: 1.5,
      },
    },
  });
}
