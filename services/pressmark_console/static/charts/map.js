// The topic map: circles that lie close where topics are alike. It zooms, pans, and labels what has room.

import { fill, h, svg, whenSized } from "../core/dom.js";
import { spaceOut } from "./spacing.js";

const PADDING = 34;
const INKED = 0.17; // the part of the map's area that all the circles take together
const LARGEST_RADIUS = 44;
const MAX_ZOOM = 32;
const LETTER_WIDTH = 6.1;
const LONGEST_LABEL = 26;

/** `points` are `{x, y, share}`. `show` takes each one's `{colour, label, hint, weight, priority}`, and the chosen one. */
export function topicMap(points, onChoose) {
  const circles = points.map((_, at) => svg("circle", { "data-topic": at }));
  const largestFirst = [...points.keys()].sort((a, b) => points[b].share - points[a].share);
  const labels = svg("g", { class: "labels" });
  const ring = svg("circle", { class: "ring" });
  const drawing = svg(
    "svg",
    { role: "img", "aria-label": "The topic map. The list of topics offers the same choices." },
    largestFirst.map((at) => circles[at]),
    ring,
    labels,
  );
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
  const span = (values) => Math.max(...values) - Math.min(...values) || 1e-9;
  const camera = { zoom: 1, x: 0, y: 0 };
  let width, height, centres, looks, chosen;

  /** Areas in proportion to the weights, and all smaller where the largest would swamp the map. */
  function radii(weights) {
    const natural = Math.sqrt((INKED * width * height * Math.sqrt(camera.zoom)) / Math.PI);
    const unit = Math.min(natural, LARGEST_RADIUS / Math.sqrt(Math.max(...weights)));
    return weights.map((weight) => Math.max(weight ? 4 : 2.5, unit * Math.sqrt(weight)));
  }

  function arrange() {
    // The axes have no meaning, so the longer one lies across. One scale for both keeps the distances true.
    const [across, down] = span(xs) >= span(ys) ? [xs, ys] : [ys, xs];
    const fit = Math.min((width - 3 * PADDING) / span(across), (height - 2 * PADDING) / span(down));
    const [scale, midX, midY] = [camera.zoom * fit, middle(across), middle(down)];
    const exact = radii(points.map((point) => point.share)).map((r, at) => ({
      x: (across[at] - midX) * scale,
      y: (midY - down[at]) * scale,
      r,
    }));
    centres = spaceOut(exact, camera.zoom * width, camera.zoom * height);
    draw();
  }

  function draw() {
    if (!centres || !looks) return;
    const sizes = radii(looks.map((look) => look.weight));
    const spots = centres.map(({ x, y }, at) => ({
      cx: width / 2 + camera.x + x,
      cy: height / 2 + camera.y + y,
      r: sizes[at],
    }));
    for (const [at, circle] of circles.entries()) {
      for (const pair of Object.entries(spots[at])) circle.setAttribute(...pair);
      circle.style.setProperty("--colour", looks[at].colour);
      circle.classList.toggle("unlit", !looks[at].weight);
    }
    const around = chosen === null ? { r: 0 } : { ...spots[chosen], r: spots[chosen].r + 3 };
    for (const pair of Object.entries(around)) ring.setAttribute(...pair);
    fill(labels, placeLabels(spots));
  }

  function placeLabels(spots) {
    const lit = [...points.keys()].filter((at) => looks[at].weight && at !== chosen);
    const wanted = [chosen ?? [], lit.sort((a, b) => looks[b].priority - looks[a].priority)].flat();
    const taken = [];
    return wanted.map((at) => {
      const { label } = looks[at];
      const text = label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1).trimEnd()}…` : label;
      const half = (text.length * LETTER_WIDTH) / 2;
      const { cx, cy, r } = spots[at];
      const [x, y] = [Math.max(half + 4, Math.min(width - half - 4, cx)), at === chosen ? cy - r - 12 : cy];
      const collides = (other) =>
        Math.abs(other.x - x) < other.half + half + 22 && Math.abs(other.y - y) < 36;
      if (cx < 0 || cx > width || taken.some(collides)) return null;
      taken.push({ x, y, half });
      return svg("text", { x, y: y + 4, class: at === chosen && "chosen" }, text);
    });
  }

  /** The point at (x, y) from the middle stays where it is. */
  function zoomBy(factor, x = 0, y = 0) {
    const zoom = Math.max(1, Math.min(MAX_ZOOM, camera.zoom * factor));
    const moved = (offset, fixed) => (zoom === 1 ? 0 : fixed + ((offset - fixed) * zoom) / camera.zoom);
    Object.assign(camera, { zoom, x: moved(camera.x, x), y: moved(camera.y, y) });
    drawing.classList.toggle("zoomed", zoom > 1);
    arrange();
  }

  function zoomAt(event, factor) {
    const box = drawing.getBoundingClientRect();
    event.preventDefault();
    zoomBy(factor, event.clientX - box.left - width / 2, event.clientY - box.top - height / 2);
  }

  let last, travelled;
  drawing.addEventListener("pointerdown", (event) => ([last, travelled] = [event, 0]));
  drawing.addEventListener("pointermove", (event) => {
    if (!event.buttons || !last || camera.zoom === 1) return;
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    [last, travelled] = [event, travelled + Math.hypot(dx, dy)];
    Object.assign(camera, { x: camera.x + dx, y: camera.y + dy });
    draw();
  });
  drawing.addEventListener("click", ({ target }) => {
    if (!(travelled > 4) && target.dataset.topic) onChoose(Number(target.dataset.topic));
  });
  drawing.addEventListener("dblclick", (event) => zoomAt(event, 2));
  // A pinch arrives as a wheel with Ctrl. The plain wheel is left to scroll the page.
  drawing.addEventListener("wheel", (event) => event.ctrlKey && zoomAt(event, Math.exp(-event.deltaY / 200)));

  const control = (sign, name, factor) =>
    h("button", { type: "button", "aria-label": name, title: name, onclick: () => zoomBy(factor) }, sign);
  const controls = h(
    "div",
    { class: "zoom" },
    control("+", "Zoom in", 1.6),
    control("−", "Zoom out", 1 / 1.6),
  );
  const element = h("div", { class: "chart map" }, drawing, controls);
  whenSized(element, (...size) => (([width, height] = size), arrange()));

  function show(nowLooks, nowChosen) {
    [looks, chosen] = [nowLooks, nowChosen];
    for (const [at, circle] of circles.entries()) fill(circle, svg("title", {}, looks[at].hint));
    draw();
  }
  return { element, show };
}
