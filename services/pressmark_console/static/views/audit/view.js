// Audit: a catalogue's own codes beside Pressmark's, to accept or keep.

import { download, get, upload, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, counted, listed } from "../../core/format.js";
import { chosen, ids, largest, list } from "../../core/inventory.js";
import { linkTo } from "../../core/place.js";
import { plainly } from "../../core/wording.js";
import { ownScheme, schemeName, schemesOf } from "../../ui/codes.js";
import { button, checkbox, form, picker, submitButton, tabs } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialogs.js";
import { dropZone, writtenReport } from "../../ui/files.js";
import { downloadResult } from "../../ui/jobs.js";
import { card, heading } from "../../ui/layout.js";
import { findReport } from "../../ui/reports.js";
import { empty, notice } from "../../ui/states.js";
import { pinned } from "../../ui/versions.js";
import { Decisions } from "./decisions.js";
import { findings } from "./findings.js";

const VERDICTS = {
  conflicts: ["Conflicts", "The book reads as something else. The surest come first."],
  invalid: ["Invalid", "The scheme has no such code."],
  too_general: ["Too general", "A more specific code fits."],
  missing: ["Missing", "The book has no code in this scheme."],
  unsure: ["Unsure", "The text neither bears the code out nor rules it out."],
  agrees: ["Agrees", "The text bears the code out."],
};
const SAMPLE = 20;

export async function show(place) {
  const [corpora, classifiers, subscriptions] = await Promise.all(
    ["corpora", "classifiers", "subscriptions"].map(list),
  );
  const corpus = await chosen("corpora", corpora, place.get("corpus"), largest(corpora));
  if (!corpus) {
    const text = "Import a catalogue, and Pressmark checks the codes that its books have.";
    return empty("No books yet", text, h("a", { class: "button primary", href: "#/setup" }, "Set up"));
  }
  const choice = { collection: "classifiers", name: "classifier", label: "Classifier", drops: ["scheme"] };
  const { version: classifier, picker: which, older } = await pinned(place, choice, classifiers);
  const known = schemesOf(classifier).flatMap((each) => (each === "thema" ? [each, "bic"] : [each]));
  const used = place.get("scheme") ? [] : await schemesInUse(corpus);
  const scheme =
    place.get("scheme") || (known.find((each) => used.includes(each)) ?? used[0] ?? ownScheme(classifier));
  place.set({ corpus: corpus.id, scheme });

  const { job, prompt } = await findReport({ place, classifier }, "audit", {
    corpus: corpus.id,
    q: "",
    scheme,
  });
  const head = (...tools) =>
    heading(
      "Audit",
      "Check the codes that a catalogue's books have already.",
      picker(place, "Catalogue", "corpus", ids(corpora), ["scheme", "subscription"]),
      which,
      picker(
        place,
        "Codes",
        "scheme",
        [...new Set([...known, ...used])].map((each) => [each, schemeName(each)]),
      ),
      tools,
    );
  if (!job) return [head(), older, prompt];

  const audit = await get(v1`/reports/${job}/audit`);
  const decisions = new Decisions(place, audit, classifier, subscriptions);
  const names = Object.keys(VERDICTS);
  const verdict = place.oneOf("verdict", [names.find((name) => audit.counts[name]) ?? names[0], ...names]);
  const choices = names.map((name) => [name, VERDICTS[name][0], h("small", {}, count(audit.counts[name]))]);
  const note = `${VERDICTS[verdict][1]} Of ${counted(audit.books, "book")} in all.`;
  const sent = h("div", { class: "stack" });
  const canSend = verdict !== "agrees" && audit.counts[verdict] > 0;
  const send = async () => fill(sent, sentReport(await decisions.sendToReview(job, verdict), verdict));
  return [
    head(
      decisions.picker(),
      button("Export", () => exporting(place, job, audit, decisions)),
    ),
    older,
    prompt,
    audit.warnings.map((warning) => notice("warn", plainly(warning))),
    tabs(place, "verdict", choices, verdict, { book: null }),
    card(
      {
        title: VERDICTS[verdict][0],
        note,
        tools: canSend && button("Send to Review", send, { kind: "small" }),
        name: "listing",
      },
      sent,
      await findings(place, job, audit, verdict, decisions),
    ),
  ];
}

function sentReport({ subscription, sent, confirmed, changed }, verdict) {
  const left = listed([
    confirmed > 0 && `${count(confirmed)} confirmed already`,
    changed > 0 && `${count(changed)} changed since the audit`,
  ]);
  const href = linkTo("review", { subscription, warning: `audit_${verdict}` });
  return notice(
    left ? "warn" : "good",
    `Sent ${counted(sent, "book")} to review.${left && ` Left alone: ${left}.`}`,
    h("a", { href }, "Review them"),
  );
}

async function schemesInUse({ id }) {
  const { items } = await get(v1`/corpora/${id}/documents`, { limit: SAMPLE });
  return [...new Set(items.flatMap((book) => Object.keys(book.subjects ?? {})))];
}

function exporting(place, job, audit, decisions) {
  const outcome = h("div", { class: "stack tight" });
  const zone = dropZone("Your own file, to correct", "ONIX, MARC or MARCXML");
  const undecided = checkbox("Also replace conflicting codes that nobody has decided on");
  const correct = async () => {
    fill(outcome);
    const fields = {
      file: zone.files(),
      subscription: decisions.subscription,
      replace_conflicts: undecided.control.checked,
    };
    const started = await upload(v1`/reports/${job}/corrections`, fields);
    fill(outcome, writtenReport(await downloadResult(started, `${audit.corpus}-corrected`)));
  };
  openDialog(
    place,
    { title: "Export the audit" },
    h(
      "div",
      {},
      button("Download the findings as a workbook", () => download(audit.url, `${audit.corpus}-audit.xlsx`), {
        kind: "wraps",
      }),
    ),
    form(
      { class: "stack tight" },
      correct,
      zone.element,
      h(
        "p",
        { class: "muted" },
        "Your decisions are written. Missing, invalid and too general codes are mended where Pressmark is sure.",
      ),
      undecided,
      h("div", {}, submitButton("Download it corrected", "")),
    ),
    outcome,
  );
}
