// A book's text, with the terms that speak for its subjects marked.

import { h } from "../core/dom.js";
import { count } from "../core/format.js";

const LONGEST_TEXT = 20_000;
const MOST_ENTRIES = 1000;

const plain = (term) => term.toLowerCase().replace(/\s+/g, " ");

/** `marks` are `{term, colour, label}`. Where two have the same term, the first one counts. */
function marker(marks) {
  if (!marks.length) return (text) => text;
  const byTerm = new Map(marks.toReversed().map((mark) => [plain(mark.term), mark]));
  const patterns = marks
    .map((mark) => mark.term)
    .sort((a, b) => b.length - a.length)
    .map((term) => term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+"));
  const terms = new RegExp(`(?<![\\p{L}\\p{N}])(${patterns.join("|")})(?![\\p{L}\\p{N}])`, "giu");
  return (text) =>
    text.split(terms).map((piece, place) => {
      const mark = place % 2 === 1 && byTerm.get(plain(piece));
      return mark ? h("mark", { title: mark.label, style: { "--colour": mark.colour } }, piece) : piece;
    });
}

export function evidenceMarks(subject, colour) {
  return (subject.evidence?.terms ?? []).map(({ term }) => ({ term, colour, label: subject.label }));
}

export function markedBook(book, marks = []) {
  const mark = marker(marks);
  const part = (name, content) => [h("h4", {}, name), content];
  const cut = (shown, all, what) =>
    h("small", { class: "muted" }, ` … The first ${count(shown)} of ${count(all)} ${what}.`);
  const passage = (text) =>
    h(
      "p",
      {},
      mark(text.slice(0, LONGEST_TEXT)),
      text.length > LONGEST_TEXT && cut(LONGEST_TEXT, text.length, "characters"),
    );
  const entries = (book.toc ?? []).slice(0, MOST_ENTRIES).map((entry) => h("li", {}, mark(entry)));
  const facts = [book.series, book.isbn && `ISBN ${book.isbn}`].filter(Boolean).join(" · ");
  return h(
    "article",
    { class: "book", dir: "auto" },
    book.title && h("h3", {}, mark(book.title)),
    book.subtitle && h("p", { class: "subtitle" }, mark(book.subtitle)),
    facts && h("p", { class: "facts" }, mark(facts)),
    book.description && part("Description", passage(book.description)),
    entries.length > 0 &&
      part(
        "Contents",
        h(
          "ul",
          {},
          entries,
          book.toc.length > MOST_ENTRIES && h("li", {}, cut(MOST_ENTRIES, book.toc.length, "entries")),
        ),
      ),
    book.keywords?.length > 0 && part("Keywords", passage(book.keywords.join("; "))),
    book.text && part("Text", passage(book.text)),
  );
}
