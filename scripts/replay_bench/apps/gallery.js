{
  const slide = () => lightbox.pswp?.currSlide;
  const zoom = () => slide() ? Math.log2(slide().currZoomLevel / slide().zoomLevels.initial) : 0;
  const whole = () => zoom() < 0.01;
  const photo = { on: ".pswp__scroll-wrap", surface: true };
  bench.watch({
    state: () => ({ photo: lightbox.pswp?.currIndex ?? null, zoom: zoom(), controls: !!document.querySelector(".pswp--ui-visible") }),
    tolerances: { zoom: Math.log2(1.25) },
    scroller: () => slide() ? null : document.scrollingElement,
    busy: () => lightbox.pswp?.animations.activeAnimations.length,
    controls: ".pswp__top-bar, .pswp__caption",
    moves: {
      "open a photo": { gesture: "tap", on: "#grid a", opens: true },
      "scroll": { gesture: "swipe_vertical", on: "#grid", surface: true, ways: () => bench.scrolls(document.scrollingElement) },
      "close": { gesture: "tap", on: ".pswp--ui-visible .pswp__button--close", weight: 1.5 },
      "turn the page": { ...photo, gesture: "swipe_horizontal", when: whole, ways: () => ["left", "right"] },
      "pinch": { ...photo, gesture: "zoom", when: whole, ways: () => ["in"] },
      "double-tap": { ...photo, gesture: "double_tap" },
    },
  });
}
