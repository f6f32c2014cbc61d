// A topic's measures and its term bars, with the slider for lambda. Without a topic, the most salient terms.

import { bar } from "../../charts/bars.js";
import { fill, h, withArrows } from "../../core/dom.js";
import { count, decimal, percent } from "../../core/format.js";
import { button, form, submitButton, textInput } from "../../ui/controls.js";
import { card, chip, figures } from "../../ui/layout.js";

const DEFAULT_LAMBDA = 0.6;

export function termPanel(place, salient, { onTerm, onHover, onClose, onRename }) {
  const head = h("div", { class: "stack tight" });
  const bars = withArrows(h("div", { class: "terms", role: "group", "aria-label": "Terms" }));
  bars.addEventListener("mouseleave", () => onHover(undefined));
  const asked = Number.parseFloat(place.get("lambda"));
  const slider = h("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.01,
    value: Number.isFinite(asked) ? asked : DEFAULT_LAMBDA,
    "aria-label": "Relevance, lambda",
    oninput: () => (place.settle({ lambda: slider.value }), drawBars()),
  });
  const reading = h("output");
  const relevance = h(
    "div",
    { class: "slider" },
    h("small", {}, "Distinctive"),
    slider,
    h("small", {}, "Frequent"),
    reading,
  );
  const sample = (kind, text) => h("li", {}, h("i", { class: `swatch ${kind}` }), text);
  const key = h(
    "ul",
    { class: "legend" },
    sample("part", "Uses in this topic"),
    sample("whole", "In all topics, up to the edge"),
  );
  const element = card({ name: "detail stack tight" }, head, relevance, bars, key);
  let topic, lit;

  function drawBars() {
    const terms = topic ? topic.ranked(slider.valueAsNumber) : salient;
    // One term that is common everywhere would flatten all the bars, so its grey bar runs off the edge.
    const longest = (name) => Math.max(...terms.map((term) => term[name]));
    const most = Math.min(longest("total_frequency"), topic ? 1.5 * longest("frequency") : Infinity);
    const row = (term) =>
      h(
        "button",
        {
          type: "button",
          title: `${term.term}: ${count(term.total_frequency)} uses in all`,
          "data-key": term.term,
          "aria-pressed": String(term.term === lit?.term),
          onclick: () => onTerm(term),
          onmouseenter: () => onHover(term),
        },
        h("span", {}, term.term),
        bar([
          { share: term.total_frequency / most, kind: topic ? "whole" : "part" },
          { share: (term.frequency ?? 0) / most, kind: "part" },
        ]),
        h("small", {}, count(term.frequency ?? term.total_frequency)),
      );
    reading.value = `λ = ${decimal(slider.valueAsNumber)}`;
    fill(bars, terms.map(row));
  }

  function askForName() {
    const input = textInput("name", topic.name ?? "", {
      placeholder: topic.label,
      maxlength: 200,
      "aria-label": "Topic name",
    });
    const onkeydown = (event) => event.key === "Escape" && drawHead();
    const save = ({ name }) => onRename(name.trim());
    head.firstChild.replaceWith(
      form({ class: "row", onkeydown }, save, input, submitButton("Save", "primary small")),
    );
    input.dataset.key = "rename";
    input.focus();
  }

  function drawHead() {
    if (!topic) {
      const note = "The terms that best tell the topics apart. Choose a topic to see its own.";
      return fill(head, h("header", {}, h("div", {}, h("h2", {}, "Most salient terms"), h("p", {}, note))));
    }
    const rename = onRename && button("Rename", askForName, { kind: "small", "data-key": "rename" });
    const close = button("×", onClose, { kind: "small", "aria-label": "Close this topic" });
    const subject = (each) => chip(each.label, h("small", {}, percent(each.probability)));
    return fill(
      head,
      h("header", {}, h("h2", {}, topic.label), h("div", { class: "row" }, rename, close)),
      figures(
        "inline",
        ["Topic", topic.topic],
        ["Size", percent(topic.share, 1), "Its share of all tokens"],
        ["Coherence", decimal(topic.coherence), "How often its top terms occur together: their mean NPMI"],
        ["Exclusivity", decimal(topic.exclusivity), "How much its top terms are its own"],
      ),
      h("div", { class: "chips" }, topic.subjects.map(subject)),
    );
  }

  function show(...now) {
    [topic, lit] = now;
    relevance.hidden = key.hidden = !topic;
    element.style.setProperty("--colour", topic?.colour ?? "");
    drawHead();
    drawBars();
  }
  return { element, show };
}
