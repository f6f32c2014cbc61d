// Stored books: links to them, and the sheet that a link opens.

import { ApiError, get, post, v1 } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { titleOf } from "../core/format.js";
import { linkTo } from "../core/place.js";
import { button } from "./controls.js";
import { meter } from "./layout.js";
import { markedBook } from "./marking.js";
import { loadInto } from "./states.js";

const SIMILAR = 6;

export async function storedBook(corpus, id) {
  const [book] = (await get(v1`/corpora/${corpus}/documents`, { id })).items;
  if (!book) throw new ApiError(`The catalogue ${corpus} no longer has the book ${id}.`, 410);
  return book;
}

/**
 * Gives a function from a book to its link, and opens the book that the state `book` names.
 * With a `model`, the sheet also lists similar books. `marks` gives what to mark in a book's text, from its id.
 */
export function bookLinks(place, corpus, { model, classifier, marks = () => [] } = {}) {
  const body = h("div", { class: "stack" });
  const close = button("Close", () => sheet.close(), { kind: "small" });
  const onclick = (event) => event.target === sheet && sheet.close();
  const sheet = h(
    "dialog",
    { class: "sheet", "aria-label": "Book", onclick, onclose },
    h("div", {}, close, body),
  );
  let hasStepped = false;

  /** Opening a book is a step of its own, so Back closes it and nothing else. Closing it takes the step back. */
  function onclose() {
    if (place.get("book") && hasStepped) history.back();
    else place.set({ book: null });
    hasStepped = false;
  }

  /** By its text, since a book that came after the training is not among the model's own. */
  async function similar(book) {
    const found = await post(v1`/embeddings/similar`, { model, document: book, limit: SIMILAR + 1 });
    const others = found.books.filter((each) => each.id !== book.id).slice(0, SIMILAR);
    const row = (each) => h("li", {}, link(each), meter(1 - each.distance));
    return (
      others.length > 0 && [
        h("h4", {}, "Books with similar topics"),
        h("ul", { class: "books" }, others.map(row)),
      ]
    );
  }

  function draw() {
    const id = place.get("book");
    if (place.signal.aborted || !id) return sheet.close();
    if (!sheet.isConnected) document.body.append(sheet);
    if (!sheet.open) sheet.showModal();
    loadInto(fill(body), async () => {
      const book = await storedBook(corpus, id);
      const href = linkTo("classify", { classifier, corpus, id });
      return [
        markedBook(book, marks(id)),
        h("a", { class: "button", href }, "See its subjects and evidence"),
        model && loadInto(h("div"), () => similar(book)),
      ];
    });
  }

  function link(book) {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      hasStepped ||= !sheet.open;
      place[sheet.open ? "set" : "step"]({ book: book.id });
      draw();
    };
    return h("a", { class: "title", href: place.link({ book: book.id }), onclick }, titleOf(book));
  }

  place.signal.addEventListener("abort", () => sheet.remove());
  place.follow("book", draw);
  draw();
  return link;
}
