// Stored books: links to them, and the sheet that a link opens.

import { ApiError, get, post, v1 } from "../core/api.js";
import { h } from "../core/dom.js";
import { titleOf } from "../core/format.js";
import { linkTo } from "../core/place.js";
import { button } from "./controls.js";
import { meter } from "./layout.js";
import { markedBook } from "./marking.js";
import { loadInto } from "./states.js";

export async function storedBook(corpus, id) {
  const [book] = (await get(v1`/corpora/${corpus}/documents`, { id })).items;
  if (!book) throw new ApiError(`The catalogue ${corpus} no longer has the book ${id}.`, 410);
  return book;
}

/**
 * Gives a function from a book to its link, and opens the book that the state `book` names.
 * With a `model`, the sheet also lists similar books. `marks` gives what to mark in the text.
 */
export function bookLinks(place, corpus, { model, classifier, marks = () => [] } = {}) {
  const body = h("div", { class: "stack" });
  const close = button("Close", () => sheet.close(), { kind: "small" });
  const onclick = (event) => event.target === sheet && sheet.close();
  const onclose = () => place.set({ book: null });
  const sheet = h(
    "dialog",
    { class: "sheet", "aria-label": "Book", onclick, onclose },
    h("div", {}, close, body),
  );
  place.signal.addEventListener("abort", () => sheet.remove());

  async function similar(id) {
    const { books } = await post(v1`/embeddings/similar`, { model, id, limit: 6 });
    const row = (book) => h("li", {}, link(book), meter(1 - book.distance));
    return [h("h4", {}, "Books with similar topics"), h("ul", { class: "books" }, books.map(row))];
  }

  function open(id) {
    if (place.signal.aborted) return;
    if (!sheet.isConnected) document.body.append(sheet);
    if (!sheet.open) sheet.showModal();
    body.replaceChildren();
    loadInto(body, async () => [
      markedBook(await storedBook(corpus, id), marks()),
      h(
        "a",
        { class: "button", href: linkTo("classify", { classifier, corpus, id }) },
        "See its subjects and evidence",
      ),
      model && loadInto(h("div"), () => similar(id)),
    ]);
  }

  function link(book) {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      place.set({ book: book.id });
      open(book.id);
    };
    return h("a", { class: "title", href: place.link({ book: book.id }), onclick }, titleOf(book));
  }

  if (place.get("book")) open(place.get("book"));
  return link;
}
