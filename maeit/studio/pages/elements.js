// Shows one page and returns its fixed bars and visible elements, as shares of the display.
async ({ markup, theme }) => {
  document.documentElement.className = theme;
  document.body.innerHTML = markup;
  const display = document.getElementById("display");
  const whole = display.getBoundingClientRect();
  await document.fonts.ready;
  const share = (value, of) => Math.round((1e4 * value) / of) / 1e4;
  const elements = [];

  // Adds the part of `rect` that is neither clipped nor under an overlay.
  const add = (kind, node, rect, words) => {
    let { left, top, right, bottom } = rect;
    for (let parent = node; parent !== document.body; parent = parent.parentElement) {
      if (getComputedStyle(parent).overflow === "visible") continue;
      const clip = parent.getBoundingClientRect();
      [left, top] = [Math.max(left, clip.left), Math.max(top, clip.top)];
      [right, bottom] = [Math.min(right, clip.right), Math.min(bottom, clip.bottom)];
    }
    if (right - left < 3 || bottom - top < Math.max(3, Math.min(12, rect.height / 2))) return;
    const front = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const overlay = display.querySelector(".overlay");
    const seen = overlay ? overlay.contains(node) : node.contains(front) || front?.contains(node) || rect.height > 150;
    const box = [left, top, right, bottom].map((value, i) => share(value, i % 2 ? whole.height : whole.width));
    if (seen) elements.push({ kind, box, text: [...words.replace(/\s+/g, " ").trim()].slice(0, 40).join("") });
  };

  const addLines = (node, letters) => {
    const range = document.createRange();
    range.selectNodeContents(letters);
    const words = letters.data.trim();
    const kind = /^[•●*]{2,}$|^[•●]$/u.test(words) ? "dots" : /^\p{Emoji_Presentation}/u.test(words) ? "icon" : "text";
    if (kind === "icon" && node.closest("[data-kind=image]")) return;
    // A line cut short with an ellipsis comes twice.
    const lines = [...range.getClientRects()].filter((rect, i, all) => rect.top !== all[i - 1]?.top);
    for (const rect of lines) add(kind, node, rect, words);
  };

  const addPlaceholder = (input) => {
    const style = getComputedStyle(input), pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const rect = input.getBoundingClientRect(), scale = rect.width / input.offsetWidth;
    const [width, height] = [pen.measureText(input.placeholder).width * scale, 1.2 * parseFloat(style.fontSize) * scale];
    const left = rect.left + parseFloat(style.paddingLeft) * scale;
    add("text", input, new DOMRect(left, rect.top + (rect.height - height) / 2, width, height), input.placeholder);
  };

  for (const node of display.querySelectorAll(":not(svg, svg *)")) {
    const glyph = node.classList.contains("mdi") && !node.parentElement.closest("[data-kind=image]");
    const kind = node.dataset.kind ?? (glyph ? "icon" : null);
    if (kind) add(kind, node, node.getBoundingClientRect(), node.placeholder || node.innerText || "");
    if (node.placeholder) addPlaceholder(node);
    for (const child of node.childNodes) if (child.nodeType === Node.TEXT_NODE && child.data.trim()) addLines(node, child);
  }
  const content = display.querySelector(".content").getBoundingClientRect();
  return { bars: [share(content.top, whole.height), share(whole.bottom - content.bottom, whole.height)], elements };
};
