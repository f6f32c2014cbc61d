// The queue, the book and its subjects side by side, all worked from the keyboard.

import { onKeys } from "../../core/commands.js";
import { fill, h } from "../../core/dom.js";
import { count, titleOf } from "../../core/format.js";
import { storedBook } from "../../ui/books.js";
import { card } from "../../ui/layout.js";
import { markedBook } from "../../ui/marking.js";
import { clearToast, loadInto, notice, toast } from "../../ui/states.js";
import { bookHistory } from "./history.js";
import { queueList } from "./list.js";
import { verdictPanel } from "./panel.js";
import { again, inWords } from "./scheme.js";

const READ_AHEAD = 10;

/** `onChange` is called when the counts may have changed. `follow(onNews)` takes in what others have done. */
export async function desk({ place, subscription, scheme, queue, team, verdicts }, onChange) {
  const [text, past, company] = [h("div"), h("div", { class: "past" }), h("div", { class: "stack" })];
  const reading = h(
    "div",
    { class: "scrolls", tabindex: 0, role: "region", "aria-label": "The book", "data-home": true },
    company,
    text,
    past,
  );
  /** The open book: its `result` as the reviewer sees it, the promise of the `book`, and `isClash`. */
  let open;
  let [working, waiting] = [Promise.resolve(), 0];

  /** Commands run one after another, each on the book that the one before it has left open. */
  function whenIdle(task) {
    waiting++;
    return (working = working
      .then(() => place.signal.aborted || task())
      .catch(toast)
      .finally(() => waiting--));
  }

  /** For a command that judges the open book. Behind another, it would judge one that has not been seen. */
  const judging = (task) => () => {
    if (waiting || !open) return undefined;
    clearToast();
    reading.focus({ preventScroll: true });
    return whenIdle(task);
  };

  function show(result, { message, isClash = false } = {}) {
    const isOther = result.document !== open?.result.document;
    const isSameText = !isOther && result.revision === open.result.revision;
    open = {
      result,
      isClash,
      book: isSameText ? open.book : storedBook(subscription.corpus, result.document),
    };
    place.settle({ document: result.document });
    if (!isSameText) {
      fill(text, markedBook(result)); // its title, until the text is here
      reading.scrollTop = 0;
    }
    panel.show(result, { canUndo: verdicts.canUndo, isClash });
    panel.say(message);
    loadInto(fill(past, h("span")), () => bookHistory(subscription.id, result, restore));
    draw();
  }

  function drawText() {
    const { result, book } = open;
    const reread = () => (open.book = storedBook(subscription.corpus, result.document));
    loadInto(text, async () => markedBook(await book.catch(reread), panel.marks()));
  }

  function draw() {
    const holder = open && team.holderOf(open.result.document);
    fill(company, holder && notice("warn", `${holder} has this book open too.`));
    list.draw(open?.result.document);
    onChange(Boolean(open));
  }

  /** Opens a book of the reviewer's choice, even if someone else has it. */
  function choose(result) {
    show(result);
    team.claim([result.document]).then(draw, () => {}); // the next poll claims it again
    if (queue.indexOf(result.document) >= queue.results.length - READ_AHEAD)
      queue.readMore().then(draw, toast);
  }

  function move(steps) {
    const at = queue.indexOf(open?.result.document);
    const onward =
      steps > 0 ? queue.results.slice(at + 1) : queue.results.slice(0, Math.max(at, 0)).reverse();
    const next = onward.find((result) => !team.holderOf(result.document));
    if (next) choose(next);
  }

  /** Opens the next book that the filter finds and nobody else has. Resolves to whether there was one. */
  async function handOut() {
    const at = queue.indexOf(open?.result.document);
    if (at >= queue.results.length - READ_AHEAD) await queue.readMore();
    const others = [...queue.results.slice(at + 1), ...queue.results.slice(0, Math.max(at, 0))];
    const wanted = others.filter((result) => queue.finds(result)).map((result) => result.document);
    // Claims only spare double work, so reviewing goes on without them.
    const handed = wanted.length > 0 && (await team.claim(wanted).catch(() => wanted[0]));
    const result = queue.results[queue.indexOf(handed)];
    if (result) show(result);
    else draw();
    return Boolean(result);
  }

  /** Shows the open book as someone else has left it. */
  function overtaken(current, consequence = "") {
    queue.put(current);
    const isClash = current.state === "confirmed";
    const who = current.confirmed_by ?? "Someone else";
    const what = isClash
      ? `${who} has just confirmed this book: ${inWords(scheme.subjects(current), scheme.hasCodes)}.`
      : current.state === "deleted"
        ? "This book has just been deleted from the catalogue."
        : "This book or its subjects have just changed. Look at it again.";
    show(current, { isClash, message: notice("bad", `${what} ${consequence}`) });
  }

  /** Sends a change to the open book. Resolves to whether it was stored. */
  async function change(call) {
    try {
      const result = await call(open.result);
      queue.putOwn(result);
      panel.forget(result.document);
      show(result);
      return true;
    } catch (error) {
      if (error.current) overtaken(error.current, "Yours was not stored.");
      else panel.say(notice("bad", `That was not stored. ${error.message}`));
      return false;
    }
  }

  async function confirm() {
    if (await change((seen) => verdicts.give(seen, scheme.verdict(panel.ticked())))) await handOut();
  }

  async function accept() {
    if (open.isClash || (open.result.state === "confirmed" && !panel.isEdited())) {
      panel.forget(open.result.document);
      show(open.result);
      await handOut();
    } else if (panel.hasSubject()) await confirm();
    else panel.search();
  }

  async function undo() {
    if (!verdicts.canUndo) return;
    const { undone, changed } = await verdicts.undo();
    for (const result of undone) queue.putOwn(result);
    for (const result of changed) queue.put(result);
    for (const result of [...undone, ...changed]) panel.forget(result.document);
    const names = changed.slice(0, 3).map(titleOf).join(", ");
    choose(changed[0] ?? undone.at(-1));
    panel.say(
      undone.length > 1 && notice("good", `${count(undone.length)} verdicts were taken back.`),
      changed.length > 0 &&
        notice(
          "bad",
          `Changed since your verdict, and so left alone: ${names}${changed.length > 3 ? ` and ${count(changed.length - 3)} more` : ""}.`,
        ),
    );
  }

  const restore = (verdict) => judging(() => change((seen) => verdicts.give(seen, again(verdict))))();
  const actions = {
    whenIdle,
    accept: judging(accept),
    reject: judging(async () => open.isClash || (panel.untickAll(), await confirm())),
    overrule: judging(confirm),
    withdraw: judging(() => change((seen) => verdicts.withdraw(seen))),
    undo: () => (clearToast(), reading.focus({ preventScroll: true }), whenIdle(undo)),
  };
  const panel = verdictPanel(scheme, actions, drawText);
  const list = queueList(queue, team, scheme, {
    onOpen: (document) =>
      whenIdle(() => queue.indexOf(document) >= 0 && choose(queue.results[queue.indexOf(document)])),
    onMore: () => queue.readMore().then(draw),
  });

  async function follow(onNews) {
    const hasChanged = await queue.refresh(() => open?.result.document);
    if (hasChanged) await onNews();
    if (!open) return whenIdle(() => open || handOut());
    const seen = open.result;
    const now = hasChanged && (await queue.fetch(seen.document));
    if (place.signal.aborted) return undefined;
    if (now && !waiting && open.result === seen && now.sequence > seen.sequence) overtaken(now);
    if (!waiting) await team.claim([open.result.document]);
    return draw();
  }

  const [next, previous] = [1, -1].map((steps) => () => whenIdle(() => move(steps)));
  const digits = Array.from({ length: 9 }, (_, at) => [at + 1, () => waiting || !open || panel.toggle(at)]);
  const moves = { j: next, k: previous, ArrowDown: next, ArrowUp: previous };
  const commands = { Enter: actions.accept, x: actions.reject, u: actions.undo, "/": panel.search };
  onKeys(place.signal, { ...moves, ...commands, ...Object.fromEntries(digits) }, Object.keys(moves));
  place.signal.addEventListener("abort", () => team.claim([]).catch(() => {})); // or else it lapses

  const named = place.get("document");
  const linked = named && (queue.results[queue.indexOf(named)] ?? (await queue.fetch(named)));
  if (linked) {
    if (queue.indexOf(named) < 0) queue.put(linked);
    choose(linked);
  } else {
    await handOut();
    if (named)
      panel.say(notice("warn", `The book that the link names, ${named}, is not in this subscription.`));
  }
  const element = h(
    "div",
    { class: "desk" },
    list.element,
    card({ name: "reading" }, reading),
    panel.element,
  );
  const reopen = () =>
    whenIdle(
      async () =>
        open &&
        (show(queue.results[queue.indexOf(open.result.document)]),
        open.result.state !== "confirmed" || (await handOut())),
    );
  return { element, follow, reopen };
}
