// One book's subjects as a tree, beside its text with the evidence marked.

import { colourAt } from "../../charts/colours.js";
import { fill, h } from "../../core/dom.js";
import { percent } from "../../core/format.js";
import { labelOf } from "../../core/inventory.js";
import { card, chip, meter, swatch } from "../../ui/layout.js";
import { evidenceMarks, markedBook } from "../../ui/marking.js";
import { empty, notice } from "../../ui/states.js";

export async function answer(place, classifier, book, result) {
  const warnings = result.warnings.map((warning) => notice("warn", warning.message));
  if (!result.subjects.length) {
    const text = `Too little of this text speaks for any subject of ${classifier.vocabulary}. Add its contents or a description.`;
    return card({}, warnings, empty("No evidence", text));
  }
  const subjects = result.subjects.map((subject, rank) => ({ ...subject, colour: colourAt(rank) }));
  const ancestors = [...new Set(subjects.flatMap((subject) => subject.path.slice(0, -1)))];
  const labels = await Promise.all(ancestors.map((id) => labelOf(classifier.vocabulary, id)));
  const [tree, text] = [h("div", { class: "tree" }), h("div")];
  const picked = () => subjects.find((subject) => subject.id === place.get("subject"));

  function leaf(subject) {
    const isPicked = subject === picked();
    const onclick = () => (place.set({ subject: isPicked ? null : subject.id }), draw());
    const { terms, topics } = subject.evidence;
    return h(
      "button",
      { type: "button", class: "answer", "data-key": subject.id, "aria-pressed": String(isPicked), onclick },
      h(
        "span",
        { class: "row" },
        swatch(subject.colour),
        h("strong", {}, subject.label),
        meter(subject.confidence, subject.colour),
      ),
      h("small", {}, `${subject.notation ?? subject.id} · ${percent(subject.score)} of the book`),
      h(
        "span",
        { class: "chips" },
        terms.map(({ term }) => chip(term)),
      ),
      isPicked &&
        topics.map((each) => h("small", {}, `Topic ${each.topic}: ${each.terms.slice(0, 5).join(", ")}`)),
    );
  }

  /** `members` share their first `depth` ancestors, and keep their order of rank. */
  function branch(members, depth) {
    const groups = Map.groupBy(
      members.filter((each) => each.path.length > depth),
      (each) => each.path[depth],
    );
    const node = ([id, below]) => {
      const subject = subjects.find((each) => each.id === id);
      const head = subject ? leaf(subject) : h("span", { class: "ancestor" }, labels[ancestors.indexOf(id)]);
      return h("li", {}, head, branch(below, depth + 1));
    };
    return groups.size > 0 && h("ul", {}, [...groups].map(node));
  }

  function draw() {
    fill(tree, branch(subjects, 0));
    const marks = (picked() ? [picked()] : subjects).flatMap((each) => evidenceMarks(each, each.colour));
    fill(text, markedBook(book, marks));
  }

  draw();
  const known = `${classifier.reference} knows ${percent(result.coverage)} of its words.`;
  return h(
    "div",
    { class: "pair" },
    card(
      {
        title: "Subjects",
        note: "With the chance that each is right. Choose one to mark only its evidence.",
      },
      warnings,
      tree,
    ),
    card({ title: "Evidence", note: known }, text),
  );
}
