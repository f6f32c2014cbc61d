// One round: its sets, its drift, and the keyword lists to pick from.

import { bar } from "../../charts/bars.js";
import { post, send, v1 } from "../../core/api.js";
import { h, withArrows } from "../../core/dom.js";
import { count, counted, listed, percent } from "../../core/format.js";
import { bookLinks } from "../../ui/books.js";
import { button } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { card, chip, figures } from "../../ui/layout.js";
import { notice } from "../../ui/states.js";
import { queryBuilder } from "./query.js";

const OWN_KEYWORDS = 16;

export function roundView(place, round) {
  const path = v1`/corpora/${round.corpus}/keyword-searches/${round.id}`;
  const marks = () => builder.picks().include.map((term) => ({ term }));
  const link = bookLinks(place, round.corpus, { marks });
  const builder = queryBuilder(place, round, path, link, paint);
  const pickers = [];

  function paint(picks) {
    for (const [element, side, term] of pickers) element.ariaPressed = String(picks[side].includes(term));
  }

  function pickButton(side, keyword, kind, ...content) {
    const examples = keyword.examples.map((id) => `· ${round.titles[id] ?? id}`);
    const title = [`${keyword.term}: in ${counted(keyword.documents, "book")}`, ...examples].join("\n");
    const element = h(
      "button",
      { type: "button", class: `${kind} ${side}`, title, onclick: () => builder.toggle(side, keyword.term) },
      content,
    );
    pickers.push([element, side, keyword.term]);
    return element;
  }

  const chips = (keywords) =>
    withArrows(
      h(
        "div",
        { class: "chips" },
        keywords.map((each) => pickButton("include", each, "chip", each.term)),
      ),
    );

  /** `set` is `target` or `nontarget`. The bar is the part of the term's books in the search that are in it. */
  function keywordList(head, set, side) {
    const keywords = round[`${set}_keywords`];
    const row = (keyword) => {
      const share = keyword[set] / (keyword.target + keyword.nontarget);
      const parts = [
        { share: 1, kind: "whole" },
        { share, kind: "part" },
      ];
      return pickButton(
        side,
        keyword,
        "keyword",
        h("span", {}, keyword.term),
        h("small", {}, count(keyword[set])),
        bar(parts),
        h("small", {}, percent(share)),
      );
    };
    const columns = h(
      "div",
      { class: "columns" },
      h("span", {}, "Term"),
      h("span", {}, "Books"),
      h("span", { title: "The part of the term's books that are on this side" }, "Purity"),
    );
    const rows = withArrows(
      h("div", { class: "scrolls", role: "group", "aria-label": head.title }, keywords.map(row)),
    );
    return card(
      {
        ...head,
        note: [
          head.note,
          keywords.length === round.options.limit && ` These are the best ${count(keywords.length)}.`,
        ],
        name: "list",
      },
      keywords.length ? [columns, rows] : h("p", { class: "none" }, "No term stands out."),
    );
  }

  function drift({ entered, left, new_references: added, new_targets: alike }) {
    const part = (title, keywords, shown) =>
      h("div", {}, h("h4", {}, title), keywords.length ? shown : h("p", { class: "muted" }, "None."));
    return card(
      {
        title: "Drift",
        note: `Since the round before: ${listed([added >= 0 && `${counted(added, "new book")} on the theme`, `${count(alike)} that look alike`])}.`,
      },
      h(
        "div",
        { class: "pair" },
        part("Drifted in", entered, chips(entered)),
        part(
          "Drifted out",
          left,
          h(
            "div",
            { class: "chips" },
            left.map((each) => chip(each.term)),
          ),
        ),
      ),
    );
  }

  const rerun = async () => place.go({ round: (await post(`${path}/reruns`)).id });
  const remove = async () => {
    const question = {
      title: "Delete this round?",
      text: "Its picks go with it, for good.",
      action: "Delete the round",
    };
    if (!(await ask(place, question))) return;
    await send("DELETE", path);
    place.go({ round: null });
  };
  const sets = figures(
    "inline",
    ["On the theme", count(round.reference_size), "The reference set: what your query finds"],
    ["Searched", count(round.search_size), "The search set"],
    [
      "Look alike",
      count(round.target_size),
      "The target set: those that the classifiers take for reference books",
    ],
  );
  const earlier =
    round.parent &&
    h("a", { class: "button small", href: place.link({ round: round.parent }) }, "Round before");
  const summary = card(
    { name: "stack tight" },
    h(
      "div",
      { class: "row apart" },
      sets,
      h("div", { class: "row" }, earlier, button("Delete", remove, { kind: "small" })),
    ),
    round.reference_keywords.length > 0 && [
      h(
        "h4",
        {},
        `The ${Math.min(OWN_KEYWORDS, round.reference_keywords.length)} commonest words on the theme`,
      ),
      chips(round.reference_keywords.slice(0, OWN_KEYWORDS)),
    ],
  );
  const shown = h(
    "div",
    { class: "stack" },
    round.stale &&
      notice(
        "warn",
        "The catalogue has changed since this round.",
        button("Run on the new books", rerun, { kind: "small" }),
      ),
    round.explanation && notice("warn", round.explanation),
    summary,
    round.drift && drift(round.drift),
    round.reference_size > 0 &&
      h(
        "div",
        { class: "picking" },
        keywordList({ title: "Likely on the theme", note: "Pick terms to include." }, "target", "include"),
        keywordList({ title: "Likely not", note: "Pick terms to exclude." }, "nontarget", "exclude"),
        builder.element,
      ),
  );
  builder.drawPicks();
  return shown;
}
