// Two collections' profiles side by side.

import { bar } from "../../charts/bars.js";
import { get, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { counted, decimal, percent } from "../../core/format.js";
import { labelOf } from "../../core/inventory.js";
import { field, form, picker, select, submitButton, textInput } from "../../ui/controls.js";
import { card } from "../../ui/layout.js";
import { paged } from "../../ui/lists.js";
import { operatorHint } from "../../ui/query.js";
import { findReport, nameOf } from "../../ui/reports.js";
import { empty } from "../../ui/states.js";

const PAGE = 40;

export async function comparisonTab(context) {
  const { place, corpora, books } = context;
  const other = { corpus: place.get("other"), q: place.get("other_q") };
  const suggested = other.corpus || corpora.find((each) => each.id !== books.corpus)?.id;
  const chooser = form(
    { class: "tools" },
    (values) => place.go({ other: values.other, other_q: values.q.trim() }),
    field(
      "Compare with",
      select(
        corpora.map((each) => each.id),
        suggested,
        { name: "other" },
      ),
    ),
    field("Only its books that match", textInput("q", other.q, { placeholder: "All of them" })),
    submitButton("Compare"),
  );
  if (!other.corpus) {
    const text = "Set this collection beside another catalogue, or beside the books that a query finds.";
    return card({}, chooser, empty("Choose a second collection", text));
  }
  const reports = await Promise.all([books, other].map((each) => findReport(context, "survey", each)));
  const prompts = [
    operatorHint(other.q, (q) => place.go({ other_q: q })),
    reports.map((each) => each.prompt),
  ];
  if (!reports.every((each) => each.job)) return [card({}, chooser), prompts];
  return [prompts, card({ name: "stack" }, await sideBySide(context, reports, [books, other], chooser))];
}

async function sideBySide({ place, classifier }, [first, second], sides, chooser) {
  const within = place.get("subject");
  const depth = Number(place.get("depth")) || 1;
  const greatest = (limit) =>
    get(v1`/reports/${first.job}/profile-comparison`, { other: second.job, depth, within, limit });
  const start = await greatest(PAGE);
  const { subjects, books, total } = start;
  const load = async (shown = 0) => ({
    items: (shown ? await greatest(shown + PAGE) : start).subjects.slice(shown),
    next_cursor: shown + PAGE < total ? shown + PAGE : null,
    total,
  });
  const most = Math.max(...subjects.flatMap((subject) => subject.shares));
  const row = ({ id, label, shares: [left, right], difference, children }) =>
    h(
      "tr",
      {},
      h("td", { class: "side first" }, bar([{ share: left / most, kind: "part" }], true)),
      h("td", { class: "number" }, percent(left, 1)),
      h(
        "th",
        { scope: "row" },
        children > 0 ? h("a", { href: place.link({ subject: id, depth: depth + 1 }) }, label) : label,
      ),
      h("td", { class: "number" }, percent(right, 1)),
      h("td", { class: "side second" }, bar([{ share: right / most, kind: "part" }])),
      h("td", { class: "number" }, `${difference > 0 ? "+" : ""}${decimal(100 * difference, 1)}`),
    );
  const side = (at, kind) =>
    h(
      "th",
      { colspan: 2, class: kind },
      h("strong", {}, nameOf(sides[at])),
      h("small", {}, counted(books[at], "book")),
    );
  const head = h(
    "tr",
    {},
    side(0, "first"),
    h("th", {}, "Share of the text"),
    side(1, "second"),
    h("th", { class: "number" }, "Points"),
  );
  const rows = h("tbody");
  h("div", { class: "wide" }, h("table", { class: "butterfly" }, h("thead", {}, head), rows));
  const levels = Array.from({ length: classifier.depth }, (_, at) => [String(at + 1), `Level ${at + 1}`]);
  const all = h("a", { href: place.link({ subject: null, depth: null }) }, "All subjects");
  return [
    h("div", { class: "row apart bottom" }, chooser, picker(place, "Depth", "depth", levels, ["subject"])),
    within &&
      h("nav", { class: "crumbs" }, all, h("strong", {}, await labelOf(classifier.vocabulary, within))),
    await paged(load, rows, row, "Neither collection has a subject at this level."),
  ];
}
