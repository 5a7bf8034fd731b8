// Icons, and the small parts that both pages use.

import { h } from "./dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const ICONS = {
  tap: circle(12, 12, 1.2) + circle(12, 12, 6),
  double_tap: circle(12, 12, 0.6) + circle(12, 12, 4.6) + circle(12, 12, 8.8),
  long_press: circle(12, 13, 7.5) + "M12 9v4l2.5 2M10 2.5h4",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  left: "M19 12H5M11 6l-6 6 6 6",
  right: "M5 12h14M13 6l6 6-6 6",
  in: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
  out: "M20 10h-6V4M14 10l6-6M4 14h6v6M10 14l-6 6",
  cw: "M19.5 12a7.5 7.5 0 1 1-2.5-5.6L19.5 9M19.5 4v5h-5",
  ccw: "M4.5 12A7.5 7.5 0 1 0 7 6.4L4.5 9M4.5 4v5h5",
  check: "M2.5 12S6 5.5 12 5.5 21.5 12 21.5 12 18 18.5 12 18.5 2.5 12 2.5 12" + circle(12, 12, 2.5),
  wait: "M6 3h12M6 21h12M8 3v4l8 10v4M16 3v4L8 17v4",
  type: "M5 8V5h14v3M12 5v14M9 19h6",
  key: "M19 5v7a2 2 0 0 1-2 2H5M9 10l-4 4 4 4",
  launch: "M13 4h7v7M20 4l-9 9M18 15v5H4V6h5",
  button: "M12 3v9M7 6.5a7.5 7.5 0 1 0 10 0",
  secret: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  doubt: circle(12, 12, 9) + "M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2.9-1.2 1.8M12 17v.1",
  flag: "M12 4 2.5 20h19zM12 10v4M12 17v.1",
  done: "M5 12.5l4.5 4.5L19 7.5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M9 5 4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-4",
  redo: "M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h4",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  back: "M14 7l-5 5 5 5",
  forward: "M10 7l5 5-5 5",
  replay: "M17 3l3 3-3 3M4 12v-2a4 4 0 0 1 4-4h12M7 21l-3-3 3-3M20 12v2a4 4 0 0 1-4 4H4",
  frame: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  theme: "M20 14A8.3 8.3 0 0 1 10 4a8.3 8.3 0 1 0 10 10",
  more: "M4 8h9M17 8h3M4 16h3M11 16h9" + circle(15, 8, 2) + circle(9, 16, 2),
  film: "M3 6h12v12H3zM15 10l6-3v10l-6-3",
  rename: "M4 20l1-4L16 5l3 3L8 19z",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));
export const kbd = (keys) => keys.split(" ").map((key) => h("kbd", {}, key));
export const tool = (name, title, onclick, more) =>
  h("button.tool", { type: "button", title, "aria-label": title.split(" (")[0], onclick, ...more }, icon(name));
export const brand = () => h("span.brand", {}, h("img", { src: "logo.svg", alt: "" }), "maeit");
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function clock(seconds, decimals = 2) {
  const rounded = Number(seconds.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0")}`;
}

/** One of a few: `options` are [value, content, title]. */
export const choice = (label, options, chosen, choose) =>
  h(
    "div.choice",
    { role: "group", "aria-label": label },
    options.map(([value, content, title]) =>
      h("button", { type: "button", "aria-pressed": value === chosen, title, onclick: () => choose(value) }, content),
    ),
  );

export function restoreTheme() {
  document.documentElement.style.colorScheme = sessionStorage.theme ?? "";
}

export const themeSwitch = () =>
  tool("theme", "Light or dark", () => {
    const now = sessionStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    sessionStorage.theme = now === "dark" ? "light" : "dark";
    restoreTheme();
  });
