// Building a classifier, and telling what came of it.

import { post, v1 } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, counted, percent } from "../core/format.js";
import { list } from "../core/inventory.js";
import { linkTo } from "../core/place.js";
import { plainly } from "../core/wording.js";
import { figures } from "./layout.js";
import { remarks } from "./lists.js";
import { notice } from "./states.js";
import { promotion } from "./versions.js";

/** The next version of a name in use waits until someone has seen how it compares. */
export async function buildClassifier(inputs) {
  const isInUse = (await list("classifiers")).some((each) => each.id === inputs.id);
  return post(v1`/classifiers`, { ...inputs, promote: isInUse ? false : null });
}

export async function buildReport(built, onChange) {
  const learnt = built.labels?.used_books;
  const href = linkTo("classify", { classifier: built.reference });
  return [
    notice(
      "good",
      `${built.reference} is built${learnt ? `, and learnt from ${counted(learnt, "labelled book")}` : ""}.`,
      h("a", { href }, "Classify a book"),
    ),
    remarks(counted(built.warnings.length, "warning"), built.warnings.map(plainly)),
    built.version > 1 && comparison(built),
    await promotion("classifiers", built, onChange),
  ];
}

function comparison({ comparison: compared }) {
  if (!compared) {
    return h(
      "p",
      { class: "muted" },
      "It was not compared with an earlier version, for lack of books or of shared subjects.",
    );
  }
  const { version, books, changed_share: changed, crowding, accuracy, objections } = compared;
  const change = (shares) => `${percent(shares.current)} → ${percent(shares.new)}`;
  const measures = [
    accuracy && [`Right, of ${count(accuracy.books)} held-out books`, change(accuracy)],
    [`Change subject, of ${counted(books, "book")}`, percent(changed)],
    ["Under the three commonest subjects", change(crowding)],
  ];
  return [
    h("h4", {}, `Compared with ${version}`),
    figures("inline", ...measures.filter(Boolean)),
    objections.map((objection) => notice("bad", `It looks worse. ${plainly(objection)}`)),
  ];
}
