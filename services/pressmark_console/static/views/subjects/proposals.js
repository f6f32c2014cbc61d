// Terms that the vocabulary lacks, with their evidence, to tick and accept.

import { get, post, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { bare, count, counted } from "../../core/format.js";
import { button } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { branchPicker } from "../../ui/finder.js";
import { resultOf } from "../../ui/jobs.js";
import { card, cell, meter, numberCell, table } from "../../ui/layout.js";
import { paged } from "../../ui/lists.js";
import { findReport } from "../../ui/reports.js";
import { acceptance } from "./acceptance.js";

const COLUMNS = ["Term", "For the subject", "#In its books", "#In others", "#Specificity", "For example"];

const keyOf = ({ subject, term }) => `${subject}\t${term}`;

export async function proposalsTab(context) {
  const { place, classifier, link, books } = context;
  const outcome = acceptance(context);
  const { job, prompt } = await findReport(context, "enrichment", books);
  if (!job) return [outcome, prompt];

  // Terms go to the vocabulary's current version, so that one acceptance adds to another.
  const vocabulary = bare(classifier.vocabulary);
  const picks = new Set(place.all("pick"));
  const [tally, rows] = [h("span", { class: "muted", role: "status" }), h("tbody")];

  async function accept() {
    const text = `${vocabulary} came with Pressmark. With your terms it is yours, and later releases no longer update it.`;
    const question = { title: `Change ${vocabulary}?`, text, action: "Add the terms" };
    if ((await get(v1`/vocabularies/${vocabulary}`)).built_in && !(await ask(place, question))) return;
    const terms = [...picks].map((key) => key.split("\t")).map(([subject, term]) => ({ subject, term }));
    const started = await post(v1`/vocabularies/${vocabulary}/terms`, { terms, corpus: books.corpus });
    place.set({ accepted: started.id, rebuilt: null });
    // The list is drawn anew only then, so that it no longer offers these terms.
    await resultOf(started.id, place.signal);
    place.go({ pick: null });
    scrollTo(0, 0);
  }

  function update() {
    for (const box of rows.querySelectorAll("input")) box.checked = picks.has(box.value);
    place.settle({ pick: [...picks] });
    accepting.disabled = clearing.disabled = !picks.size;
    fill(tally, `${counted(picks.size, "term")} ticked`);
  }

  function row(proposal) {
    const key = keyOf(proposal);
    const onchange = () => (picks.delete(key) || picks.add(key), update());
    const box = h("input", { type: "checkbox", value: key, checked: picks.has(key), onchange });
    return h(
      "tr",
      {},
      cell(h("label", { class: "row" }, box, h("strong", {}, proposal.term))),
      cell(proposal.label),
      numberCell(
        count(proposal.books),
        h("small", { class: "muted" }, ` of ${count(proposal.subject_books)}`),
      ),
      numberCell(count(proposal.other_books)),
      numberCell(meter(proposal.specificity)),
      h("td", { class: "examples" }, proposal.examples.slice(0, 2).map(link)),
    );
  }

  const tickAll = () => (rows.querySelectorAll("input").forEach((box) => picks.add(box.value)), update());
  const accepting = button(`Accept into ${vocabulary}`, accept, { kind: "primary" });
  const clearing = button("Clear", () => (picks.clear(), update()));
  const within = place.get("subject");
  const page = (cursor, more) => get(v1`/reports/${job}/proposals`, { within, limit: 50, cursor, ...more });
  // The classifier outlives its vocabulary, and then there is nothing to leave out.
  const load = (cursor) =>
    page(cursor, { not_in: vocabulary }).catch((error) =>
      error.field === "not_in" ? page(cursor) : Promise.reject(error),
    );
  table(COLUMNS, rows);
  const [list, branch] = await Promise.all([
    paged(load, rows, row, "There is no term to propose here."),
    branchPicker(place, "Branch", "subject", classifier.vocabulary),
  ]);
  update();
  const actions = h(
    "div",
    { class: "row wraps" },
    tally,
    button("Tick all shown", tickAll),
    clearing,
    accepting,
  );
  const head = h("div", { class: "row apart bottom sticky" }, branch, actions);
  return [outcome, prompt, card({ name: "proposals" }, head, list)];
}
