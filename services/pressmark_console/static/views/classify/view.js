// Classify: a book in, its subjects out. The book is typed, dropped as a file, or named in a catalogue.

import { post, upload, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { counted, percent, titleOf } from "../../core/format.js";
import { chosen, list, newest } from "../../core/inventory.js";
import { storedBook } from "../../ui/books.js";
import { button, dropZone, field, form, picker, select, submitButton, textInput } from "../../ui/controls.js";
import { card, heading, remarks } from "../../ui/layout.js";
import { empty, loadInto } from "../../ui/states.js";
import { answer } from "./answer.js";

const EXAMPLE = {
  title: "The Restless Coast",
  toc: [
    "How waves and tides shape a shore",
    "Cliffs, erosion and landslides",
    "Sediment on the move: dunes, spits and estuaries",
    "Rising sea levels and climate change",
    "Seabirds of the salt marsh",
    "Flood defences and managed retreat",
  ].join("\n"),
  description:
    "A geologist walks the shoreline to show how storms, ocean currents and global warming redraw the map.",
};
const NO_BOOK = {
  title: null,
  toc: null,
  description: null,
  corpus: null,
  id: null,
  file: null,
  subject: null,
};
const HOW_MANY = [
  ["", "What it would assign"],
  ["5", "Up to 5"],
  ["10", "Up to 10"],
];
const LEAST_SHARE = 0.01;
const LONGEST_IN_ADDRESS = 30_000;

/** An address can hold a file's name, but not the file. */
let dropped;

export async function show(place) {
  const classifiers = await list("classifiers");
  const classifier = await chosen("classifiers", classifiers, place.get("classifier"), newest(classifiers));
  if (!classifier) {
    return empty(
      "No classifier yet",
      "Build one from a vocabulary.",
      h("a", { class: "button", href: "#/setup" }, "Set up"),
    );
  }
  if (!place.get("classifier")) place.set({ classifier: classifier.id });
  const path = v1`/classifiers/${classifier.reference}/classify`;
  const asked = () => {
    const [depth, limit] = ["depth", "best"].map((name) => Number(place.get(name)) || null);
    return { depth, limit, threshold: limit && LEAST_SHARE };
  };
  const outcome = h("div", { class: "outcome" });
  let again = () => {};

  function present(load) {
    again = () => loadInto(outcome, load);
    again();
  }

  async function classify(book) {
    const { results } = await post(path, { documents: [book], ...asked() });
    return answer(place, classifier, book, results[0]);
  }

  async function classifyFile(file) {
    const { results, rejected } = await upload(path, { file, with_documents: true, ...asked() });
    const one = h("div");
    const open = (at) => loadInto(one, () => answer(place, classifier, results[at].document, results[at]));
    const summary = ({ document: book, position, subjects: [main] }, at) => [
      at,
      `${position}. ${titleOf(book)} — ${main ? `${main.label}, ${percent(main.confidence)}` : "no subject"}`,
    ];
    const books = select(results.map(summary), 0, { onchange: (event) => open(event.target.value) });
    const unread = rejected.map((each) => `Record ${each.position}: ${each.reason}`);
    return [
      results.length > 1 && field(`${counted(results.length, "book")} in ${file.name}`, books),
      remarks(`${counted(rejected.length, "record")} could not be read`, unread),
      results.length > 0 && open(0),
    ];
  }

  function submit(values) {
    if (!Object.values(values).join("").trim())
      throw new Error("Give a title, some contents or a description.");
    const fits = Object.values(values).join("").length <= LONGEST_IN_ADDRESS;
    place.step({ ...NO_BOOK, ...(fits && values) });
    present(() => classify(bookOf(values)));
  }

  const typed = Object.fromEntries(Object.keys(EXAMPLE).map((name) => [name, place.get(name)]));
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && entry.requestSubmit();
  const entry = form(
    { class: "stack", onkeydown },
    submit,
    field("Title", textInput("title", typed.title)),
    field("Contents, one entry a line", h("textarea", { name: "toc", rows: 9 }, typed.toc)),
    field("Description", h("textarea", { name: "description", rows: 4 }, typed.description)),
    h(
      "div",
      { class: "row" },
      submitButton("Classify"),
      h("small", { class: "muted" }, "Nothing is stored."),
    ),
  );
  const onchange = ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    dropped = file;
    place.step({ ...NO_BOOK, file: file.name });
    present(() => classifyFile(file));
  };
  const zone = dropZone("Or drop a file here", "EPUB, PDF, ONIX, MARC, a spreadsheet or plain text", {
    onchange,
  });

  if (place.get("id")) present(async () => classify(await storedBook(place.get("corpus"), place.get("id"))));
  else if (place.get("file") === dropped?.name) present(() => classifyFile(dropped));
  else if (Object.values(typed).some(Boolean)) present(() => classify(bookOf(typed)));
  else {
    const text =
      "Paste its contents or drop its file. You get its subjects, and the words that speak for each.";
    fill(
      outcome,
      card(
        {},
        empty(
          "What is this book about?",
          text,
          button("Try an example", () => place.go({ ...EXAMPLE, best: 5 })),
        ),
      ),
    );
  }

  const levels = Array.from({ length: classifier.depth }, (_, at) => [String(at + 1), `Level ${at + 1}`]);
  const option = (label, name, choices) => {
    const onchange = (event) => (place.step({ [name]: event.target.value, subject: null }), again());
    return field(label, select(choices, place.get(name), { onchange }));
  };
  const options = [
    option("Depth", "depth", [["", "Most specific"], ...levels]),
    option("Show", "best", HOW_MANY),
  ];
  const which = picker(
    place,
    "Classifier",
    "classifier",
    classifiers.map((each) => each.id),
    ["depth", "subject"],
  );
  // What has been typed and not yet sent must outlive the change of classifier.
  which.addEventListener("change", () => place.set(Object.fromEntries(new FormData(entry))), true);
  return [
    heading("Classify", "Find a book's subjects, and see the reasons.", which, options),
    h("div", { class: "split" }, card({ name: "stack" }, entry, zone), outcome),
  ];
}

function bookOf({ title, toc, description }) {
  return { title, description, toc: toc.split("\n").filter((line) => line.trim()) };
}
