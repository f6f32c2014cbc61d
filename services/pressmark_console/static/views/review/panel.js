// The subjects on offer for one book: tick those that are right, or look another up.

import { colourAt } from "../../charts/colours.js";
import { fill, h } from "../../core/dom.js";
import { when } from "../../core/format.js";
import { plainly } from "../../core/wording.js";
import { code, codeOf, facetsOf } from "../../ui/codes.js";
import { button } from "../../ui/controls.js";
import { subjectFinder } from "../../ui/finder.js";
import { card, meter } from "../../ui/layout.js";
import { evidenceMarks } from "../../ui/marking.js";
import { notice } from "../../ui/states.js";

const key = (name) => h("kbd", {}, name);

/** What the user's language model made of the book. Its reason is shown as it gave it. */
function secondReading({ model, status, reason }) {
  const what = {
    pending: "has not read it yet",
    agrees: "agrees",
    differs: "chose otherwise",
    failed: "could not read it",
  }[status];
  return notice(
    "info",
    h("span", {}, `The second reader, ${model}, ${what}. `, reason && h("q", {}, reason)),
  );
}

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
    const { given, more: suggested } = scheme.offered(result);
    const isConfirmed = result.state === "confirmed";
    const more = suggested.filter((subject) => !given.some((each) => each.id === subject.id));
    // A confirmed subject has no chance to show.
    const subjects = [
      ...given.map((each) => (isConfirmed ? { ...each, confidence: undefined } : each)),
      ...more,
    ];
    const proposed = scheme.proposed(result).map((subject) => subject.id);
    const second = result.llm?.status === "differs" && !isConfirmed ? result.llm.subjects : [];
    drafts.set(result.document, { subjects, ticked: proposed, second, isConfirmed, isEdited: false });
    return drafts.get(result.document);
  }

  const ticked = () => draft.ticked.map((id) => draft.subjects.find((subject) => subject.id === id));
  const main = () => ticked().find((subject) => !scheme.isQualifier(subject));

  function tick(ids) {
    Object.assign(draft, { ticked: ids, isEdited: true });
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
    const isKept = (each) =>
      draft.isEdited || draft.isConfirmed || scheme.isQualifier(subject) || scheme.isQualifier(each);
    tick([...new Set([...ticked().filter(isKept), subject].map((each) => each.id))]);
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
          h(
            "small",
            {},
            main() === subject && h("b", {}, "Main · "),
            scheme.isQualifier(subject) && "Qualifier · ",
            codeOf(subject),
          ),
        ),
        draft.second.includes(subject.id)
          ? h("span", { class: "badge" }, "Second reader")
          : subject.confidence !== undefined && meter(subject.confidence, colourAt(at)),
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
  const [message, besides] = ["stack tight", "besides"].map((name) => h("div", { class: name }));
  const element = card(
    {
      title: scheme.title,
      note: "Your verdict stands, and the next classifier learns from it.",
      name: "verdict stack tight",
    },
    message,
    standing,
    offers,
    finder.element,
    buttons,
    besides,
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
      result.llm && secondReading(result.llm),
    );
    const other = ([name, subjects]) =>
      h("p", {}, `${name}: `, subjects.length ? subjects.map((each) => [code(each), "\u2002"]) : "none");
    fill(
      besides,
      scheme.others(result).map(other),
      scheme.hasCodes &&
        result.subjects.length > 0 &&
        h("p", {}, `Main subject: ${result.subjects[0].label}`),
      h(
        "p",
        {},
        facetsOf(result)
          .map(({ name, value }) => `${name}: ${value}`)
          .join(" · "),
      ),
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
    ticked,
    hasSubject: () => Boolean(main()),
    marks: () => draft.subjects.flatMap((subject, at) => evidenceMarks(subject, colourAt(at))),
  };
}
