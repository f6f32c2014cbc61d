// The steps that build on the uploads: the topic model and the classifier.

import { finishedTrace } from "../../charts/trace.js";
import { every, post, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { bare, count, counted, decimal } from "../../core/format.js";
import { ids, largest, newest } from "../../core/inventory.js";
import { linkTo } from "../../core/place.js";
import { buildClassifier, buildReport } from "../../ui/building.js";
import { checkbox, field, nameInput, options, textInput } from "../../ui/controls.js";
import { cell, numberCell } from "../../ui/layout.js";
import { remarks } from "../../ui/lists.js";
import { notice } from "../../ui/states.js";
import { mayReplace, versionsButton } from "./versions.js";

/** A choice among a collection. It follows `suggest` as things are made, until the user has chosen. */
function choiceOf(collection, attributes, suggest, none = []) {
  let isChosen = false;
  const control = h("select", { ...attributes, onchange: () => (isChosen = true) });
  const update = (held) => {
    const value = isChosen ? control.value : suggest(held[collection])?.id;
    fill(control, options([...none, ...ids(held[collection])], value));
  };
  return { control, update };
}

/** The subscriptions whose verdicts to learn from. Until the user says otherwise, those that use the `name`. */
function feedbackChoice(name) {
  const element = h("div", { class: "stack tight" });
  const choices = new Map();
  let judged = [];
  const isChosen = ({ id, classifier }) => choices.get(id) ?? bare(classifier) === name.value;
  const box = (subscription) =>
    checkbox(`Learn from the ${counted(subscription.counts.confirmed, "verdict")} of ${subscription.id}`, {
      checked: isChosen(subscription),
      onchange: ({ target }) => choices.set(subscription.id, target.checked),
    });
  const draw = () => fill(element, judged.map(box));
  name.addEventListener("input", draw);
  return {
    element,
    chosen: () => (choices.size ? ids(judged.filter(isChosen)) : null),
    update: (held) => ((judged = held.subscriptions.filter((each) => each.counts.confirmed > 0)), draw()),
  };
}

const wholeNumber = (name, min) =>
  h("input", { type: "number", name, min, step: 1, placeholder: "Automatic" });

export const modelStep = {
  title: "Topic model",
  note: "Learns which words go together in your books.",
  action: "Train model",
  doing: "Training",
  service: "training",
  kind: "training",
  collection: "models",
  buildsOnce: true,
  fields({ place, follow }) {
    const corpus = choiceOf("corpora", { name: "corpus", required: true }, largest);
    const controls = h(
      "div",
      { class: "fields" },
      field("Name", nameInput("topics")),
      field("Catalogue", corpus.control),
      field("Topics", wholeNumber("topics", 2)),
      field("Sweeps", wholeNumber("iterations", 1)),
    );
    async function start({ topics, iterations, ...rest }) {
      if (!(await mayReplace(place, "models", rest.id))) return;
      const sizes = { topics: topics && Number(topics), iterations: iterations && Number(iterations) };
      follow(await post(v1`/models`, { ...rest, ...sizes }));
    }
    return { controls, start, update: corpus.update };
  },
  done: async (model) => [
    notice(
      "good",
      `${model.reference} found ${count(model.topics)} topics in ${counted(model.documents, "book")}.`,
      h("a", { href: linkTo("topics", { model: model.reference }) }, "Explore them"),
    ),
    remarks(
      `${counted(model.names_left_behind?.length, "topic name")} found no topic in this version`,
      (model.names_left_behind ?? []).map((each) => `${each.name}, topic ${each.topic} of ${each.model}`),
    ),
    h("h4", {}, "Log-likelihood per token, by sweep"),
    finishedTrace(await every(v1`/models/${model.reference}/trace`)),
  ],
  none: "No model yet.",
  columns: ["Model", "Catalogue", "#Books", "#Topics", "#Likelihood"],
  cells: (model) => [
    cell(h("a", { href: linkTo("topics", { model: model.reference }) }, model.reference)),
    cell(model.corpus),
    numberCell(count(model.documents)),
    numberCell(count(model.topics)),
    numberCell(decimal(model.log_likelihood_per_token, 3)),
  ],
  manage: (item, desk) => versionsButton(modelStep, item, desk),
};

export const classifierStep = {
  title: "Classifier",
  note: "Assigns the vocabulary's subjects. A model, coded books and verdicts make it more accurate.",
  action: "Build classifier",
  doing: "Building",
  service: "classification",
  kind: "classifier",
  collection: "classifiers",
  buildsOnce: true,
  fields({ follow }) {
    const vocabulary = choiceOf("vocabularies", { name: "vocabulary", required: true }, newest);
    const model = choiceOf("models", { name: "model" }, newest, [["", "None"]]);
    const labelled = choiceOf("corpora", { name: "labelled" }, () => undefined, [["", "None"]]);
    const name = nameInput("house");
    const feedback = feedbackChoice(name);
    const controls = [
      h(
        "div",
        { class: "fields" },
        field("Name", name),
        field("Vocabulary", vocabulary.control),
        field("Learn from the coded books of", labelled.control),
        field("The scheme of their codes", textInput("scheme", "", { placeholder: "bisac, thema, local…" })),
        field("Topic model", model.control),
      ),
      feedback.element,
    ];
    async function start({ labelled: corpus, scheme, ...rest }) {
      if (corpus && !scheme.trim()) throw new Error("Name the scheme of the books' codes, such as bisac.");
      const labels = corpus && { corpus, scheme: scheme.trim().toLowerCase() };
      follow(await buildClassifier({ ...rest, labels, feedback: feedback.chosen() }));
    }
    const update = (held) => [vocabulary, model, labelled, feedback].forEach((each) => each.update(held));
    return { controls, start, update };
  },
  done: (built, { refresh }) => buildReport(built, refresh),
  none: "No classifier yet.",
  columns: ["Classifier", "Vocabulary", "Model", "#Labelled", "#Subjects"],
  cells: (classifier) => [
    cell(h("a", { href: linkTo("classify", { classifier: classifier.reference }) }, classifier.reference)),
    cell(classifier.vocabulary),
    cell(classifier.model ?? "–"),
    numberCell(count(classifier.labels?.used_books ?? 0)),
    numberCell(count(classifier.subjects)),
  ],
  manage: (item, desk) => versionsButton(classifierStep, item, desk),
};
