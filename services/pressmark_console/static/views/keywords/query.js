// The query that the picks make, with its count and sample as they change. Picks are saved with the round.

import { get, post, send, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { linkTo } from "../../core/place.js";
import { button, select } from "../../ui/controls.js";
import { downloadResult } from "../../ui/jobs.js";
import { card } from "../../ui/layout.js";
import { loadInto, toast } from "../../ui/states.js";

const SAMPLE = 6;
const FORMATS = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["jsonl", "JSON Lines"],
];

export function queryBuilder(place, round, path, link, onChange) {
  const picks = { include: round.picks?.include ?? [], exclude: round.picks?.exclude ?? [] };
  const [chips, outcome] = [h("div", { class: "chips" }), h("div", { class: "stack tight" })];
  const format = select(FORMATS, "xlsx", { "aria-label": "Format" });
  let saved = Promise.resolve(round.picks);
  let sequence = round.sequence;

  function toggle(side, term) {
    const wasPicked = picks[side].includes(term);
    for (const each of Object.keys(picks)) picks[each] = picks[each].filter((other) => other !== term);
    if (!wasPicked) picks[side].push(term);
    onChange();
    draw(save);
  }

  /** One call after another, so that the last click is what stays saved. */
  function save() {
    const call = async () => {
      const isEmpty = !picks.include.length && !picks.exclude.length;
      const sent = isEmpty
        ? send("DELETE", `${path}/picks?sequence=${sequence}`)
        : send("PUT", `${path}/picks`, { ...picks, sequence });
      const answer = await sent.catch((error) => {
        if (error.current) (toast(error), place.reload());
        throw error;
      });
      sequence = answer.sequence;
      return isEmpty ? null : answer;
    };
    return (saved = saved.then(call, call));
  }

  async function found(query) {
    const { items, total } = await get(v1`/corpora/${round.corpus}/documents`, { q: query, limit: SAMPLE });
    const next = async () => (await saved, place.go({ round: (await post(`${path}/next`)).id }));
    const exportBooks = async () => {
      const job = await post(v1`/corpora/${round.corpus}/exports`, {
        q: (await saved).query,
        format: format.value,
      });
      await downloadResult(job, `${round.corpus}-books`);
    };
    return [
      h(
        "p",
        { class: "total", role: "status" },
        h("strong", {}, count(total)),
        total === 1 ? " book" : " books",
      ),
      h("code", { class: "block" }, query),
      h(
        "ul",
        { class: "books" },
        items.map((book) => h("li", {}, link(book))),
      ),
      h(
        "div",
        { class: "row wraps" },
        button("Next round", next, {
          kind: "primary",
          title: "Add these books to the theme, and search again",
        }),
        h(
          "a",
          { class: "button", href: linkTo("subjects", { corpus: round.corpus, q: query }) },
          "Their subjects",
        ),
      ),
      h("div", { class: "row" }, format, button("Export books", exportBooks)),
    ];
  }

  function draw(current) {
    const removable = (side) => (term) =>
      h(
        "button",
        {
          type: "button",
          class: `chip ${side} picked`,
          "aria-label": `Remove ${term}`,
          onclick: () => toggle(side, term),
        },
        side === "exclude" && h("small", {}, "not"),
        term,
        h("small", {}, "×"),
      );
    fill(
      chips,
      Object.entries(picks).map(([side, terms]) => terms.map(removable(side))),
    );
    loadInto(outcome, async () => {
      const now = await current();
      return now
        ? found(now.query)
        : h("p", { class: "none" }, "Pick a term to include, and its books appear here.");
    });
  }

  draw(() => saved);
  const note = "Books with any included term, and no excluded one.";
  return {
    picks,
    toggle,
    element: card({ title: "Your query", note, name: "query stack tight" }, chips, outcome),
  };
}
