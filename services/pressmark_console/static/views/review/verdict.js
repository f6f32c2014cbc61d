// The subjects on offer for one book: tick those that are right, or look another up.

import { colourAt } from "../../charts/colours.js";
import { fill, h } from "../../core/dom.js";
import { button } from "../../ui/controls.js";
import { card, meter } from "../../ui/layout.js";
import { evidenceMarks } from "../../ui/marking.js";
import { notice } from "../../ui/states.js";
import { subjectFinder } from "./finder.js";

const key = (name) => h("kbd", {}, name);

/** `actions` are `accept`, `reject` and `undo`. `onChange` is called when the marks may have changed. */
export function verdictPanel(subscription, actions, onChange) {
  const [offers, warnings] = [h("div", { class: "offers" }), h("div", { class: "stack tight" })];
  let subjects, ticked; // the ids in `ticked` keep the order of ticking, and the first is the main subject
  let isUntouched;

  function toggle(at) {
    const id = subjects[at]?.id;
    if (!id) return;
    ticked = ticked.includes(id) ? ticked.filter((each) => each !== id) : [...ticked, id];
    isUntouched = false;
    draw();
  }

  /** To look a subject up is to correct the suggestion, unless the ticks are already the reviewer's own. */
  function add(subject) {
    if (!subjects.some((each) => each.id === subject.id)) subjects = [...subjects, subject];
    ticked = [...new Set([...(isUntouched ? [] : ticked), subject.id])];
    isUntouched = false;
    draw();
  }

  function draw() {
    const offer = (subject, at) =>
      h(
        "label",
        { class: "offer" },
        h("input", {
          type: "checkbox",
          "data-key": subject.id,
          checked: ticked.includes(subject.id),
          onchange: () => toggle(at),
        }),
        h(
          "span",
          {},
          h("strong", {}, subject.label),
          h("small", {}, ticked[0] === subject.id && h("b", {}, "Main · "), subject.notation ?? subject.id),
        ),
        subject.confidence !== undefined && meter(subject.confidence, colourAt(at)),
        at < 9 && key(at + 1),
      );
    fill(
      offers,
      subjects.length ? subjects.map(offer) : h("p", { class: "none" }, "No subject was found. Look one up."),
    );
    onChange();
  }

  const finder = subjectFinder(subscription.vocabulary, add);
  const undo = button(["Undo", key("U")], actions.undo);
  const element = card(
    {
      title: "Subjects",
      note: "Your verdict stands, and the next classifier learns from it.",
      name: "verdict stack tight",
    },
    warnings,
    offers,
    finder.element,
    h(
      "div",
      { class: "row wraps" },
      button(["Confirm", key("Enter")], actions.accept, { kind: "primary" }),
      button(["None fits", key("X")], actions.reject),
      undo,
    ),
    h(
      "p",
      { class: "keys" },
      key("J"),
      key("K"),
      " next and previous book ",
      key("1"),
      "–",
      key("9"),
      " tick ",
      key("/"),
      " look up",
    ),
  );

  function show(result, canUndo) {
    subjects = result.subjects;
    const accepted = subjects.filter((subject) => subject.accepted);
    ticked = (accepted.length ? accepted : subjects.slice(0, 1)).map((subject) => subject.id);
    isUntouched = result.state !== "confirmed";
    undo.disabled = !canUndo;
    fill(
      warnings,
      result.state === "confirmed" && notice("good", "Confirmed."),
      result.warnings.map((each) => notice("warn", each.message)),
    );
    finder.clear();
    draw();
  }

  const marks = () => subjects.flatMap((subject, at) => evidenceMarks(subject, colourAt(at)));
  return { element, show, toggle, marks, search: finder.focus, ticked: () => ticked };
}
