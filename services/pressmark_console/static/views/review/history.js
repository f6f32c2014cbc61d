// A book's verdicts, the latest first. An earlier one can be given again.

import { every, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { when } from "../../core/format.js";
import { schemeName } from "../../ui/codes.js";
import { button } from "../../ui/controls.js";
import { inWords } from "./scheme.js";

const by = (name, time) => `${name ? `by ${name}, ` : "on "}${when(time)}`;

export async function bookHistory(subscription, result, onRestore) {
  const verdicts = await every(v1`/subscriptions/${subscription}/verdicts`, { document: result.document });
  const holding = verdicts.filter(
    (each) => result.state === "confirmed" && !each.withdrawn_at && !each.set_aside,
  );
  const stands = (verdict) => verdict === holding.findLast((each) => each.scheme === verdict.scheme);
  const row = (verdict) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        verdict.scheme && `${schemeName(verdict.scheme)}: `,
        [inWords(verdict.subjects, Boolean(verdict.scheme)), ...(verdict.qualifiers ?? [])].join("; "),
        h("small", {}, `Given ${by(verdict.given_by, verdict.given_at)}`),
        verdict.withdrawn_at && h("small", {}, `Withdrawn ${by(verdict.withdrawn_by, verdict.withdrawn_at)}`),
        verdict.set_aside && h("small", {}, `For another book with this id: ${verdict.title}`),
      ),
      stands(verdict)
        ? h("span", { class: "badge accepted" }, "Stands")
        : !verdict.set_aside && button("Restore", () => onRestore(verdict), { kind: "small" }),
    );
  return (
    verdicts.length > 0 && [
      h("h4", {}, "History"),
      h("ul", { class: "books history" }, verdicts.toReversed().map(row)),
    ]
  );
}
