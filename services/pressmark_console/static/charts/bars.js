// Bars. They are drawn in percentages, so they follow their row's width without being drawn again.

import { h, svg } from "../core/dom.js";
import { count } from "../core/format.js";

/** Parts `{share, kind}` from a common start, one over the other. `mirrored` grows them leftwards. */
export function bar(parts, mirrored = false) {
  const rectangle = ({ share, kind }) => {
    const length = 100 * Math.max(0, Math.min(1, share));
    return svg("rect", {
      class: kind,
      x: `${mirrored ? 100 - length : 0}%`,
      width: `${length}%`,
      height: "100%",
      rx: 2,
    });
  };
  return svg("svg", { class: "bar", "aria-hidden": "true" }, parts.map(rectangle));
}

/** Counts in equal bins from 0% to 100%. */
export function histogram(counts) {
  const [most, step] = [Math.max(1, ...counts), 100 / counts.length];
  const column = (number, bin) => {
    const [height, middle] = [(76 * number) / most, `${(bin + 0.5) * step}%`];
    return [
      svg("rect", {
        x: `${bin * step + 0.6}%`,
        width: `${step - 1.2}%`,
        y: `${88 - height}%`,
        height: `${height}%`,
        rx: 3,
      }),
      svg("text", { class: "value", x: middle, y: `${85 - height}%` }, count(number)),
      svg("text", { class: "tick", x: middle, y: "98%" }, `${bin * step}+`),
    ];
  };
  const label = `Books in each tenth: ${counts.join(", ")}`;
  return h(
    "div",
    { class: "chart histogram" },
    svg("svg", { role: "img", "aria-label": label }, counts.map(column)),
  );
}
