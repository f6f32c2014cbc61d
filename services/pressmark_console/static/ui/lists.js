// Long lists. None is cut without saying so.

import { fill, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { button } from "./controls.js";

/**
 * Shows pages of a list in `container`, with a button for the next. `load` takes a cursor, and gives
 * `{items, next_cursor, total?}`.
 */
export async function paged(load, container, show, whenNone) {
  const tally = h("small", { class: "muted" });
  let cursor;
  const next = async () => {
    const page = await load(cursor);
    container.append(...page.items.map(show));
    cursor = page.next_cursor;
    footer.hidden = !cursor;
    fill(tally, page.total !== undefined && `${count(container.children.length)} of ${count(page.total)}`);
  };
  const footer = h("div", { class: "more" }, tally, button("Show more", next, { kind: "quiet" }));
  await next();
  if (!container.firstChild) return h("p", { class: "none" }, whenNone);
  return [container.closest(".wide") ?? container, footer];
}

/** A `load` for `paged`, of items that are here already. */
export function pagesOf(items, size) {
  return (cursor = 0) => ({
    items: items.slice(cursor, cursor + size),
    next_cursor: cursor + size < items.length ? cursor + size : null,
    total: items.length,
  });
}

/** What went wrong with single records, folded away. `total` counts those that are not listed too. */
export function remarks(summary, lines, total = lines.length) {
  const items = lines.map((line) => h("li", {}, line));
  const cut = total > lines.length && `. The first ${count(lines.length)} are listed`;
  return (
    total > 0 &&
    h("details", { class: "remarks" }, h("summary", {}, summary, cut), h("ul", { tabindex: 0 }, items))
  );
}
