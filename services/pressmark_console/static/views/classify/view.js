// Classify: books in, their codes out. A book is typed, dropped as a file, or named in a catalogue.

import { upload, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { token } from "../../core/format.js";
import { list } from "../../core/inventory.js";
import { storedBook } from "../../ui/books.js";
import { schemeBoxes, schemesOf, usualSchemes } from "../../ui/codes.js";
import { button, field, form, picker, submitButton, textInput } from "../../ui/controls.js";
import { dropZone } from "../../ui/files.js";
import { card, heading } from "../../ui/layout.js";
import { empty, loadInto, notice } from "../../ui/states.js";
import { pinned } from "../../ui/versions.js";
import { answer } from "./answer.js";
import { fileBooks } from "./books.js";

const EXAMPLE = {
  title: "A Table in Tuscany",
  toc: ["Bread, oil and beans", "Fresh pasta by hand", "Roasts for a feast day", "Cakes of Siena"].join("\n"),
  description:
    "Eighty recipes from the farmhouse kitchens of Tuscany, from ribollita and pici to roast pork with fennel. " +
    "A cookbook of simple Italian home cooking, with notes on olive oil, markets and wine.",
};
const TYPED = Object.keys(EXAMPLE);
const NO_BOOK = Object.fromEntries(
  [...TYPED, "corpus", "id", "held", "of", "book", "subject", "find"].map((name) => [name, null]),
);
const HOW_MANY = [
  ["", "What it would assign"],
  ["5", "Up to 5"],
  ["10", "Up to 10"],
];
const LEAST_SHARE = 0.01;
const LONGEST_IN_ADDRESS = 30_000;

/** What an address cannot hold: `{files}` or `{typed}`, under the state `held`. The state `of` says what it was. */
const held = new Map();

function hold(what, description) {
  const key = token();
  held.set(key, what);
  return { ...NO_BOOK, held: key, of: description };
}

const isBlank = (typed) => !Object.values(typed).join("").trim();

const stateOf = (typed) =>
  Object.values(typed).join("").length <= LONGEST_IN_ADDRESS
    ? { ...NO_BOOK, ...typed }
    : hold({ typed }, "a long text");

export async function show(place) {
  const choice = {
    collection: "classifiers",
    name: "classifier",
    label: "Classifier",
    drops: ["depth", "subject"],
  };
  const {
    version: classifier,
    picker: which,
    older,
  } = await pinned(place, choice, await list("classifiers"));
  if (!classifier) {
    return empty(
      "No classifier yet",
      "Build one from a vocabulary.",
      h("a", { class: "button", href: "#/setup" }, "Set up"),
    );
  }
  const known = place.all("scheme").filter((scheme) => schemesOf(classifier).includes(scheme));
  place.set({ scheme: known.length ? known : usualSchemes(classifier) });
  const source = held.get(place.get("held"));
  const typed = source?.typed ?? Object.fromEntries(TYPED.map((name) => [name, place.get(name)]));
  const outcome = loadInto(h("div", { class: "outcome" }), () =>
    outcomeOf(place, classifier, source?.files, typed),
  );

  const entry = entryForm(typed, (values) => place.go(stateOf(values)));
  const edited = notice("info", "The text has changed. Classify it to replace this answer.");
  const isEdited = () => TYPED.some((name) => entry.elements[name].value !== typed[name]);
  const warnOfEdit = () => (edited.hidden = !isEdited() || Boolean(outcome.querySelector(".empty")));
  entry.addEventListener("input", warnOfEdit);
  warnOfEdit();

  const levels = Array.from({ length: classifier.depth }, (_, at) => [String(at + 1), `Level ${at + 1}`]);
  const tools = h(
    "div",
    { class: "tools" },
    which,
    schemeBoxes(schemesOf(classifier), place.all("scheme"), (scheme) => place.go({ scheme })).element,
    picker(place, "Depth", "depth", [["", "Most specific"], ...levels], ["subject"]),
    picker(place, "Show", "best", HOW_MANY, ["subject"]),
  );
  // A change of options answers for the text in the form, whether or not that has been sent.
  tools.addEventListener(
    "change",
    () => isEdited() && place.set(stateOf(Object.fromEntries(new FormData(entry)))),
    true,
  );
  const zone = dropZone("Or drop files here", "EPUB, PDF, ONIX, MARC, tables or text", {
    multiple: true,
    onChoose: (files) =>
      place.go(hold({ files }, files.length === 1 ? files[0].name : `${files.length} files`)),
  });
  return [
    heading("Classify", "Find a book's codes, and see the reasons.", tools),
    older,
    h(
      "div",
      { class: "split" },
      card({ name: "stack" }, entry, zone.element),
      h("div", { class: "stack" }, edited, outcome),
    ),
  ];
}

async function outcomeOf(place, classifier, files, typed) {
  const [depth, limit] = ["depth", "best"].map((name) => Number(place.get(name)) || null);
  const path = v1`/classifiers/${classifier.reference}/classify-files`;
  const options = { scheme: place.all("scheme"), depth, limit, threshold: limit && LEAST_SHARE };
  if (files) {
    const fields = { ...options, file: files };
    return fileBooks(place, classifier, { path, fields }, await upload(path, fields));
  }
  if (isBlank(typed) && !place.get("id")) return introduction(place);
  const book = place.get("id")
    ? await storedBook(place.get("corpus"), place.get("id"))
    : { ...typed, toc: typed.toc.split("\n").filter((line) => line.trim()) };
  const { results } = await upload(path, { ...options, file: new File([JSON.stringify(book)], "book.json") });
  return answer(place, classifier, options.scheme, results[0]);
}

function introduction(place) {
  if (place.get("held")) {
    const text = `This link was made from ${place.get("of")}, which a link cannot carry. Drop or paste it again.`;
    return card({}, empty("The book is not in this link", text));
  }
  const text = "Paste its blurb or drop its file. You get its codes, and the words that speak for each.";
  return card(
    {},
    empty(
      "What is this book about?",
      text,
      button("Try an example", () => place.go(EXAMPLE)),
    ),
  );
}

function entryForm(typed, onSubmit) {
  const submit = (values) => {
    if (isBlank(values)) throw new Error("Give a title, some contents or a description.");
    onSubmit(values);
  };
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && entry.requestSubmit();
  const entry = form(
    { class: "stack", onkeydown },
    submit,
    field("Title", textInput("title", typed.title, { id: "title" })),
    field(
      "Description",
      h("textarea", { id: "description", name: "description", rows: 7 }, typed.description),
    ),
    field("Contents, one entry a line", h("textarea", { id: "toc", name: "toc", rows: 6 }, typed.toc)),
    h(
      "div",
      { class: "row" },
      submitButton("Classify"),
      h("small", { class: "muted" }, "Nothing is stored."),
    ),
  );
  return entry;
}
