// Building elements. A string only ever becomes a text node, so nothing that users wrote is read as markup.

const isShown = (child) => child !== null && child !== undefined && child !== false && child !== "";

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** An HTML element. Attributes named `on…` are listeners; children may be nested lists, or empty. */
export function h(tag, attributes, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces the children. If one had the focus, its successor with the same `data-key` gets it. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return element;
}

/** Calls `draw` with the element's width and height once it has a size, and whenever that changes. */
export function whenSized(element, draw) {
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) draw(contentRect.width, contentRect.height);
  }).observe(element);
}

/** Makes a long list one stop for Tab. The arrows, Home and End move among its `items`. */
export function withArrows(list, items = "button") {
  const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, Home: -Infinity, End: Infinity };
  const all = () => [...list.querySelectorAll(items)];
  const settle = () => {
    const every = all();
    const stop =
      every.find((each) => each === document.activeElement) ??
      every.find((each) => each.ariaCurrent === "true") ??
      every[0];
    for (const each of every) each.tabIndex = each === stop ? 0 : -1;
  };
  list.addEventListener("keydown", (event) => {
    const every = all();
    const at = every.indexOf(event.target);
    if (!(event.key in STEPS) || at < 0 || event.altKey || event.metaKey) return;
    event.preventDefault();
    every[Math.max(0, Math.min(every.length - 1, at + STEPS[event.key]))].focus();
  });
  list.addEventListener("focusin", settle);
  new MutationObserver(settle).observe(list, { childList: true, subtree: true });
  settle();
  return list;
}

/** Scrolls a list, and never the page, until one of its items can be seen. */
export function reveal(list, item) {
  if (!item) return;
  const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    list.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}

export function saveFile(name, blob) {
  const address = URL.createObjectURL(blob);
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
