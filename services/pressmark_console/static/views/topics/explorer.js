// The topic explorer: list, map, terms and books, linked. It makes no call itself, so it also runs in the export.

import { topicMap } from "../../charts/map.js";
import { finishedTrace } from "../../charts/trace.js";
import { fill, h } from "../../core/dom.js";
import { percent } from "../../core/format.js";
import { button, form, textInput } from "../../ui/controls.js";
import { card, meter, swatch } from "../../ui/layout.js";
import { loadInto, notice } from "../../ui/states.js";
import { topicList } from "./list.js";
import { readTopics } from "./model.js";
import { termPanel } from "./terms.js";

/** `source` gives `books(topic)`, `bookLink(book)`, `spread(term)`, `trace()` and perhaps `rename`. */
export function explorer(place, data, source) {
  const { topics, legend } = readTopics(data);
  const { terms, salient } = data.overview;
  const [below, caption] = [h("div", { class: "below" }), h("div", { class: "caption" })];
  let topic = topics.find((each) => String(each.topic) === place.get("topic"));
  let lit, sought;

  const choose = (number) => {
    topic = number === topic?.topic ? undefined : topics[number];
    place.step({ topic: topic?.topic });
    draw();
    loadInto(fill(below), shelf);
  };
  const light = (term) => {
    sought = undefined;
    lit = term?.term === lit?.term ? undefined : term;
    place.set({ term: lit?.term });
    draw();
  };
  async function rename(wanted) {
    const renamed = topic;
    const take = ({ name, sequence }) => {
      for (const each of [renamed, data.overview.topics[renamed.topic]])
        Object.assign(each, { name, sequence });
    };
    try {
      take(await source.rename(renamed, wanted));
    } catch (error) {
      if (!error.current) throw error;
      take(error.current);
      throw new Error(`Someone has just renamed it “${renamed.label}”. Save again to replace that.`);
    }
    draw();
  }
  async function findTerm(text) {
    sought = text;
    const found =
      terms.find(({ term }) => term.toLowerCase() === text.toLowerCase()) ?? (await source.spread(text));
    if (sought !== text) return;
    lit = undefined;
    light(found);
  }

  const map = topicMap(topics, choose);
  const list = topicList(place, topics, choose);
  const panel = termPanel(
    place,
    salient.map((at) => terms[at]),
    {
      onTerm: light,
      onHover: (term) => drawMap(term ?? lit),
      onClose: () => choose(null),
      onRename: source.rename && rename,
    },
  );

  const sharesOf = (term) => term && new Map(term.topics.map((number, at) => [number, term.shares[at]]));

  function drawMap(term) {
    const shares = sharesOf(term);
    const look = (each) => ({
      colour: each.colour,
      label: each.label,
      hint: `${each.topic} · ${each.label} · ${percent(each.share, 1)}\n${each.words.slice(0, 6).join(", ")}`,
      weight: shares ? (shares.get(each.topic) ?? 0) : each.share,
      priority: shares ? shares.get(each.topic) : each.share + Number(Boolean(each.name ?? each.subject)),
    });
    map.show(topics.map(look), topic?.topic ?? null);
  }

  function draw() {
    drawMap(lit);
    list.show(topic, sharesOf(lit));
    panel.show(topic, lit);
    const clear = button("Clear", () => light(undefined), { kind: "small" });
    fill(
      caption,
      lit && h("p", { class: "lit" }, "Circles show where ", h("strong", {}, lit.term), " is used.", clear),
    );
  }

  async function shelf() {
    if (!topic) {
      const note = "Log-likelihood per token, by sweep. A curve that still climbs wants more sweeps.";
      return card({ title: "Training", note }, finishedTrace(await source.trace()));
    }
    const row = (book) => h("li", {}, source.bookLink(book), meter(book.share));
    const books = h("ul", { class: "books" }, (await source.books(topic.topic)).map(row));
    return card(
      {
        title: "Top books",
        note: `The ${books.children.length} with most of this topic, and its share of each.`,
      },
      books,
    );
  }

  const search = form(
    { role: "search" },
    ({ term }) => (term.trim() ? findTerm(term.trim()) : light(undefined)),
    textInput("term", "", { placeholder: "Light up a term", "aria-label": "Light up a term" }),
  );
  draw();
  loadInto(below, shelf);
  if (place.get("term"))
    findTerm(place.get("term")).catch((error) => fill(caption, notice("warn", error.message)));
  const key = h(
    "ul",
    { class: "legend" },
    legend.map((each) => h("li", {}, swatch(each.colour), each.label)),
  );
  const head = {
    title: "Map",
    note: "Neighbours use similar words. Area shows size.",
    tools: search,
    name: "atlas",
  };
  return h(
    "div",
    { class: "explorer" },
    list.element,
    card(head, h("div", { class: "framed" }, map.element, caption), key),
    below,
    panel.element,
  );
}
