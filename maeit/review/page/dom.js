// Describes a page as plain objects, and changes only what differs. Text only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";
const described = new WeakMap();

/** h("button.primary", {class: {on: true}, onclick}, "Save"). A `key` that changes makes a new element. */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const { class: more = {}, ...rest } = props ?? {};
  classes.push(...Object.keys(more).filter((name) => more[name]));
  return { tag, props: { ...rest, class: classes.join(" ") || null }, children: children.flat(Infinity) };
}

export function patch(parent, children) {
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    const node = child?.tag ? element(parent, old, child) : text(old, child || child === 0 ? String(child) : "");
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function text(old, content) {
  if (old?.nodeType !== Node.TEXT_NODE) return new Text(content);
  if (old.data !== content) old.data = content;
  return old;
}

function element(parent, old, { tag, props, children }) {
  const same = old?.localName === tag && described.get(old).key === props.key;
  const drawn = tag === "svg" || parent.namespaceURI === SVG;
  const node = same ? old : drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
  const before = same ? described.get(old) : {};
  described.set(node, props);
  patch(node, children);
  for (const name in { ...before, ...props }) assign(node, name, before[name], props[name]);
  if (!same) props.created?.(node);
  return node;
}

function assign(node, name, was, now) {
  if (name === "key" || name === "created") return;
  if (name === "value") {
    if (was !== now || node !== document.activeElement) node.value = now ?? "";
  } else if (name === "checked" || name.startsWith("on")) node[name] = now ?? null;
  else if (name === "style") {
    for (const rule in { ...was, ...now }) {
      if (was?.[rule] !== now?.[rule]) node.style.setProperty(rule, now?.[rule] ?? "");
    }
  } else if (was !== now) {
    if (now == null || (now === false && !name.startsWith("aria-"))) node.removeAttribute(name);
    else node.setAttribute(name, now);
  }
}

/** For `created`: reports the element's width and height whenever they change. */
export const measured = (report) => (node) =>
  new ResizeObserver(() => node.clientWidth && report(node.clientWidth, node.clientHeight)).observe(node);

/** Follows the pointer from this press to its release. `end` is told whether it was a drag. */
export function follow(press, move, end) {
  if (press.button) return;
  const stop = new AbortController();
  let dragged = false;
  const on = (name, listener) => addEventListener(name, listener, { signal: stop.signal });
  on("pointermove", (event) => {
    dragged ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 3;
    if (dragged) move(event);
  });
  on("pointerup", (event) => (stop.abort(), end?.(event, dragged)));
  on("pointercancel", () => stop.abort());
  press.stopPropagation();
}

export const px = (number) => `${Math.round(number * 10) / 10}px`;
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
