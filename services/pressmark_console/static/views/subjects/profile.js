// The profile: a treemap of the collection that zooms into a subject, beside that subject's books.

import { COLOURS, colourAt } from "../../charts/colours.js";
import { treemap } from "../../charts/treemap.js";
import { get, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, counted, percent } from "../../core/format.js";
import { select } from "../../ui/controls.js";
import { card, figures, meter } from "../../ui/layout.js";
import { paged } from "../../ui/lists.js";
import { findReport } from "../../ui/reports.js";
import { loadInto, notice } from "../../ui/states.js";

const SIZES = { books: "Sized by books", share: "Sized by share of the text" };
const ORDERS = { confidence: "Surest first", coverage: "Worst covered first" };
const MOST_SUBJECTS = 20_000;
/** Starts the id of the tile for what belongs to a subject and to none below it. */
const OWN = "\t";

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

const leftOver = (node, size) => node[size] - node.children.reduce((sum, child) => sum + child[size], 0);

/** The tiles under a subject. What its children leave over is a tile too, so that areas stay true. */
function tiles(node, size, levels) {
  const tile = (each, label, value, children) => {
    const figure = size === "books" ? count(value) : percent(value, 1);
    const hint = `${label}: ${size === "books" ? counted(value, "book") : figure}`;
    return { id: each.id, colour: each.colour, label, value, figure, hint, children };
  };
  const children = levels ? node.children.filter((child) => child[size] > 0) : [];
  const rest = node.id && children.length ? leftOver(node, size) : 0;
  return [
    ...children.map((child) => tile(child, child.label, child[size], tiles(child, size, levels - 1))),
    ...(rest > 1e-4 ? [{ ...tile(node, "In general", rest, []), id: OWN + node.id }] : []),
  ];
}

function measures(profile, node, isOwn) {
  if (!node.id) {
    return [
      ["Books", count(profile.books)],
      ["Classified", count(profile.classified)],
      ["Subjects with books", count(profile.subjects.filter((each) => each.books).length)],
    ];
  }
  const size = (name) => (isOwn ? Math.max(0, leftOver(node, name)) : node[name]);
  return [
    ["Books", count(size("books")), "Those whose main subject is here"],
    ["Share", percent(size("share"), 1), "Of the collection's text"],
    ["Terms in use", percent(node.coverage), "The share of this branch's vocabulary that the books use"],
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
  const choose = (id) => (
    place.step({ subject: id.replace(OWN, ""), own: id.startsWith(OWN) ? 1 : null }),
    draw()
  );
  const isOwn = () => Boolean(place.get("own"));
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
    const query = { subject: node.id, below: !isOwn(), order, limit: 30 };
    const load = (cursor) => get(v1`/reports/${job}/books`, { ...query, cursor });
    return paged(load, h("ul", { class: "books" }), row, "No book has its main subject here.");
  }

  function draw() {
    const size = state("size", SIZES);
    const node = nodes.get(place.get("subject")) ?? nodes.get("");
    // A subject with nothing below it is shown among its siblings.
    const frame = node.children.some((child) => child[size] > 0) ? node : (node.parent ?? node);
    map.show(tiles(frame, size, 2), isOwn() ? OWN + node.id : frame === node ? null : node.id);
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
    fill(
      facts,
      h(
        "header",
        {},
        h("h2", {}, node.label, isOwn() && " in general"),
        choice("order", ORDERS, "Order of books"),
      ),
      figures("inline", ...measures(profile, node, isOwn())),
    );
    books.scrollTop = 0;
    loadInto(fill(books), () => listBooks(node));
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
  const cut = `The map has the ${count(profile.subjects.length)} largest of ${count(profile.total)} subjects.`;
  return [
    prompt,
    profile.total > profile.subjects.length && notice("info", cut),
    h("div", { class: "profile" }, card({}, head, map.element), card({}, facts, books)),
  ];
}
