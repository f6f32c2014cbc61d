// What accepted terms did to coverage, and building the classifier that uses them.

import { h } from "../../core/dom.js";
import { bare, count, counted, percent } from "../../core/format.js";
import { list } from "../../core/inventory.js";
import { buildClassifier, buildReport } from "../../ui/building.js";
import { button } from "../../ui/controls.js";
import { following } from "../../ui/jobs.js";
import { card, figures } from "../../ui/layout.js";
import { loadInto, notice } from "../../ui/states.js";

/** The classifier's next version: the same inputs, but for the vocabulary, whose current version it takes. */
function rebuild({ id, vocabulary, method, language, model, encoder, labels, feedback }) {
  return buildClassifier({
    id,
    vocabulary: bare(vocabulary),
    method,
    model,
    language,
    encoder: encoder ?? "none",
    labels: labels?.corpus && { corpus: labels.corpus, scheme: labels.scheme },
    feedback: feedback?.subscriptions,
  });
}

/** Offers to rebuild whenever the vocabulary has moved on since the classifier's current version was built. */
async function rebuilding({ place, classifier }) {
  if (place.get("rebuilt")) {
    const survey = (built) =>
      place.go({ classifier: built.reference, tab: "coverage", accepted: null, rebuilt: null });
    return following(place.get("rebuilt"), "Building the classifier", place.signal, (built) =>
      buildReport(built, () => survey(built)),
    );
  }
  const [classifiers, vocabularies] = await Promise.all(["classifiers", "vocabularies"].map(list));
  const current = classifiers.find((each) => each.id === classifier.id) ?? classifier;
  const vocabulary = vocabularies.find((each) => each.id === bare(current.vocabulary));
  const start = async () => place.go({ rebuilt: (await rebuild(current)).id });
  return (
    vocabulary &&
    (current.built_in ? !vocabulary.built_in : vocabulary.reference !== current.vocabulary) &&
    notice(
      "info",
      `The vocabulary is now ${vocabulary.reference}, and ${current.reference} was built from another version.`,
      button(`Rebuild ${current.id}`, start, { kind: "primary small" }),
    )
  );
}

export function acceptance(context) {
  const { place } = context;
  const offer = () => loadInto(h("div", { class: "stack" }), () => rebuilding(context));
  const outcome = ({ reference, added, coverage: { before, after, ...measured } }) => [
    h("h2", {}, `${counted(added, "term")} added in ${reference}`),
    figures(
      "inline",
      ["Text covered", `${percent(before.coverage, 2)} → ${percent(after.coverage, 2)}`],
      ["Books better covered", `${count(measured.books_better_covered)} of ${count(measured.books)}`],
      ["Books with no known word", `${count(before.uncovered_books)} → ${count(after.uncovered_books)}`],
    ),
    offer(),
  ];
  if (!place.get("accepted")) return offer();
  return card(
    { name: "accepted" },
    following(place.get("accepted"), "Adding the terms", place.signal, outcome),
  );
}
