{
  const surface = { on: ".ol-viewport", surface: true };
  const mayZoomIn = () => view.getZoom() < 4.7, mayZoomOut = () => view.getZoom() > 3.9;
  // A smaller display shows less round the same centre, and no tester could say which way to look for the rest.
  const central = element => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return Math.hypot(x + width / 2 - innerWidth / 2, y + height / 2 - innerHeight / 2) < 0.3 * innerWidth;
  };
  bench.watch({
    state: () => ({ ...atlas, zoom: view.getZoom(), angle: view.getRotation() * 180 / Math.PI }),
    tolerances: { zoom: Math.log2(1.25), angle: 15 },
    place() {
      const [x, y] = ol.coordinate.rotate([...view.getCenter()], -view.getRotation());
      return [x / view.getResolution(), -y / view.getResolution()];
    },
    busy: () => view.getAnimating() || view.getInteracting(),
    controls: ".ol-control, .city",
    moves: {
      "pan across": { ...surface, gesture: "swipe_horizontal", ways: () => ["left", "right"], weight: 0.5 },
      "pan along": { ...surface, gesture: "swipe_vertical", ways: () => ["up", "down"], weight: 0.5 },
      "pinch": { ...surface, gesture: "zoom", ways: () => [mayZoomIn() && "in", mayZoomOut() && "out"].filter(Boolean) },
      "turn": { ...surface, gesture: "rotate", ways: () => ["cw", "ccw"], weight: 1.5 },
      "double-tap": { ...surface, gesture: "double_tap", when: mayZoomIn },
      "zoom in": { gesture: "tap", on: ".ol-zoom-in", when: mayZoomIn, weight: 0.5 },
      "zoom out": { gesture: "tap", on: ".ol-zoom-out", when: mayZoomOut, weight: 0.5 },
      "face north": { gesture: "tap", on: ".ol-rotate-reset", when: () => Math.abs(view.getRotation()) > 0.4 },
      "open a city": { gesture: "tap", on: ".city", when: city => central(city) && !atlas.city, opens: true, weight: 2 },
      "answer": { gesture: "tap", on: "#card button", weight: 8 },
    },
  });
}
