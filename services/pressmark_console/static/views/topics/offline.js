// What the exported file runs: the explorer, on the data inside the file.

import { fill, h } from "../../core/dom.js";
import { titleOf } from "../../core/format.js";
import { Place } from "../../core/place.js";
import { heading } from "../../ui/layout.js";
import { explorer } from "./explorer.js";

const data = JSON.parse(document.getElementById("data").textContent);
const source = {
  books: async (topic) => data.books[topic],
  trace: async () => data.trace,
  bookLink: (book) => h("span", { class: "title" }, titleOf(book)),
  spread(term) {
    throw new Error(`“${term}” is not among the topics' top terms, which are all that this file holds.`);
  },
};
let place;

function show() {
  place?.leave();
  place = new Place(["topics"], show);
  const head = heading(`Topics of ${data.overview.model}`, `${data.summary} Exported from Pressmark.`);
  fill(
    document.querySelector("main"),
    h("div", { class: "view topics" }, head, explorer(place, data, source)),
  );
}

document.title = `Topics of ${data.overview.model}`;
addEventListener("hashchange", show);
show();
