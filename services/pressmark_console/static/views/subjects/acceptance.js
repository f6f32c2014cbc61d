// What accepted terms did to coverage, and building the classifier that uses them.

import { post, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, counted, percent } from "../../core/format.js";
import { button } from "../../ui/controls.js";
import { watch } from "../../ui/jobs.js";
import { card, figures } from "../../ui/layout.js";
import { notice } from "../../ui/states.js";

/** The classifier's next version: the same inputs, but for the vocabulary. */
function nextVersion({ id, method, model, encoder, labels, feedback }, vocabulary) {
  return post(v1`/classifiers`, {
    id,
    vocabulary,
    method,
    model,
    encoder,
    labels: labels?.corpus && { corpus: labels.corpus, scheme: labels.scheme },
    feedback: feedback?.subscriptions,
  });
}

export function acceptance({ place, classifier }) {
  function following(id, title, show) {
    const { progress, result } = watch(id, title, place.signal);
    const region = h("div", { class: "stack" }, progress);
    result.then(show, (error) => notice("bad", error.message)).then((content) => fill(region, content));
    return region;
  }

  function ready(built) {
    const changes = { classifier: built.id, tab: "coverage", accepted: null, rebuilt: null };
    return notice(
      "good",
      `${built.reference} uses the new terms.`,
      h("a", { href: place.link(changes) }, "Survey with it"),
    );
  }

  function outcome({ reference, added, coverage: { before, after, ...measured } }) {
    // By its name, so that an earlier card cannot drop the terms that were accepted after it.
    const [vocabulary] = reference.split("@");
    const rebuild = async () => place.go({ rebuilt: (await nextVersion(classifier, vocabulary)).id });
    return [
      h("h2", {}, `${counted(added, "term")} added: the vocabulary is now ${reference}`),
      figures(
        "inline",
        ["Text covered", `${percent(before.coverage, 2)} → ${percent(after.coverage, 2)}`],
        ["Books better covered", `${count(measured.books_better_covered)} of ${count(measured.books)}`],
        ["Books with no known word", `${count(before.uncovered_books)} → ${count(after.uncovered_books)}`],
      ),
      place.get("rebuilt")
        ? following(place.get("rebuilt"), "Building the classifier", ready)
        : h("div", {}, button(`Rebuild ${classifier.id} with them`, rebuild, { kind: "primary" })),
    ];
  }

  return card({ name: "accepted" }, following(place.get("accepted"), "Adding the terms", outcome));
}
