// Help with queries.

import { h } from "../core/dom.js";
import { button } from "./controls.js";
import { notice } from "./states.js";

const PHRASE_OR_OPERATOR = /"[^"]*"|“[^”]*”|(?<=[\s)])(and|or|not)(?=[\s(])/gi;

/** A notice if `query` has an operator in lower case, which is read as a word. `use` gets it in capitals. */
export function operatorHint(query, use) {
  const meant = query.replace(PHRASE_OR_OPERATOR, (match, operator) => operator?.toUpperCase() ?? match);
  return (
    meant !== query &&
    notice(
      "warn",
      h(
        "span",
        {},
        `AND, OR and NOT work only in capitals, so “${query}” asks for books with all its words.`,
      ),
      button(`Search for ${meant}`, () => use(meant), { kind: "small wraps" }),
    )
  );
}
