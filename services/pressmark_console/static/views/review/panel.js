// The subjects on offer for one book: tick those that are right, or look another up.

import { colourAt } from "../../charts/colours.js";
import { fill, h } from "../../core/dom.js";
import { when } from "../../core/format.js";
import { plainly } from "../../core/wording.js";
import { codeOf } from "../../ui/codes.js";
import { button } from "../../ui/controls.js";
import { subjectFinder } from "../../ui/finder.js";
import { card, meter } from "../../ui/layout.js";
import { evidenceMarks } from "../../ui/marking.js";
import { notice } from "../../ui/states.js";
import { proposed } from "./scheme.js";

const key = (name) => h("kbd", {}, name);

/** `actions` are the desk's commands. `onChange` is called when the marks may have changed. */
export function verdictPanel(scheme, actions, onChange) {
  const [offers, standing, buttons] = ["offers", "stack tight", "row wraps"].map((name) =>
    h("div", { class: name }),
  );
  /** By book: the `subjects` on offer, and those `ticked` in the order of ticking. The first is the main one. */
  const drafts = new Map();
  let draft;

  function draftOf(result) {
    const kept = drafts.get(result.document);
    if (kept?.isEdited) return kept;
    const given = scheme.subjects(result);
    const isConfirmed = result.state === "confirmed";
    const more = scheme.suggested(result).filter((subject) => !given.some((each) => each.id === subject.id));
    // A confirmed subject has no chance to show.
    const subjects = [
      ...given.map((each) => (isConfirmed ? { ...each, confidence: undefined } : each)),
      ...more,
    ];
    const ticked = proposed(scheme, result).map((subject) => subject.id);
    drafts.set(result.document, { subjects, ticked, isConfirmed, isEdited: false });
    return drafts.get(result.document);
  }

  function tick(ticked) {
    Object.assign(draft, { ticked, isEdited: true });
    draw();
  }

  function toggle(at) {
    const id = draft.subjects[at]?.id;
    if (id)
      tick(draft.ticked.includes(id) ? draft.ticked.filter((each) => each !== id) : [...draft.ticked, id]);
  }

  /** To look a subject up is to correct the suggestion, unless the ticks are a reviewer's own. */
  function add(subject) {
    if (!draft.subjects.some((each) => each.id === subject.id)) draft.subjects.push(subject);
    tick([...new Set([...(draft.isEdited || draft.isConfirmed ? draft.ticked : []), subject.id])]);
  }

  function draw() {
    const offer = (subject, at) =>
      h(
        "label",
        { class: "offer" },
        h("input", {
          type: "checkbox",
          "data-key": subject.id,
          checked: draft.ticked.includes(subject.id),
          onchange: () => toggle(at),
        }),
        h(
          "span",
          {},
          h("strong", {}, subject.label),
          h("small", {}, draft.ticked[0] === subject.id && h("b", {}, "Main · "), codeOf(subject)),
        ),
        subject.confidence !== undefined && meter(subject.confidence, colourAt(at)),
        at < 9 && key(at + 1),
      );
    fill(
      offers,
      draft.subjects.length
        ? draft.subjects.map(offer)
        : h("p", { class: "none" }, "No subject was found. Look one up."),
    );
    onChange();
  }

  const finder = subjectFinder("Look up another subject", scheme.search, (subject) =>
    actions.whenIdle(() => add(subject)),
  );
  const message = h("div", { class: "stack tight" });
  const element = card(
    {
      title: `${scheme.name} subjects`.trim().replace(/^s/, "S"),
      note: "Your verdict stands, and the next classifier learns from it.",
      name: "verdict stack tight",
    },
    message,
    standing,
    offers,
    finder.element,
    buttons,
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

  /** In a `clash`, another's verdict has come in while the book was open. The reviewer's ticks then stay. */
  function show(result, { canUndo, isClash }) {
    if (isClash) draft.isEdited = true;
    draft = draftOf(result);
    const isConfirmed = result.state === "confirmed";
    const confirmed = `Confirmed${result.confirmed_by ? ` by ${result.confirmed_by}` : ""}, ${when(result.changed_at)}.`;
    fill(
      standing,
      isConfirmed &&
        !isClash &&
        notice(
          "good",
          result.subjects.length ? confirmed : `${confirmed} None fits.`,
          button("Withdraw", actions.withdraw, { kind: "small" }),
        ),
      result.warnings.map((each) => notice("warn", plainly(each.message))),
    );
    fill(
      buttons,
      isClash
        ? [
            button(["Keep theirs", key("Enter")], actions.accept, { kind: "primary" }),
            button("Replace it with mine", actions.overrule),
          ]
        : [
            button(["Confirm", key("Enter")], actions.accept, { kind: "primary" }),
            button(["None fits", key("X")], actions.reject),
          ],
      button(["Undo", key("U")], actions.undo, { disabled: !canUndo }),
    );
    draw();
  }

  return {
    element,
    show,
    toggle,
    search: finder.focus,
    say: (...content) => fill(message, content),
    isEdited: () => draft.isEdited,
    untickAll: () => tick([]),
    forget: (document) => drafts.delete(document),
    ticked: () => draft.ticked.map((id) => draft.subjects.find((subject) => subject.id === id)),
    marks: () => draft.subjects.flatMap((subject, at) => evidenceMarks(subject, colourAt(at))),
  };
}
