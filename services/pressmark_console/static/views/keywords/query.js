// The query that the picks make, with its count and sample as they change. Picks are saved with the round.

import { get, post, send, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { linkTo } from "../../core/place.js";
import { button, select } from "../../ui/controls.js";
import { downloadResult } from "../../ui/jobs.js";
import { card } from "../../ui/layout.js";
import { paged } from "../../ui/lists.js";
import { loadInto, notice } from "../../ui/states.js";

const SAMPLE = 6;
const FORMATS = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["jsonl", "JSON Lines"],
];

/** The picks after a change, which puts a `term` on a `side` or, without one, takes it away. */
function changed(picks, { side, term }) {
  const of = (name) => [
    ...(picks?.[name] ?? []).filter((each) => each !== term),
    ...(name === side ? [term] : []),
  ];
  return { include: of("include"), exclude: of("exclude") };
}

export function queryBuilder(place, round, path, link, onChange) {
  const [chips, remark, outcome] = ["chips", "stack", "stack tight"].map((name) => h("div", { class: name }));
  const format = select(FORMATS, "xlsx", { "aria-label": "Format" });
  let { picks: saved, sequence } = round;
  let [unsaved, saving] = [[], Promise.resolve()];
  const picks = () => unsaved.reduce(changed, changed(saved, {}));

  function toggle(side, term) {
    const change = { term, side: picks()[side].includes(term) ? null : side };
    unsaved.push(change);
    fill(remark);
    // One call after another, so that the last click is what stays saved.
    saving = saving
      .then(() => save(change))
      .catch((error) =>
        fill(remark, notice("bad", `Your change to “${term}” was not saved. ${error.message}`)),
      )
      .then(() => (unsaved.shift(), drawPicks()));
    drawPicks();
    loadInto(outcome, found);
  }

  /** If someone else has picked meanwhile, the change is made to their picks. */
  async function save(change) {
    const wanted = changed(saved, change);
    const isEmpty = !wanted.include.length && !wanted.exclude.length;
    try {
      const answer = await (isEmpty
        ? send("DELETE", `${path}/picks?sequence=${sequence}`)
        : send("PUT", `${path}/picks`, { ...wanted, sequence }));
      [saved, sequence] = [isEmpty ? null : answer, answer.sequence];
    } catch (error) {
      if (!error.current) throw error;
      ({ picks: saved, sequence } = error.current);
      fill(
        remark,
        notice("info", "Someone else has picked terms in this round. Theirs are kept, with yours."),
      );
      await save(change);
    }
  }

  const exporting = (label, queryOf, title) =>
    button(
      label,
      async () => {
        await saving;
        const job = await post(v1`/corpora/${round.corpus}/exports`, { q: queryOf(), format: format.value });
        await downloadResult(job, `${round.corpus}-books`);
      },
      { title },
    );

  async function found() {
    await saving;
    const theme = exporting(
      "Export the whole theme",
      () => saved?.next_reference ?? round.reference,
      "The books that you started from, with those that your picks find",
    );
    if (!saved)
      return [
        h("p", { class: "none" }, "Pick a term, and its books appear here."),
        h("div", { class: "row wraps" }, format, theme),
      ];
    const { query } = saved;
    const total = h("p", { class: "total", role: "status" });
    const load = async (cursor) => {
      const page = await get(v1`/corpora/${round.corpus}/documents`, {
        q: query,
        limit: cursor ? 5 * SAMPLE : SAMPLE,
        cursor,
      });
      fill(total, h("strong", {}, count(page.total)), page.total === 1 ? " book" : " books");
      return page;
    };
    const books = await paged(
      load,
      h("ul", { class: "books" }),
      (book) => h("li", {}, link(book)),
      "No book is left.",
    );
    const next = async () => (await saving, place.go({ round: (await post(`${path}/next`)).id }));
    return [
      total,
      h("code", { class: "block" }, query),
      h("div", { class: "scrolls" }, books),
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
      h(
        "div",
        { class: "row wraps" },
        format,
        exporting("Export these books", () => saved.query),
        theme,
      ),
    ];
  }

  function drawPicks() {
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
      Object.entries(picks()).map(([side, terms]) => terms.map(removable(side))),
    );
    onChange(picks());
  }

  loadInto(outcome, found);
  const note = "Books with any included term, and no excluded one.";
  const element = card({ title: "Your query", note, name: "query stack tight" }, chips, remark, outcome);
  return { picks, toggle, drawPicks, element };
}
