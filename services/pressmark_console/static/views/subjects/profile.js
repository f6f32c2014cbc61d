// The profile: a treemap of the collection that zooms into a subject, beside that subject's books.

import { COLOURS, colourAt } from "../../charts/colours.js";
import { treemap } from "../../charts/treemap.js";
import { get, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, counted, percent } from "../../core/format.js";
import { paged, select } from "../../ui/controls.js";
import { card, figures, meter } from "../../ui/layout.js";
import { loadInto } from "../../ui/states.js";
import { findReport } from "./reports.js";

const SIZES = { books: "Sized by books", share: "Sized by share of the text" };
const ORDERS = { confidence: "Surest first", coverage: "Worst covered first" };
const MOST_SUBJECTS = 20_000;

/** The profile's subjects by id, each with its `parent`, `children` and colour. The collection's id is "". */
function linked(profile) {
  const top = { id: "", label: "All subjects", books: profile.classified, children: [] };
  const nodes = new Map([["", top], ...profile.subjects.map((each) => [each.id, { ...each, children: [] }])]);
  const byDepth = [...nodes.values()].slice(1).sort((a, b) => a.depth - b.depth || b.books - a.books);
  for (const node of byDepth) {
    node.parent = nodes.get(node.path.at(-2) ?? "");
    node.colour = node.parent?.colour ?? colourAt(top.children.length % COLOURS);
    node.parent?.children.push(node);
  }
  return nodes;
}

/** The tiles under a subject. What its children leave over is a tile too, so that areas stay true. */
function tiles(node, size, levels) {
  const tile = (each, label, value, children) => {
    const figure = size === "books" ? count(value) : percent(value, 1);
    const hint = `${label}: ${size === "books" ? counted(value, "book") : figure}`;
    return { id: each.id, colour: each.colour, label, value, figure, hint, children };
  };
  const children = levels ? node.children.filter((child) => child[size] > 0) : [];
  const rest =
    node.id && children.length ? node[size] - children.reduce((sum, child) => sum + child[size], 0) : 0;
  return [
    ...children.map((child) => tile(child, child.label, child[size], tiles(child, size, levels - 1))),
    ...(rest > 1e-4 ? [tile(node, "In general", rest, [])] : []),
  ];
}

export async function profileTab(context) {
  const { place, link } = context;
  const { job, prompt } = await findReport(context, "survey", context.books);
  if (!job) return prompt;
  const profile = await get(v1`/reports/${job}/profile`, { limit: MOST_SUBJECTS });
  const nodes = linked(profile);
  const [crumbs, facts, books] = [
    h("nav", { class: "crumbs", "aria-label": "Path" }),
    h("div"),
    h("div", { class: "scrolls" }),
  ];
  const state = (name, choices) => place.oneOf(name, Object.keys(choices));
  const choose = (id) => (place.step({ subject: id }), draw());
  const map = treemap(choose);

  async function listBooks(node) {
    const order = state("order", ORDERS);
    const row = (book) => {
      const [main] = book.subjects;
      const figure = order === "coverage" ? book.coverage : (main?.confidence ?? 0);
      return h(
        "li",
        {},
        h(
          "div",
          {},
          link(book),
          h("small", {}, book.subjects.map((each) => each.label).join(" · ") || "No evidence"),
        ),
        meter(figure, node.colour),
      );
    };
    const load = (cursor) => get(v1`/reports/${job}/books`, { subject: node.id, order, limit: 30, cursor });
    return paged(load, h("ul", { class: "books" }), row, "No book has its main subject here.");
  }

  function draw() {
    const size = state("size", SIZES);
    const node = nodes.get(place.get("subject")) ?? nodes.get("");
    // A subject with nothing below it is shown among its siblings.
    const frame = node.children.some((child) => child[size] > 0) ? node : (node.parent ?? node);
    map.show(tiles(frame, size, 2), frame === node ? null : node.id);
    const crumb = (id) =>
      h(
        "button",
        {
          type: "button",
          "data-key": `/${id}`,
          "aria-current": id === node.id && "true",
          onclick: () => choose(id),
        },
        nodes.get(id)?.label ?? id,
      );
    fill(crumbs, ["", ...(node.path ?? [])].map(crumb));
    const measures = node.id
      ? [
          ["Books", count(node.books), "Those whose main subject is in this branch"],
          ["Share", percent(node.share, 1), "Of the collection's text"],
          [
            "Terms in use",
            percent(node.coverage),
            "The share of this branch's vocabulary that the books use",
          ],
        ]
      : [
          ["Books", count(profile.books)],
          ["Classified", count(profile.classified)],
          ["Subjects with books", count(profile.subjects.filter((each) => each.books).length)],
        ];
    fill(
      facts,
      h("header", {}, h("h2", {}, node.label), choice("order", ORDERS, "Order of books")),
      figures("inline", ...measures),
    );
    books.scrollTop = 0;
    loadInto(books, () => listBooks(node));
  }

  function choice(name, choices, label) {
    const onchange = (event) => (place.set({ [name]: event.target.value }), draw());
    return select(Object.entries(choices), state(name, choices), {
      "aria-label": label,
      "data-key": name,
      onchange,
    });
  }

  draw();
  const head = h("header", {}, crumbs, choice("size", SIZES, "Size of tiles"));
  return [prompt, h("div", { class: "profile" }, card({}, head, map.element), card({}, facts, books))];
}
