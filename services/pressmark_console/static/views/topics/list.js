// The topics as a list to search and sort. It is also the keyboard's way onto the map.

import { fill, h, reveal, whenSized, withArrows } from "../../core/dom.js";
import { decimal, percent } from "../../core/format.js";
import { select, textInput } from "../../ui/controls.js";
import { card, swatch } from "../../ui/layout.js";

const ORDERS = {
  share: "Largest first",
  coherence: "Most coherent first",
  exclusivity: "Most exclusive first",
};

/** `show` takes the chosen topic and, while a term is lit, each topic's share of it. */
export function topicList(place, topics, onChoose) {
  const rows = withArrows(h("div", { class: "rows", role: "group", "aria-label": "Topics" }));
  const order = () => place.oneOf("order", Object.keys(ORDERS));
  const revealChosen = () => reveal(rows, rows.querySelector("[aria-current]"));
  let chosen, shares;

  function draw() {
    const wanted = place.get("find").trim().toLowerCase();
    const matches = (topic) =>
      String(topic.topic) === wanted ||
      [topic.label, ...topic.words].join("\n").toLowerCase().includes(wanted);
    const value = (topic) => (shares ? shares.get(topic.topic) : topic[order()]);
    const figure = (topic) =>
      shares || order() === "share" ? percent(value(topic), 1) : decimal(value(topic));
    const row = (topic) =>
      h(
        "button",
        {
          type: "button",
          "data-key": topic.topic,
          "aria-current": topic === chosen && "true",
          onclick: () => onChoose(topic.topic),
        },
        h(
          "span",
          { class: "row" },
          swatch(topic.colour),
          h("strong", {}, topic.label),
          h("small", {}, figure(topic)),
        ),
        h("small", {}, `${topic.topic} · ${topic.words.slice(0, 5).join(", ")}`),
      );
    const shown = topics.filter((topic) => value(topic) !== undefined && matches(topic));
    sorting.disabled = Boolean(shares);
    fill(
      rows,
      shown.length
        ? shown.sort((a, b) => value(b) - value(a)).map(row)
        : h("p", { class: "none" }, "No topic matches."),
    );
    revealChosen();
  }

  const finding = textInput("find", place.get("find"), {
    placeholder: "Filter topics",
    "aria-label": "Filter topics",
    oninput: (event) => (place.settle({ find: event.target.value }), draw()),
  });
  const sorting = select(Object.entries(ORDERS), order(), {
    "aria-label": "Order of topics",
    onchange: (event) => (place.set({ order: event.target.value }), draw()),
  });
  whenSized(rows, revealChosen);
  return {
    element: card({ name: "index" }, h("div", { class: "filters" }, finding, sorting), rows),
    show: (...now) => (([chosen, shares] = now), draw()),
  };
}
