{
  const name = event => `${event.title} ${event.startStr}`;
  const scroller = () => bench.all(".fc-scroller").at(-1);
  const nearToday = () => Math.abs(calendar.getDate() - Date.UTC(2031, 2, 12)) < 45 * 864e5;
  const button = { gesture: "tap", label: element => element.title };
  let first;
  bench.watch({
    state() {
      const events = calendar.getEvents().map(name);
      first ??= events;
      return {
        view: calendar.view.type, title: calendar.view.title, dialog: ask.open ? bench.words(ask) : null,
        added: events.filter(event => !first.includes(event)), deleted: first.filter(event => !events.includes(event)),
      };
    },
    scroller,
    moves: {
      "turn the page": { ...button, on: ".fc-prev-button, .fc-next-button", opens: true, when: nearToday },
      "go to today": { gesture: "tap", on: ".fc-today-button:enabled", weight: 0.5 },
      "change view": { gesture: "tap", on: ".fc-footer-toolbar button:not(.fc-button-active)", opens: true },
      "open an event": {
        gesture: "tap", on: ".fc-event", opens: true, label: element => name(new FullCalendar.Internal.EventImpl(
          calendar.getCurrentData(), element.fcSeg.eventRange.def, element.fcSeg.eventRange.instance)),
      },
      "hold a day": {
        gesture: "long_press", on: ".fc-dayGridMonth-view .fc-daygrid-day", label: day => day.dataset.date,
        when: day => !day.querySelector(".fc-event"), weight: 1.5,
      },
      "answer": { gesture: "tap", on: "#ask button" },
      "scroll": { gesture: "swipe_vertical", on: ".fc-scroller-liquid, .fc-scroller-liquid-absolute", surface: true, ways: bench.scrolls },
    },
  });
}
