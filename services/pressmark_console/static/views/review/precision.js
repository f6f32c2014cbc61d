// How often a subscription's accepted books are right, by the spot checks that reviewers have made.

import { h } from "../../core/dom.js";
import { count, counted, percent } from "../../core/format.js";

const measured = ({ value, low, high, right, checked }) => [
  h("strong", {}, percent(value)),
  ` right (${count(right)} of ${counted(checked, "spot check")}; likely ${percent(low)} to ${percent(high)}).`,
];

export function precision({ precision: found, accept_precision: held, llm_backlog: unread }) {
  return [
    found.checked
      ? ["Accepted books: ", measured(found)]
      : "Spot checks will show how often accepted books are right.",
    found.llm?.checked > 0 && [" With the second reader: ", measured(found.llm)],
    held && ` It aims at ${percent(held)}.`,
    unread?.books > 0 &&
      ` The second reader has ${counted(unread.books, "book")} to go. ${unread.waiting_for ?? ""}`,
  ];
}
