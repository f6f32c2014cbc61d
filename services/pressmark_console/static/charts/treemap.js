// A treemap of two levels, in the squarified layout of Bruls, Huizing and van Wijk.

import { fill, h, svg, whenSized, withArrows } from "../core/dom.js";

const GAP = 3;
const HEADER = 24;
const LINE = 14;
const SIZES = [12, 10];
const SHORTEST_CUT = 5; // a label that is cut shorter says nothing, and is left to the hint
const pen = document.createElement("canvas").getContext("2d");

/** A box for each item, with an area in proportion to its `value`, and as square as rows allow. */
export function squarify(items, box) {
  const waiting = items.filter((item) => item.value > 0).sort((a, b) => b.value - a.value);
  const scale = (box.width * box.height) / waiting.reduce((sum, item) => sum + item.value, 0);
  const placed = [];
  let { x, y, width, height } = box;
  while (waiting.length) {
    const side = Math.min(width, height);
    const areas = (length) => waiting.slice(0, length).map((item) => item.value * scale);
    const thickness = (length) => areas(length).reduce((sum, area) => sum + area) / side;
    const worstRatio = (length) => {
      const square = thickness(length) ** 2;
      return Math.max(areas(length)[0] / square, square / areas(length).at(-1));
    };
    let length = 1;
    while (length < waiting.length && worstRatio(length + 1) <= worstRatio(length)) length++;
    const [thick, isColumn] = [thickness(length), width >= height];
    let along = 0;
    for (const item of waiting.splice(0, length)) {
      const long = (item.value * scale) / thick;
      if (isColumn) placed.push({ item, x, y: y + along, width: thick, height: long });
      else placed.push({ item, x: x + along, y, width: long, height: thick });
      along += long;
    }
    if (isColumn) [x, width] = [x + thick, width - thick];
    else [y, height] = [y + thick, height - thick];
  }
  return placed;
}

const measure = (text) => pen.measureText(text).width;
const isCut = (line) => line.endsWith("…");

/** At most `most` lines that fit `width`. What is cut off ends in an ellipsis. */
function wrap(text, width, most) {
  const lines = [];
  for (const word of text.split(" ")) {
    const joins = lines.length && (lines.length >= most || measure(`${lines.at(-1)} ${word}`) <= width);
    lines.push(joins ? `${lines.pop()} ${word}` : word);
  }
  return lines.map((line) => {
    if (measure(line) <= width) return line;
    let kept = line.slice(0, 80);
    while (kept && measure(`${kept}…`) > width) kept = kept.slice(0, -1);
    return `${kept.trimEnd()}…`;
  });
}

/** A label in the larger type if it fits whole, else in the smaller. */
function fitted(label, width, rows, weight, family) {
  let fit;
  for (const size of SIZES) {
    pen.font = `${weight} ${size}px ${family}`;
    fit = { size, lines: wrap(label, width, rows) };
    if (!fit.lines.some(isCut)) break;
  }
  return fit;
}

function words({ item, x, y, width, height }, isHeader, isOuter, family) {
  const room = Math.floor((height - 8) / LINE);
  if (width < 36 || room < 1) return null;
  const rows = isHeader ? 1 : Math.min(room, 3);
  const { size, lines } = fitted(item.label, width - 9, rows, isOuter ? 600 : 400, family);
  if (isCut(lines[0]) && lines[0].length < SHORTEST_CUT) return null;
  const line = (text, row, attributes) =>
    svg("text", { x: x + 6, y: y + 16 + row * LINE, ...attributes }, text);
  const figureFits = isHeader ? measure(`${item.label}  ${item.figure}`) < width - 20 : lines.length < room;
  const figure = isHeader
    ? line(item.figure, 0, { class: "figure", x: x + width - 7, "text-anchor": "end" })
    : line(item.figure, lines.length, { class: "figure" });
  return [lines.map((text, row) => line(text, row, { "font-size": size })), figureFits && figure];
}

/**
 * `show` takes items `{id, label, figure, hint, value, colour, children}`, and the chosen one's id.
 * `onChoose` gets the id of the tile that was pressed.
 */
export function treemap(onChoose) {
  const drawing = withArrows(svg("svg", { role: "group", "aria-label": "Subjects by size" }), ".outer");
  const element = h("div", { class: "chart treemap" }, drawing);
  const family = getComputedStyle(document.body).fontFamily;
  let size, items, chosen;

  function tile(spot, isOuter) {
    const gap = isOuter ? GAP : 1;
    const box = { ...spot, width: Math.max(0.5, spot.width - gap), height: Math.max(0.5, spot.height - gap) };
    const { item, ...shape } = box;
    const isOpen = isOuter && item.children.length > 0 && box.width > 96 && box.height > 72;
    const inside = { x: box.x + 2, y: box.y + HEADER, width: box.width - 3, height: box.height - HEADER - 1 };
    const attributes = {
      class: `tile ${isOuter ? "outer" : "inner"}`,
      style: { "--colour": item.colour },
      role: "button",
      "data-key": item.id,
      "aria-label": item.hint,
      "aria-current": item.id === chosen && "true",
      onclick: () => onChoose(item.id),
      onkeydown: (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), onChoose(item.id)),
    };
    const face = svg("rect", { ...shape, rx: isOuter ? 5 : 3 });
    return [
      svg("g", attributes, svg("title", {}, item.hint), face, words(box, isOpen, isOuter, family)),
      isOpen && squarify(item.children, inside).map((child) => tile(child, false)),
    ];
  }

  function draw() {
    if (!size || !items) return;
    const hadFocus = drawing.contains(document.activeElement);
    const spots = squarify(items, { x: 0, y: 0, width: size[0] + GAP, height: size[1] + GAP });
    fill(
      drawing,
      spots.map((spot) => tile(spot, true)),
    );
    if (!hadFocus) return;
    const next = drawing.querySelector(".outer[aria-current]") ?? drawing.querySelector(".outer");
    next?.setAttribute("tabindex", 0);
    next?.focus({ preventScroll: true });
  }

  whenSized(element, (...now) => ((size = now), draw()));
  return { element, show: (...now) => (([items, chosen] = now), draw()) };
}
