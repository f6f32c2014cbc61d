// The second step: uploading a subject scheme.

import { download, upload, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { count, counted } from "../../core/format.js";
import { plainly } from "../../core/wording.js";
import { field, nameInput, textInput } from "../../ui/controls.js";
import { dropZone } from "../../ui/files.js";
import { cell, numberCell } from "../../ui/layout.js";
import { remarks } from "../../ui/lists.js";
import { notice } from "../../ui/states.js";
import { promotion } from "../../ui/versions.js";
import { mayReplace, versionsButton } from "./versions.js";

const saveCopy = (reference) =>
  download(v1`/vocabularies/${reference}/export`, `${reference.replace("@", "-")}.csv`);

export const vocabularyStep = {
  title: "Vocabulary",
  note: "Your subject scheme. Skip this to use the built-in one.",
  action: "Upload vocabulary",
  doing: "Reading",
  service: "corpus",
  kind: "vocabulary",
  collection: "vocabularies",
  fields({ place, follow }) {
    const zone = dropZone("Choose or drop a file", "CSV, Excel, SKOS, Thema or BISAC");
    const controls = [
      zone.element,
      h(
        "div",
        { class: "fields" },
        field("Name", nameInput("house")),
        field("Language", textInput("language", "", { placeholder: "As the file says" })),
      ),
    ];
    async function start(values) {
      const [file] = zone.files();
      if (!(await mayReplace(place, "vocabularies", values.id))) return;
      follow(await upload(v1`/vocabularies`, { ...values, file }));
      zone.clear();
    }
    return { controls, start };
  },
  async done(result, { refresh }) {
    const warnings = result.warnings.map(plainly);
    const objection = result.promoted === false && warnings.shift();
    const size = `${result.reference} has ${counted(result.subjects, "subject")} and ${counted(result.terms, "term")}.`;
    return [
      objection ? notice("warn", `${size} ${objection}`) : notice("good", size),
      await promotion("vocabularies", result, refresh),
      remarks(counted(warnings.length, "warning"), warnings),
    ];
  },
  none: "No vocabulary yet.",
  columns: ["Vocabulary", "Language", "#Levels", "#Subjects", "#Terms"],
  cells: (vocabulary) => [
    cell(vocabulary.reference, vocabulary.built_in && h("small", { class: "muted" }, " built in")),
    cell(vocabulary.language),
    ...[vocabulary.depth, vocabulary.subjects, vocabulary.terms].map((number) => numberCell(count(number))),
  ],
  manage: (item, desk) => versionsButton(vocabularyStep, item, desk, saveCopy),
};
