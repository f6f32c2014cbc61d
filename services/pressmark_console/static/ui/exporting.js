// Exporting a subscription's subjects, as a table or into the user's own file.

import { post, upload, v1 } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { schemeBoxes } from "./codes.js";
import { checkbox, field, form, select, submitButton } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { dropZone, writtenReport } from "./files.js";
import { downloadResult } from "./jobs.js";

const FORMATS = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["json", "JSON"],
];

/** Of the `schemes` on offer, those that are `shipped` are ticked at first. `more` goes at the end of the dialog. */
export function exportDialog(place, id, schemes, shipped, ...more) {
  const path = v1`/subscriptions/${id}/exports`;
  const outcome = h("div", { class: "stack tight" });
  const choice = schemeBoxes(schemes, shipped);
  const zone = dropZone("Or into your own file", "ONIX, MARC or MARCXML");
  const saving = (start) => async (values) => {
    fill(outcome);
    if (!choice.chosen().length) throw new Error("Tick a scheme.");
    const job = await start(values);
    fill(outcome, writtenReport(await downloadResult(job, `${id}-subjects`)));
  };
  openDialog(
    place,
    { title: "Export subjects" },
    h(
      "p",
      { class: "muted" },
      "Accepted and confirmed subjects are written. Those that wait for review are not.",
    ),
    choice.element,
    form(
      { class: "row bottom wraps" },
      saving((fields) => post(path, { ...fields, schemes: choice.chosen() })),
      field("As a table", select(FORMATS, "xlsx", { name: "format" })),
      submitButton("Download table", ""),
    ),
    form(
      { class: "stack tight" },
      saving((fields) => upload(path, { ...fields, scheme: choice.chosen(), file: zone.files() })),
      zone.element,
      checkbox("Let confirmed codes replace those that a record has", { name: "replace", value: "true" }),
      h("div", {}, submitButton("Download it with subjects", "")),
    ),
    outcome,
    more,
  );
}
