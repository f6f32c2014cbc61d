// Coverage both ways: of the books by the vocabulary, and of the vocabulary by the books.

import { histogram } from "../../charts/bars.js";
import { get, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { count, counted, percent } from "../../core/format.js";
import { linkTo } from "../../core/place.js";
import { button } from "../../ui/controls.js";
import { card, figures, meter } from "../../ui/layout.js";
import { findReport } from "./reports.js";

const MOST_ROOTS = 200;

function listed(head, items, row, none) {
  const rows = h("ul", { class: "books scrolls", tabindex: 0, "aria-label": head.title }, items.map(row));
  return card(head, items.length ? rows : h("p", { class: "none" }, none));
}

const entry = (name, detail, figure) => h("li", {}, h("div", {}, name, h("small", {}, detail)), figure);

export async function coverageTab(context) {
  const { place, link } = context;
  const { job, prompt, start } = await findReport(context, "survey", context.books);
  if (!job) return prompt;
  const [report, roots] = await Promise.all([
    get(v1`/reports/${job}/coverage`),
    get(v1`/reports/${job}/subjects`, { depth: 1, limit: MOST_ROOTS }),
  ]);
  const rootRow = (root) =>
    entry(
      h("a", { class: "title", href: place.link({ tab: null, subject: root.id }) }, root.label),
      `${counted(root.books, "book")} touch it`,
      meter(root.coverage),
    );
  const bookRow = (book) =>
    entry(
      link(book),
      book.unknown_terms.length > 0 && `Unknown: ${book.unknown_terms.join(", ")}`,
      meter(book.coverage),
    );
  const topicRow = ({ topic, terms, size, explained }) => {
    const href = linkTo("topics", { model: report.model, classifier: place.get("classifier"), topic });
    const detail = `Topic ${topic} · ${percent(size, 1)} of the text`;
    return entry(h("a", { class: "title", href }, terms.slice(0, 6).join(", ")), detail, meter(explained));
  };
  const withoutModel = context.modelOf(report.corpus)
    ? button("Survey again, with the topic model", start)
    : h("a", { href: "#/setup" }, "Train a topic model on this catalogue first");
  return [
    prompt,
    figures(
      "tiles",
      [
        "Text covered",
        percent(report.corpus_coverage, 1),
        `of the books' words are known to ${report.vocabulary}`,
      ],
      ["Vocabulary in use", percent(report.vocabulary_coverage, 1), "of its words occur in the books"],
      ["Untouched subjects", count(report.untouched_count), "have no book"],
      ["Books without evidence", count(report.no_evidence), `of ${count(report.books)}`],
    ),
    h(
      "div",
      { class: "pair even" },
      card(
        { title: "Books by coverage", note: "The per cent of a book's words that the vocabulary knows." },
        histogram(report.books_by_coverage),
      ),
      listed(
        { title: "Worst-covered books", note: "With the words that the vocabulary lacks." },
        report.worst_books,
        bookRow,
        "There are no books.",
      ),
    ),
    h(
      "div",
      { class: "trio" },
      listed(
        { title: "Coverage by subject", note: "The share of each branch's words that the books use." },
        roots.items.toSorted((a, b) => b.coverage - a.coverage),
        rootRow,
      ),
      listed(
        { title: "Subjects that no book touches", note: "The tops of the untouched branches." },
        report.untouched_subjects,
        (subject) => entry(subject.label, subject.id),
        "Every subject has a book.",
      ),
      listed(
        {
          title: "Topics that no subject explains",
          note: "With the share that the best subject accounts for.",
        },
        report.unexplained_topics,
        topicRow,
        report.model ? "Every topic has a subject." : withoutModel,
      ),
    ),
  ];
}
