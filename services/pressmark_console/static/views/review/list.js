// The queue as a list of books to open.

import { fill, h, reveal, withArrows } from "../../core/dom.js";
import { count, percent, titleOf } from "../../core/format.js";
import { button } from "../../ui/controls.js";
import { card } from "../../ui/layout.js";
import { inWords } from "./scheme.js";

/** `draw` takes the id of the open book. */
export function queueList(queue, team, scheme, { onOpen, onMore }) {
  const rows = withArrows(h("div", { class: "rows", role: "group", "aria-label": "Books" }));
  const [tally, more] = [h("small", { class: "muted" }), button("Show more", onMore, { kind: "quiet" })];
  const footer = h("div", { class: "more" }, tally, more);
  let revealed;

  function draw(open) {
    const row = (result) => {
      const [isDone, holder] = [result.state === "confirmed", team.holderOf(result.document)];
      const [main] = scheme.subjects(result);
      const subject =
        (main && inWords([main], scheme.hasCodes)) ?? (isDone ? "None fits" : "No subject found");
      return h(
        "button",
        {
          type: "button",
          class: (isDone || holder) && "done",
          "data-key": result.document,
          "aria-current": result.document === open && "true",
          onclick: () => onOpen(result.document),
        },
        h("strong", {}, titleOf(result)),
        h(
          "span",
          { class: "row" },
          h("small", {}, holder ? `${holder} has it open` : subject),
          h("small", {}, isDone ? "✓" : percent(result.confidence)),
        ),
      );
    };
    fill(rows, queue.results.map(row));
    footer.hidden = !queue.hasMore;
    const listed = queue.results.filter((result) => queue.finds(result)).length;
    fill(tally, `${count(listed)} of ${count(queue.total)}`);
    if (revealed !== open) reveal(rows, rows.querySelector("[aria-current]"));
    revealed = open;
  }
  return { element: card({ name: "index" }, rows, footer), draw };
}
