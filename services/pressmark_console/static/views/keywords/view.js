// Keywords: start from a query, and find the words for the books that it misses.

import { get, post, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, when } from "../../core/format.js";
import { chosen, ids, largest, list } from "../../core/inventory.js";
import { field, form, picker, select, submitButton, textInput } from "../../ui/controls.js";
import { watch } from "../../ui/jobs.js";
import { card, heading } from "../../ui/layout.js";
import { paged } from "../../ui/lists.js";
import { operatorHint } from "../../ui/query.js";
import { empty, notice } from "../../ui/states.js";

const METRICS = [
  ["likelihood", "Likelihood"],
  ["chi_square", "Chi-square"],
  ["f_score", "F-score"],
  ["log_odds", "Log odds"],
  ["frequency", "Frequency"],
];
const PAGE = 50;

export async function show(place) {
  // This loads while the data does.
  const parts = import("./round.js");
  const corpora = await list("corpora");
  const corpus = await chosen("corpora", corpora, place.get("corpus"), largest(corpora));
  if (!corpus) {
    const text = "Import a catalogue, and Pressmark finds the words for any theme in it.";
    return empty("No books yet", text, h("a", { class: "button primary", href: "#/setup" }, "Set up"));
  }
  place.set({ corpus: corpus.id });
  const path = v1`/corpora/${corpus.id}/keyword-searches`;
  const id = place.get("round");
  const [{ roundView }, rounds, round] = await Promise.all([
    parts,
    history(place, path),
    // A round has the id of its job, and exists once that has succeeded.
    id ? get(v1`/corpora/${corpus.id}/keyword-searches/${id}`).catch(unlessMissing) : null,
  ]);

  const search = form(
    { class: "search" },
    async (values) => place.go({ round: (await post(path, values)).id }),
    field(
      "Books that are on your theme",
      textInput("reference", round?.reference, {
        required: true,
        placeholder: 'volcano OR "plate tectonics"',
      }),
    ),
    field("Look for more among", textInput("search", round?.search, { placeholder: "All the other books" })),
    field("Rank by", select(METRICS, round?.options?.metric, { name: "metric" })),
    submitButton("Find keywords"),
  );
  const searchAgain = (name, meant) => ((search.elements[name].value = meant), search.requestSubmit());
  const corpusPicker = picker(place, "Catalogue", "corpus", ids(corpora), ["round"]);
  return [
    heading("Keywords", "Find the words you did not think of, and the books that use them.", corpusPicker),
    card({}, search),
    round &&
      ["reference", "search"].map((name) =>
        operatorHint(round[name] ?? "", (meant) => searchAgain(name, meant)),
      ),
    h(
      "div",
      { class: rounds && "with-rounds" },
      rounds,
      round ? roundView(place, round) : id ? running(place, id) : introduction(),
    ),
  ];
}

function unlessMissing(error) {
  if (error.status !== 404) throw error;
}

function introduction() {
  const text =
    "Give a query for books that are surely on your theme: words, “phrases”, AND, OR, NOT, brackets and title:word. " +
    "Pressmark finds the other books that resemble them, and the words that mark those out.";
  return card({}, empty("Start with what you know", text));
}

function running(place, id) {
  const { progress, result } = watch(id, "Finding keywords", place.signal);
  const shown = card({}, progress);
  result
    .then((made) => get(v1`/corpora/${place.get("corpus")}/keyword-searches/${made.id}`))
    .then(place.reload, (error) => fill(shown, notice("bad", error.message)));
  return shown;
}

/** The card of saved rounds, or nothing if there is none. */
async function history(place, path) {
  const kind = (round) => (round.since !== null ? "Rerun" : round.parent ? "Next round" : "Search");
  const row = (round) =>
    h(
      "a",
      {
        id: round.id,
        href: place.link({ round: round.id, book: null }),
        title: round.reference,
        "aria-current": round.id === place.get("round") && "true",
      },
      h("strong", {}, round.reference),
      h("small", {}, `${kind(round)} · ${count(round.reference_size)} books · ${when(round.created_at)}`),
    );
  const rows = h("nav", { class: "rows", "aria-label": "Saved rounds" });
  const list = await paged((cursor) => get(path, { limit: PAGE, cursor }), rows, row);
  return rows.firstChild && card({ title: "Saved rounds", name: "index" }, list);
}
