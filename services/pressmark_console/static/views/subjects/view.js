// Subjects: what a catalogue is about, how well the vocabulary fits it, and how to mend the vocabulary.

import { h } from "../../core/dom.js";
import { chosen, ids, largest, list, newest } from "../../core/inventory.js";
import { bookLinks } from "../../ui/books.js";
import { field, form, picker, submitButton, tabs, textInput } from "../../ui/controls.js";
import { heading } from "../../ui/layout.js";
import { operatorHint } from "../../ui/query.js";
import { empty, failure } from "../../ui/states.js";
import { pinned } from "../../ui/versions.js";
import { comparisonTab } from "./comparison.js";
import { coverageTab } from "./coverage.js";
import { profileTab } from "./profile.js";
import { proposalsTab } from "./proposals.js";

const TABS = {
  profile: ["Profile", profileTab],
  compare: ["Side by side", comparisonTab],
  coverage: ["Coverage", coverageTab],
  proposals: ["Proposals", proposalsTab],
};
const OF_A_VOCABULARY = ["subject", "own", "depth", "pick", "accepted", "rebuilt"];

export async function show(place) {
  const [corpora, classifiers, models] = await Promise.all(["corpora", "classifiers", "models"].map(list));
  const corpus = await chosen("corpora", corpora, place.get("corpus"), largest(corpora));
  if (!corpus?.documents && corpora.length < 2) {
    const text = "Import a catalogue to see what it is about, subject by subject.";
    return empty("No books yet", text, h("a", { class: "button primary", href: "#/setup" }, "Set up"));
  }
  place.set({ corpus: corpus.id });
  const choice = {
    collection: "classifiers",
    name: "classifier",
    label: "Classifier",
    drops: OF_A_VOCABULARY,
  };
  const { version: classifier, picker: which, older } = await pinned(place, choice, classifiers);

  const modelOf = (name) => newest(models.filter((each) => each.corpus === name))?.reference;
  const link = bookLinks(place, corpus.id, {
    model: modelOf(corpus.id),
    classifier: place.get("classifier"),
  });
  const context = {
    place,
    corpora,
    classifier,
    modelOf,
    link,
    books: { corpus: corpus.id, q: place.get("q") },
  };
  const tab = place.oneOf("tab", Object.keys(TABS));
  const filter = form(
    { class: "row bottom" },
    ({ q }) => place.go({ q: q.trim(), pick: null }),
    field(
      "Only books that match",
      textInput("q", place.get("q"), { id: "query", placeholder: "Words, “phrases”, AND, OR, NOT" }),
    ),
    submitButton("Filter", ""),
  );
  return [
    heading(
      "Subjects",
      "What the collection is about, and where the vocabulary falls short.",
      picker(place, "Catalogue", "corpus", ids(corpora), ["pick", "accepted", "rebuilt"]),
      which,
      filter,
    ),
    older,
    operatorHint(place.get("q"), (q) => place.go({ q })),
    tabs(
      place,
      "tab",
      Object.entries(TABS).map(([name, [label]]) => [name, label]),
      tab,
      { subject: null, own: null, depth: null, book: null },
    ),
    await TABS[tab][1](context).catch((error) => failure(error, place.reload)),
  ];
}
