// The queue, the book and its subjects side by side, all worked from the keyboard.

import { get, patiently, pause, v1 } from "../../core/api.js";
import { fill, h, reveal, withArrows } from "../../core/dom.js";
import { count, percent, titleOf } from "../../core/format.js";
import { storedBook } from "../../ui/books.js";
import { tabs } from "../../ui/controls.js";
import { card } from "../../ui/layout.js";
import { markedBook } from "../../ui/marking.js";
import { empty, loadInto, toast } from "../../ui/states.js";
import { Queue } from "./queue.js";
import { verdictPanel } from "./verdict.js";

const STATES = { needs_review: "To review", accepted: "Accepted", confirmed: "Confirmed" };
const POLL_MILLISECONDS = 2000;

export async function desk(place, subscription) {
  const state = place.oneOf("state", Object.keys(STATES));
  const queue = new Queue(subscription.id, state);
  await queue.readAround(0);
  let at = await queue.placeOf(place.get("document"));
  const bar = h("div");
  const drawTabs = () => {
    const choices = Object.entries(STATES).map(([name, label]) => [
      name,
      label,
      h("small", {}, count(queue.counts[name])),
    ]);
    fill(bar, tabs(place, "state", choices, state, { document: null }));
  };
  drawTabs();
  if (!queue.results.length) {
    awaitArrivals(place, subscription.id, queue.counts).catch(toast);
    const text = `Books of ${subscription.corpus} appear here as soon as ${subscription.classifier} has classified them.`;
    return [bar, card({}, empty(state === "needs_review" ? "Nothing to review" : "Nothing here yet", text))];
  }

  const rows = withArrows(h("div", { class: "rows", role: "group", "aria-label": "Arrivals" }));
  const text = h("div", { class: "scrolls", tabindex: 0, role: "region", "aria-label": "The book" });
  let book, isSending;

  /** Keys that are pressed while a verdict is on its way would judge a book that has not been seen. */
  const alone = (task) => async () => {
    if (isSending) return;
    isSending = true;
    await task().catch((error) => {
      if (error.current) open(queue.results.indexOf(error.current));
      toast(error);
    });
    isSending = false;
  };
  const confirm = (subjects) =>
    alone(async () => {
      await queue.confirm(at, subjects());
      await queue.readAround(at).catch(toast);
      open(at + 1);
    });
  const actions = {
    accept: () => (panel.ticked().length ? confirm(panel.ticked)() : panel.search()),
    reject: confirm(() => []),
    undo: alone(async () => queue.canUndo && open(await queue.undo())),
  };
  const drawText = () => loadInto(text, async () => markedBook(await book, panel.marks()));
  const panel = verdictPanel(subscription, actions, drawText);

  function drawRows() {
    const row = (result, number) => {
      const isDone = result.state === "confirmed";
      return h(
        "button",
        {
          type: "button",
          class: isDone && "done",
          "data-key": result.document,
          "aria-current": number === at && "true",
          onclick: () => move(number - at),
        },
        h("strong", {}, titleOf(result)),
        h(
          "span",
          { class: "row" },
          h("small", {}, result.subjects[0]?.label ?? (isDone ? "None fits" : "No subject found")),
          h("small", {}, isDone ? "✓" : percent(result.confidence)),
        ),
      );
    };
    fill(rows, queue.results.map(row));
    reveal(rows, rows.children[at]);
    if (rows.contains(document.activeElement)) rows.children[at].focus({ preventScroll: true });
  }

  function open(wanted) {
    at = Math.max(0, Math.min(queue.results.length - 1, wanted));
    const result = queue.results[at];
    place.settle({ document: result.document });
    book = storedBook(subscription.corpus, result.document);
    text.scrollTop = 0;
    panel.show(result, queue.canUndo);
    drawRows();
    drawTabs();
    queue.readAround(at).then((hasGrown) => hasGrown && drawRows(), toast);
  }

  const move = (steps) => isSending || open(at + steps);
  const KEYS = {
    j: () => move(1),
    k: () => move(-1),
    Enter: actions.accept,
    x: actions.reject,
    u: actions.undo,
    "/": panel.search,
  };
  Object.assign(KEYS, { ArrowDown: KEYS.j, ArrowUp: KEYS.k });

  function onKey(event) {
    const { target, key } = event;
    const isTaken =
      target.closest("input[type=text], select, dialog") || event.ctrlKey || event.metaKey || event.altKey;
    const isOwn =
      key === "Enter"
        ? target.closest("a:not([aria-current]), .button, .aside")
        : key.startsWith("Arrow") && target === text;
    const digit = event.code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1];
    const action = KEYS[key] ?? (digit && (() => panel.toggle(digit - 1)));
    if (isTaken || isOwn || !action) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down may move through the books, but not judge them.
    if (!event.repeat || action === KEYS.j || action === KEYS.k) action();
  }

  document.addEventListener("keydown", onKey, { capture: true, signal: place.signal });
  open(at);
  return [
    bar,
    h(
      "div",
      { class: "desk" },
      card({ name: "index" }, rows),
      card({ name: "reading" }, text),
      panel.element,
    ),
  ];
}

async function awaitArrivals(place, id, counts) {
  while (!place.signal.aborted) {
    const now = await patiently(() => get(v1`/subscriptions/${id}`));
    const hasChanged = Object.keys(STATES).some((name) => now.counts[name] !== counts[name]);
    if (hasChanged && !document.querySelector("dialog[open]")) return place.reload();
    await pause(POLL_MILLISECONDS);
  }
}
