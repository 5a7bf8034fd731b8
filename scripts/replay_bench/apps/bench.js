// Runs in every app before its own code. maeit never sees any of this: it gets only pixels.
//
// An app's script calls bench.watch() with
//   state()     what the judge compares after each step
//   tolerances  for the numbers in it that are continuous
//   place()     how far its content has travelled, if that is no scroller()
//   busy()      whether it is animating in a way that the browser cannot tell
//   moves       what a tester may do, by name: the gesture, the elements it is made `on`, and optionally `when` it
//               applies, its `ways`, the `label` that tells an element from its like, whether it `opens` another
//               page, whether it may start anywhere on a `surface`, and a `weight`
window.bench = (() => {
  const real = { now: Date.now.bind(Date), set: setTimeout.bind(window), clear: clearTimeout.bind(window) };

  // During a gesture the app's clock follows the touches' time stamps, so a busy computer cannot turn a double tap
  // into two taps, or a flick into a drag.
  const timers = new Map();
  let lag = 0, held = null, origin = null, alarm = null, ids = 0;
  const now = () => held ?? real.now() - lag;
  const first = () => [...timers].sort((a, b) => a[1].due - b[1].due)[0];
  function fire([id, timer]) {
    timers.delete(id);
    try { timer.run(); } catch (error) { reportError(error); }
  }
  function arm() {
    real.clear(alarm);
    const next = first();
    if (next && (held === null || next[1].due <= held)) alarm = real.set(() => { fire(next); arm(); }, next[1].due - now());
  }
  function advance(until) {
    for (let next; (next = first()) && next[1].due <= until; ) {
      held = Math.max(held, next[1].due);
      fire(next);
    }
    held = Math.max(held, until);
    arm();
  }
  Date.now = () => Math.round(now());
  window.setTimeout = (run, ms, ...values) => {
    timers.set(++ids, { due: now() + (+ms || 0), run: () => run(...values) });
    arm();
    return ids;
  };
  window.clearTimeout = id => { timers.delete(id); arm(); };
  const TOUCHES = ["pointerdown", "pointermove", "pointerup", "pointercancel", "touchstart", "touchmove", "touchend"];
  for (const type of TOUCHES)
    addEventListener(type, event => {
      if (held !== null) advance((origin ??= held - event.timeStamp) + event.timeStamp);
    }, { capture: true, passive: true });

  let app, setOut = null;
  const frame = () => new Promise(requestAnimationFrame);
  const ends = animation => animation.effect.getComputedTiming().endTime < Infinity;
  const all = selector => [...document.querySelectorAll(selector)].filter(element => element.checkVisibility());
  const words = element => element.textContent.trim().replace(/\s+/g, " ");
  const labelOf = (move, element) => (move.label ?? (move.surface ? () => "" : words))(element);
  const find = (name, label) => all(app.moves[name].on).find(element => labelOf(app.moves[name], element) === label);

  // The part of an element that is on the display, and whether a finger would reach it.
  function shown(element) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return [Math.max(left, 0), Math.max(top, 0), Math.min(right, innerWidth), Math.min(bottom, innerHeight)];
  }
  const hits = (element, x, y) => element.contains(document.elementFromPoint(x, y));
  function reachable(move, element) {
    const [x0, y0, x1, y1] = shown(element), whole = element.getBoundingClientRect();
    const spots = move.surface ? [0.5] : [0.2, 0.5, 0.8];
    return (move.surface || y1 - y0 > 0.95 * whole.height) && x1 > x0
      && spots.every(share => hits(element, (x0 + x1) / 2, y0 + share * (y1 - y0)));
  }
  const shares = box => box.map((value, i) => value / (i % 2 ? innerHeight : innerWidth));
  const lettered = element => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let text; (text = walker.nextNode()); )
      if (/\p{L}{3}/u.test(text.data) && text.parentElement.checkVisibility()) return text;
  };
  function offer(name, element) {
    const move = app.moves[name];
    return {
      move: name, gesture: move.gesture, label: labelOf(move, element), box: shares(shown(element)),
      ways: move.ways?.(element) ?? [], knob: move.knob?.(element) ?? null, weight: move.weight ?? 1,
      surface: !!move.surface, opens: !!move.opens, lettered: !move.surface && !!lettered(element),
    };
  }

  function place() {
    if (app.place) return { at: app.place(), stops: [] };
    const scroller = app.scroller?.();
    if (!scroller) return { at: [0, 0], stops: ["up", "down"] };
    const room = { down: scroller.scrollTop, up: scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop };
    return { at: [0, scroller.scrollTop], stops: Object.keys(room).filter(way => room[way] < 2) };
  }

  function intercept(element, clicked) {
    for (const type of [...TOUCHES, "mousedown", "mouseup", "click"])
      addEventListener(type, event => {
        if (!element.contains(event.target)) return;
        event.stopImmediatePropagation();
        if (type === "click") { event.preventDefault(); clicked(); }
      }, { capture: true });
  }
  const faults = {
    "dead-button": element => intercept(element, () => {}),
    "wrong-label": element => { lettered(element).data = "Unknown"; },
    "wrong-page": (element, other) => intercept(element, () => other.click()),
    "pop-up"(element) {
      const [, top, , bottom] = shown(element), popUp = document.createElement("dialog");
      const y = Math.max(0, Math.min((top + bottom) / 2 - 90, innerHeight - 180));
      popUp.style.cssText = `box-sizing:border-box;margin:${y}px 2vw 0;width:96vw;max-width:none;height:180px;
        padding:20px;border:0;border-radius:12px;font:16px sans-serif;box-shadow:0 4px 24px #0008`;
      popUp.innerHTML = "<h3>Enjoying the app?</h3><p>Tell us what you think.</p><button>Later</button>";
      popUp.lastChild.onclick = () => popUp.close();
      document.body.appendChild(popUp).showModal();
      popUp.lastChild.blur();  // a phone draws no focus ring
    },
  };

  return {
    all, words,
    watch(watched) { app = watched; },
    // The ways that a finger can scroll by a good stretch.
    scrolls(scroller) {
      const below = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
      return [below > 120 && "up", scroller.scrollTop > 120 && "down"].filter(Boolean);
    },

    hold() { setOut = place(); held = now(); origin = null; arm(); },
    async advance(seconds) { advance((held ?? now()) + seconds * 1000); await frame(); },
    release() { lag = real.now() - now(); held = null; arm(); },

    // Waits until the app has come to rest. `travel` is that of its content since the last gesture began.
    async rest() {
      for (let quiet = 0, last, frames = 0; quiet < 6; frames++) {
        if (frames > 1200) throw new Error("the app never came to rest");
        await frame();
        const moving = !window.appIsReady || app.busy?.() || (first() && first()[1].due < now() + 600)
          || document.getAnimations().some(animation => animation.playState === "running" && ends(animation));
        const seen = moving ? null : JSON.stringify([app.state(), place()]);
        quiet = seen && seen === last ? quiet + 1 : 0;
        last = seen;
      }
      const { at, stops } = place();
      return { values: app.state(), travel: at.map((value, i) => value - (setOut?.at ?? at)[i]), stops };
    },
    tolerances: () => app.tolerances ?? {},

    offers: () => Object.entries(app.moves).flatMap(([name, move]) => all(move.on)
      .filter(element => reachable(move, element) && (move.when?.(element) ?? true))
      .map(element => offer(name, element))
      .filter(offered => !move.ways || offered.ways.length)),
    // Whether a touch here would meet the surface itself, and no control on it.
    free(name, x, y) {
      const element = document.elementFromPoint(x * innerWidth, y * innerHeight);
      return !!element?.closest(app.moves[name].on) && !element.closest(app.controls ?? "input");
    },
    // An offer of the recording, on this device.
    reveal(name, label) {
      const element = find(name, label);
      if (element && !reachable(app.moves[name], element)) element.scrollIntoView({ block: "center" });
      return element ? offer(name, element) : null;
    },
    plant(fault, name, label, otherLabel) {
      const element = find(name, label), other = find(name, otherLabel);
      if (element) faults[fault](element, other);  // it is absent only if an earlier step went wrong
    },
  };
})();
