// The likelihood of a model's samples, sweep by sweep.

import { fill, h, svg, whenSized } from "../core/dom.js";
import { count, decimal } from "../core/format.js";

const MARGIN = { top: 10, right: 18, bottom: 24, left: 48 };

/** A few round numbers from `low` to `high`. */
function ticks(low, high, leastStep) {
  const rough = Math.max((high - low) / 5, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, place) => (first + place) * step);
}

function drawing(points, sweeps, width, height) {
  const values = points.map(([, value]) => value);
  const slack = (Math.max(...values) - Math.min(...values)) * 0.08 + 0.01;
  const [low, high] = [Math.min(...values) - slack, Math.max(...values) + slack];
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = (sweep) => MARGIN.left + (sweep / sweeps) * (right - MARGIN.left);
  const y = (value) => bottom - ((value - low) / (high - low)) * (bottom - MARGIN.top);
  const line = points.map(([sweep, value]) => `${x(sweep)},${y(value)}`).join(" ");
  const [sweep, value] = points.at(-1);
  const label = `Log-likelihood per token: ${decimal(value, 3)} at sweep ${count(sweep)}`;
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": label },
    ticks(low, high, 0.01).map((tick) => [
      svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { class: "tick", x: MARGIN.left - 8, y: y(tick) + 4, "text-anchor": "end" }, decimal(tick)),
    ]),
    ticks(0, sweeps, 1).map((tick) =>
      svg("text", { class: "tick", x: x(tick), y: height - 6, "text-anchor": "middle" }, count(tick)),
    ),
    svg("polygon", { class: "area", points: `${x(points[0][0])},${bottom} ${line} ${x(sweep)},${bottom}` }),
    svg("polyline", { class: "line", points: line }),
    svg("circle", { class: "last", cx: x(sweep), cy: y(value), r: 3.5 }, svg("title", {}, label)),
  );
}

/** `show` takes pairs of sweep and log-likelihood, and the number of sweeps that the axis is for. */
export function traceChart() {
  const element = h("div", { class: "chart trace" });
  let size, data;
  const draw = () => size && data?.[0].length && fill(element, drawing(...data, ...size));
  whenSized(element, (...now) => ((size = now), draw()));
  return { element, show: (...now) => ((data = now), draw()) };
}

/** The chart of a finished model, from the items of its trace. */
export function finishedTrace(items) {
  const chart = traceChart();
  const points = items.map((item) => [item.sweep, item.log_likelihood_per_token]);
  chart.show(points, Math.max(1, items.at(-1)?.sweep ?? 1));
  return chart.element;
}
