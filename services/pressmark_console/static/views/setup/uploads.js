// The steps that take a file: the catalogue and the vocabulary.

import { post, upload, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { count, counted, when } from "../../core/format.js";
import { list } from "../../core/inventory.js";
import { linkTo } from "../../core/place.js";
import { dropZone, field, nameInput, textInput } from "../../ui/controls.js";
import { cell, numberCell, remarks } from "../../ui/layout.js";
import { notice } from "../../ui/states.js";

export const catalogueStep = {
  title: "Catalogue",
  note: "Your books. Importing under a name in use adds to that catalogue.",
  action: "Import books",
  doing: "Importing",
  service: "corpus",
  kind: "import",
  collection: "corpora",
  fields: () => ({
    controls: [
      dropZone("Choose or drop a file", "ONIX, MARC, CSV, Excel, JSON Lines, EPUB, or a zip of them", {
        required: true,
      }),
      h(
        "div",
        { class: "fields" },
        field("Name", nameInput("backlist")),
        field("Language of a new catalogue", textInput("language", "", { placeholder: "English" })),
      ),
    ],
  }),
  async start({ id, language, file }) {
    if (!(await list("corpora")).some((corpus) => corpus.id === id))
      await post(v1`/corpora`, { id, language });
    return upload(v1`/corpora/${id}/imports`, { file });
  },
  done: (result) => [
    notice(
      "good",
      `Imported ${counted(result.imported, "book")} into ${result.corpus}: ${count(result.added)} new.`,
    ),
    remarks(
      `${counted(result.rejected_count, "record")} could not be used`,
      result.rejected.map((each) => `Record ${each.position}: ${each.reason}`),
    ),
    remarks(
      `${counted(result.repeats_count, "record")} repeated an id`,
      result.repeats.map(
        (each) => `Record ${each.position} has the id of record ${each.first_position}: ${each.id}`,
      ),
    ),
    remarks(
      counted(result.warnings_count, "warning"),
      result.warnings.map((each) => `Record ${each.position}: ${each.message}`),
    ),
  ],
  none: "No catalogue yet.",
  columns: ["Catalogue", "Language", "Changed", "#Books"],
  cells: (corpus) => [
    cell(h("a", { href: linkTo("subjects", { corpus: corpus.id }) }, corpus.id)),
    cell(corpus.language),
    cell(when(corpus.changed_at)),
    numberCell(count(corpus.documents)),
  ],
};

export const vocabularyStep = {
  title: "Vocabulary",
  note: "Your subject scheme. Skip this to use the built-in one.",
  action: "Upload vocabulary",
  doing: "Reading",
  service: "corpus",
  kind: "vocabulary",
  collection: "vocabularies",
  fields: () => ({
    controls: [
      dropZone("Choose or drop a file", "CSV, Excel, SKOS or Thema", { required: true }),
      h(
        "div",
        { class: "fields" },
        field("Name", nameInput("house")),
        field("Language", textInput("language", "", { placeholder: "As the file says" })),
      ),
    ],
  }),
  start: (values) => upload(v1`/vocabularies`, values),
  done: (result) => [
    notice(
      "good",
      `${result.reference} has ${counted(result.subjects, "subject")} and ${counted(result.terms, "term")}.`,
    ),
    remarks(counted(result.warnings.length, "warning"), result.warnings),
  ],
  none: "No vocabulary yet.",
  columns: ["Vocabulary", "Language", "#Levels", "#Subjects", "#Terms"],
  cells: (vocabulary) => [
    cell(vocabulary.reference, vocabulary.built_in && h("small", { class: "muted" }, " built in")),
    cell(vocabulary.language),
    ...[vocabulary.depth, vocabulary.subjects, vocabulary.terms].map((number) => numberCell(count(number))),
  ],
};
