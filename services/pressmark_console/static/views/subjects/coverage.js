// Coverage both ways: of the books by the vocabulary, and of the vocabulary by the books.

import { histogram } from "../../charts/bars.js";
import { get, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { count, counted, percent } from "../../core/format.js";
import { linkTo } from "../../core/place.js";
import { button, textInput } from "../../ui/controls.js";
import { card, figures, meter } from "../../ui/layout.js";
import { paged, pagesOf } from "../../ui/lists.js";
import { findReport } from "../../ui/reports.js";
import { loadInto } from "../../ui/states.js";

const PAGE = 50;

/** A card with a list that scrolls and pages. `load` is that of `paged`. */
function listed(head, load, row, none) {
  const region = h("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": head.title });
  const draw = () => loadInto(region, () => paged(load, h("ul", { class: "books" }), row, none));
  return { element: card({ ...head, name: "listed" }, head.search, draw()), draw };
}

/** The same, of a survey's subjects, with a field to search them. */
function subjectList(head, job, query, row, none) {
  const search = textInput(null, "", {
    placeholder: "Find a subject",
    "aria-label": "Find a subject",
    oninput: () => list.draw(),
  });
  const load = (cursor) =>
    get(v1`/reports/${job}/subjects`, { ...query, q: search.value, limit: PAGE, cursor });
  const list = listed({ ...head, search }, load, row, none);
  return list.element;
}

const entry = (name, detail, figure) => h("li", {}, h("div", {}, name, h("small", {}, detail)), figure);

export async function coverageTab(context) {
  const { place, link } = context;
  const { job, prompt, start } = await findReport(context, "survey", context.books);
  if (!job) return prompt;
  const report = await get(v1`/reports/${job}/coverage`);
  const rootRow = (root) =>
    entry(
      h("a", { class: "title", href: place.link({ tab: null, subject: root.id }) }, root.label),
      [
        `Touched by ${counted(root.books, "book")}`,
        root.labelled_books > 0 && `, and coded on ${count(root.labelled_books)}`,
      ],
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
  const all = h("a", { href: place.link({ tab: null, order: "coverage" }) }, "List them all");
  const worst = [
    "With the words that the vocabulary lacks. ",
    report.books > report.worst_books.length && [
      `These are ${count(report.worst_books.length)} of ${count(report.books)}. `,
      all,
    ],
  ];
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
      ["Untouched subjects", count(report.untouched_count), "were given to no book"],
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
        { title: "Worst-covered books", note: worst },
        pagesOf(report.worst_books, 2 * PAGE),
        bookRow,
        "There are no books.",
      ).element,
    ),
    h(
      "div",
      { class: "trio" },
      subjectList(
        { title: "Coverage by subject", note: "The share of each branch's words that the books use." },
        job,
        { depth: 1, order: "coverage" },
        rootRow,
        "No subject matches.",
      ),
      subjectList(
        {
          title: "Subjects that no book touches",
          note: "Neither by Pressmark's answers nor by its own codes.",
        },
        job,
        { untouched: true },
        ({ id, label, path_labels: path }) => entry(label, [...path.slice(0, -1), id].join(" › ")),
        "There is no such subject.",
      ),
      listed(
        {
          title: "Topics that no subject explains",
          note: "With the share that the best subject accounts for.",
        },
        pagesOf(report.unexplained_topics, PAGE),
        topicRow,
        report.model ? "Every topic has a subject." : withoutModel,
      ).element,
    ),
  ];
}
