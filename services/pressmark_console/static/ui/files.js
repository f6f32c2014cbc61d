// Choosing files, and telling what was written into one.

import { fill, h } from "../core/dom.js";
import { count, counted } from "../core/format.js";
import { plainly } from "../core/wording.js";
import { remarks } from "./lists.js";
import { notice } from "./states.js";

/** A file input that also takes dropped files. `files()` gives those chosen last, and `clear()` forgets them. */
export function dropZone(prompt, formats, { multiple = false, onChoose = () => {} } = {}) {
  const [name, fault] = [h("strong", {}, prompt), h("small", { class: "bad", role: "status" })];
  let files = [];

  function choose(chosen) {
    const isTooMany = !multiple && chosen.length > 1;
    files = isTooMany ? [] : chosen;
    fill(fault, isTooMany && `This takes one file, and you dropped ${count(chosen.length)}.`);
    fill(name, files.length > 1 ? counted(files.length, "file") : (files[0]?.name ?? prompt));
    onChoose(files);
  }

  const onchange = () => {
    const chosen = [...input.files];
    // Else the browser would pass over the same file, chosen again after it was corrected.
    input.value = "";
    if (chosen.length) choose(chosen);
  };
  const ondrop = ({ dataTransfer }) => {
    element.classList.remove("over");
    if (dataTransfer.files.length) choose([...dataTransfer.files]);
  };
  const ondragover = () => element.classList.add("over");
  const ondragleave = () => element.classList.remove("over");
  const input = h("input", { type: "file", class: "unseen", multiple, onchange });
  const element = h(
    "label",
    { class: "drop", ondrop, ondragover, ondragleave },
    input,
    name,
    h("small", {}, formats),
    fault,
  );
  function required() {
    if (!files.length) throw new Error("Choose a file first.");
    return files;
  }
  return { element, files: required, clear: () => choose([]) };
}

/** Lines for the entries of a report that name a record by its position. */
export const byRecord = (entries = []) =>
  entries.map((each) => `Record ${each.position}: ${plainly(each.reason ?? each.message)}`);

/** What an export wrote. It is green only if every record got its subjects. */
export function writtenReport(report) {
  const { records, subjects, enriched, damaged = 0, warnings = [] } = report;
  const shortfalls = [
    [damaged, "Damaged or cut short, and copied as they were"],
    [report.needs_review, "Waiting for review"],
    [report.not_in_corpus, "Not in the catalogue, so classified from the file alone"],
    [report.unmapped, "Subjects that have no code in this scheme"],
    [report.not_audited, "Records that were not audited"],
    [report.changed, "Records whose codes have changed since the audit, and were left alone"],
    [report.left, "Findings that were left as they were"],
    [report.warned, "Warnings of codes that a record could not take"],
    [report.unread, "Records that could not be read"],
  ].filter(([number]) => number > 0);
  const where = enriched === undefined ? count(records) : `${count(enriched)} of ${count(records)}`;
  const summary = subjects
    ? `Saved, with ${counted(subjects, "code")} in ${where} ${records === 1 ? "record" : "records"}.`
    : `Saved, but no code was written into its ${counted(records, "record")}.`;
  const isWhole = subjects > 0 && !shortfalls.length && !warnings.length;
  return [
    notice(
      isWhole ? "good" : "warn",
      [summary, ...shortfalls.map(([number, what]) => `${what}: ${count(number)}.`)].join(" "),
    ),
    remarks(counted(damaged, "damaged record"), byRecord(report.rejected), damaged),
    remarks(counted(warnings.length, "warning"), byRecord(warnings)),
  ];
}
