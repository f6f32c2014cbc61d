// The steps that build on the uploads: the topic model and the classifier.

import { finishedTrace } from "../../charts/trace.js";
import { every, post, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, counted, decimal } from "../../core/format.js";
import { largest, newest } from "../../core/inventory.js";
import { linkTo } from "../../core/place.js";
import { field, nameInput, options } from "../../ui/controls.js";
import { cell, numberCell, remarks } from "../../ui/layout.js";
import { notice } from "../../ui/states.js";

/** A choice among a collection. It follows `suggest` as things are made, until the user has chosen. */
function choiceOf(collection, attributes, suggest, none = []) {
  let isChosen = false;
  const control = h("select", { ...attributes, onchange: () => (isChosen = true) });
  const update = (held) => {
    const value = isChosen ? control.value : suggest(held[collection])?.id;
    fill(control, options([...none, ...held[collection].map((item) => item.id)], value));
  };
  return { control, update };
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
  fields() {
    const corpus = choiceOf("corpora", { name: "corpus", required: true }, largest);
    const controls = h(
      "div",
      { class: "fields" },
      field("Name", nameInput("topics")),
      field("Catalogue", corpus.control),
      field("Topics", wholeNumber("topics", 2)),
      field("Sweeps", wholeNumber("iterations", 1)),
    );
    return { controls, update: corpus.update };
  },
  start: ({ topics, iterations, ...rest }) =>
    post(v1`/models`, {
      ...rest,
      topics: topics && Number(topics),
      iterations: iterations && Number(iterations),
    }),
  done: async (model) => [
    notice(
      "good",
      `${model.reference} found ${count(model.topics)} topics in ${counted(model.documents, "book")}.`,
      h("a", { href: linkTo("topics", { model: model.id }) }, "Explore them"),
    ),
    h("h4", {}, "Log-likelihood per token, by sweep"),
    finishedTrace(await every(v1`/models/${model.reference}/trace`)),
  ],
  none: "No model yet.",
  columns: ["Model", "Catalogue", "#Books", "#Topics", "#Likelihood"],
  cells: (model) => [
    cell(h("a", { href: linkTo("topics", { model: model.id }) }, model.reference)),
    cell(model.corpus),
    numberCell(count(model.documents)),
    numberCell(count(model.topics)),
    numberCell(decimal(model.log_likelihood_per_token, 3)),
  ],
};

export const classifierStep = {
  title: "Classifier",
  note: "Assigns the vocabulary's subjects. A model makes it more accurate.",
  action: "Build classifier",
  doing: "Building",
  service: "classification",
  kind: "classifier",
  collection: "classifiers",
  fields() {
    const vocabulary = choiceOf("vocabularies", { name: "vocabulary", required: true }, newest);
    const model = choiceOf("models", { name: "model" }, newest, [["", "None"]]);
    const controls = h(
      "div",
      { class: "fields" },
      field("Name", nameInput("house")),
      field("Vocabulary", vocabulary.control),
      field("Topic model", model.control),
    );
    return { controls, update: (held) => (vocabulary.update(held), model.update(held)) };
  },
  start: (values) => post(v1`/classifiers`, values),
  done: (classifier) => [
    notice(
      "good",
      `${classifier.reference} is ready.`,
      h("a", { href: linkTo("classify", { classifier: classifier.id }) }, "Classify a book"),
    ),
    remarks(counted(classifier.warnings.length, "warning"), classifier.warnings),
  ],
  none: "No classifier yet.",
  columns: ["Classifier", "Vocabulary", "Model", "Method", "#Subjects"],
  cells: (classifier) => [
    cell(h("a", { href: linkTo("classify", { classifier: classifier.id }) }, classifier.reference)),
    cell(classifier.vocabulary),
    cell(classifier.model ?? "–"),
    cell(classifier.method),
    numberCell(count(classifier.subjects)),
  ],
};
