// An audit's findings of one verdict: old and new codes side by side.

import { get, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { bookLinks } from "../../ui/books.js";
import { code, codeOf } from "../../ui/codes.js";
import { button } from "../../ui/controls.js";
import { cell, table } from "../../ui/layout.js";
import { paged } from "../../ui/lists.js";
import { evidenceMarks } from "../../ui/marking.js";

const PAGE = 40;
const COLUMNS = ["Book", "Its codes", "Pressmark's", "Decision"];

const coded = (subject) =>
  h("div", {}, code(subject), " ", subject.label !== codeOf(subject) && subject.label);

/** The codes that Accept confirms: the book's with the audit's correction, else the best suggestions. */
function accepted({ existing, suggested, correction }, isSameScheme) {
  const sure = suggested.filter((subject) => subject.accepted);
  if (!correction) return (sure.length ? sure : suggested.slice(0, 1)).map(codeOf);
  const kept = isSameScheme ? existing.map(codeOf).filter((each) => !correction.remove.includes(each)) : [];
  return [...new Set([...correction.add, ...kept])];
}

export function findings(place, job, audit, verdict, decisions) {
  const listed = new Map();
  const marks = (id) => listed.get(id)?.suggested.flatMap((subject) => evidenceMarks(subject)) ?? [];
  const link = bookLinks(place, audit.corpus, { classifier: audit.classifier, marks });
  const isSameScheme = audit.scheme === audit.suggested_scheme;

  async function load(cursor) {
    const page = await get(v1`/reports/${job}/findings`, { verdict, limit: PAGE, cursor });
    const results = await decisions.resultsOf(page.items.map((finding) => finding.document));
    for (const finding of page.items) listed.set(finding.document, finding);
    return {
      ...page,
      items: page.items.map((finding) => ({ ...finding, result: results.get(finding.document) })),
    };
  }

  function row(finding) {
    const { document: id, title, existing, suggested, reason } = finding;
    return h(
      "tr",
      {},
      cell(link({ id, title }), h("small", {}, reason)),
      cell(existing.length ? existing.map(coded) : "None"),
      cell(suggested.length ? suggested.map(coded) : "None"),
      decision(finding),
    );
  }

  function decision(finding) {
    const shown = h("td");
    const [ours, theirs] = [accepted(finding, isSameScheme), finding.existing.map(codeOf)];
    const canKeep =
      isSameScheme && theirs.length > 0 && finding.existing.every((each) => each.verdict !== "invalid");
    const choice = (label, call) =>
      button(
        label,
        () =>
          call().then(draw, (error) =>
            error.current
              ? draw(error.current, "Someone else was first. Yours was not stored.")
              : Promise.reject(error),
          ),
        { kind: "small", "data-key": "decision" },
      );

    function draw(result, clash) {
      const decided = decisions.decided(result);
      const deciding = (codes) => () => decisions.decide(finding.document, codes, result);
      const choices = decided
        ? [
            h(
              "span",
              { class: "badge accepted" },
              `${result.confirmed_by ?? "Confirmed"}: ${decided.map(codeOf).join(", ") || "none fits"}`,
            ),
            choice("Undo", () => decisions.undo(result)),
          ]
        : [
            ours.length > 0 && choice(`Accept ${ours.join(", ")}`, deciding(ours)),
            canKeep && choice("Keep", deciding(theirs)),
          ];
      fill(
        shown,
        h("div", { class: "row wraps" }, choices),
        clash && h("small", { class: "bad", role: "alert" }, clash),
      );
    }

    draw(finding.result);
    return shown;
  }

  const rows = h("tbody");
  table(COLUMNS, rows);
  return paged(load, rows, row, "No book has this verdict.");
}
