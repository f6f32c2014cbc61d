// Confirming many books at once, each with the subjects that are proposed for it.

import { patiently } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, counted, titleOf } from "../../core/format.js";
import { code } from "../../ui/codes.js";
import { button } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialogs.js";
import { cell, meter, numberCell, table } from "../../ui/layout.js";
import { remarks } from "../../ui/lists.js";
import { notice } from "../../ui/states.js";
import { inWords } from "./scheme.js";

export function confirmMany({ place, scheme, queue, team, verdicts }, onDone) {
  const [rows, tally, outcome] = [
    h("tbody"),
    h("span", { class: "muted" }),
    h("div", { class: "stack tight" }),
  ];
  /** By book, its result as this list shows it. A verdict goes with that result's sequence. */
  const [listed, ticked] = [new Map(), new Set()];
  const isOffered = (result) =>
    result.state !== "confirmed" && scheme.proposed(result).length > 0 && !team.holderOf(result.document);

  function row(result) {
    const subjects = scheme.proposed(result);
    const onchange = () => (ticked.delete(result) || ticked.add(result), drawTally());
    const box = h("input", { type: "checkbox", checked: ticked.has(result), onchange });
    return h(
      "tr",
      {},
      cell(h("label", { class: "row" }, box, titleOf(result))),
      cell(subjects.map((subject) => h("div", {}, scheme.hasCodes && [code(subject), " "], subject.label))),
      numberCell(meter(subjects[0].confidence)),
    );
  }

  function drawTally() {
    fill(tally, `${count(ticked.size)} of ${count(listed.size)} ticked`);
    confirming.disabled = !ticked.size;
  }

  function draw() {
    for (const result of queue.results.filter(isOffered))
      if (!listed.has(result.document)) listed.set(result.document, result);
    fill(rows, [...listed.values()].map(row));
    more.hidden = !queue.hasMore;
    drawTally();
  }

  async function confirmTicked() {
    const [chosen, step, clashes] = [[...ticked], [], []];
    let [stored, fault] = [0, undefined];
    for (const seen of chosen) {
      if (!dialog.open) break;
      fill(
        outcome,
        h("progress", { "aria-label": "Confirming", value: (stored + clashes.length) / chosen.length }),
      );
      try {
        queue.putOwn(
          await patiently(() => verdicts.give(seen, scheme.verdict(scheme.proposed(seen)), step), [429]),
        );
        stored++;
      } catch (error) {
        if (!error.current) {
          fault = error;
          break;
        }
        queue.put(error.current);
        clashes.push(`${titleOf(seen)} is now: ${inWords(scheme.subjects(error.current), scheme.hasCodes)}`);
      }
      listed.delete(seen.document);
      ticked.delete(seen);
    }
    const summary = `Confirmed ${count(stored)} of ${counted(chosen.length, "book")}.${stored ? " One Undo takes them back." : ""}`;
    const report = [
      notice(stored === chosen.length ? "good" : "warn", summary),
      fault && notice("bad", `The rest were not stored. ${fault.message}`),
      remarks(`${counted(clashes.length, "book")} had changed meanwhile, and stayed so`, clashes),
    ];
    fill(outcome, report);
    draw();
    await onDone(!dialog.open && report);
  }

  const confirming = button("Confirm the ticked books", confirmTicked, { kind: "primary" });
  const more = button("Show more", () => queue.readMore().then(draw), { kind: "quiet" });
  const tickAll = button("Tick all shown", () => (listed.forEach((result) => ticked.add(result)), draw()));
  const dialog = openDialog(
    place,
    { title: "Confirm many books", kind: "broad" },
    h(
      "p",
      { class: "muted" },
      "The books of the list that have a subject, and that nobody else has open. Filter the list to narrow them.",
    ),
    h("div", { class: "row wraps" }, tickAll, confirming, tally),
    outcome,
    table(["Book", "Subjects", "#Chance"], rows),
    more,
  );
  draw();
}
