// Exporting a subscription's subjects, as a table or into the user's own file.

import { post, upload, v1 } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { schemeName } from "./codes.js";
import { field, form, select, submitButton } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { dropZone, writtenReport } from "./files.js";
import { downloadResult } from "./jobs.js";

const FORMATS = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["json", "JSON"],
];

/** `schemes` are those on offer, the likeliest first. `more` goes at the end of the dialog. */
export function exportDialog(place, id, schemes, ...more) {
  const path = v1`/subscriptions/${id}/exports`;
  const outcome = h("div", { class: "stack tight" });
  const scheme = select(schemes.map((each) => [each, schemeName(each)]));
  const zone = dropZone("Or into your own file", "ONIX, MARC or MARCXML");
  const saving = (start) => async (values) => {
    fill(outcome);
    const job = await start({ ...values, scheme: scheme.value });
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
    field("Scheme", scheme),
    form(
      { class: "row bottom wraps" },
      saving((fields) => post(path, fields)),
      field("As a table", select(FORMATS, "xlsx", { name: "format" })),
      submitButton("Download table", ""),
    ),
    form(
      { class: "stack tight" },
      saving((fields) => upload(path, { ...fields, file: zone.files() })),
      zone.element,
      h("div", {}, submitButton("Download it with subjects", "")),
    ),
    outcome,
    more,
  );
}
