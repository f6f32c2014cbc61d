// A combo box that looks a subject up in a vocabulary.

import { get, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { textInput } from "../../ui/controls.js";

const MATCHES = 7;

export function subjectFinder(vocabulary, onPick) {
  const list = h("div", { id: "matches", class: "matches", role: "listbox", hidden: true });
  let [matches, active, looking] = [[], 0, undefined];

  function draw(remark = "No subject matches.") {
    const option = (subject, at) =>
      h(
        "div",
        {
          id: `match-${at}`,
          role: "option",
          "aria-selected": String(at === active),
          onclick: () => pick(subject),
        },
        subject.label,
        h("small", {}, subject.notation ?? subject.id),
      );
    list.hidden = !input.value.trim();
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", matches.length ? `match-${active}` : "");
    fill(list, matches.length ? matches.map(option) : h("p", { class: "none" }, remark));
  }

  async function look() {
    const q = input.value;
    const asked = q.trim()
      ? get(v1`/vocabularies/${vocabulary}/subjects`, { q, limit: 3 * MATCHES })
      : { items: [] };
    const { items, fault } = await Promise.resolve(asked).catch((error) => ({
      items: [],
      fault: error.message,
    }));
    if (q !== input.value) return;
    [matches, active] = [items.filter((subject) => subject.assignable).slice(0, MATCHES), 0];
    draw(fault);
  }

  function clear() {
    [input.value, matches] = ["", []];
    input.blur();
    draw();
  }

  function pick(subject) {
    clear();
    onPick(subject);
  }

  async function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && matches.length) {
      event.preventDefault();
      active = (active + step + matches.length) % matches.length;
      draw();
    } else if (event.key === "Escape") clear();
    else if (event.key === "Enter") {
      await looking; // the matches of what has been typed, not of its beginning
      if (matches.length) pick(matches[active]);
    }
  }

  const input = textInput("subject", "", {
    role: "combobox",
    placeholder: "Look up another subject",
    "aria-label": "Look up another subject",
    "aria-controls": list.id,
    oninput: () => (looking = look()),
    onkeydown,
  });
  return { element: h("div", { class: "finder" }, input, list), clear, focus: () => input.focus() };
}
