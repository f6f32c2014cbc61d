// A combo box that looks a subject up.

import { get, v1 } from "../core/api.js";
import { fill, h, reveal } from "../core/dom.js";
import { labelOf } from "../core/inventory.js";
import { button, field, textInput } from "./controls.js";

const MATCHES = 30;
let finders = 0;

/** A `search` for `subjectFinder`, by label, term or code. */
export const inVocabulary = (vocabulary) => (q) =>
  get(v1`/vocabularies/${vocabulary}/subjects`, { q, limit: MATCHES });

/** `search` takes the typed text, and gives a page of subjects. */
export function subjectFinder(prompt, search, onPick) {
  const id = `matches-${++finders}`;
  // A press on the list must not take the focus from the input, which would close it.
  const onmousedown = (event) => event.preventDefault();
  const list = h("div", { id, class: "matches", role: "listbox", hidden: true, onmousedown });
  let [matches, active, remark, looking] = [[], 0, "", undefined];

  function draw() {
    const option = (subject, at) =>
      h(
        "div",
        {
          id: `${id}-${at}`,
          role: "option",
          "aria-selected": String(at === active),
          onclick: () => pick(subject),
        },
        subject.label,
        h("small", {}, subject.notation ?? subject.id),
      );
    list.hidden = !input.value.trim();
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", matches.length ? `${id}-${active}` : "");
    fill(list, matches.map(option), remark && h("p", { class: "muted" }, remark));
    reveal(list, list.children[active]);
  }

  async function look() {
    const typed = input.value;
    const page = typed.trim()
      ? await search(typed.trim()).catch((fault) => ({ items: [], fault }))
      : { items: [] };
    if (typed !== input.value) return;
    [matches, active] = [page.items, 0];
    remark = page.next_cursor
      ? "More match. Type on to narrow them."
      : !matches.length && "No subject matches.";
    remark = page.fault?.message ?? remark;
    draw();
  }

  function clear() {
    [input.value, matches] = ["", []];
    draw();
  }

  function pick(subject) {
    input.blur();
    clear();
    onPick(subject);
  }

  async function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && matches.length) {
      event.preventDefault();
      active = (active + step + matches.length) % matches.length;
      draw();
    } else if (event.key === "Escape") input.blur();
    else if (event.key === "Enter") {
      event.preventDefault();
      const typed = input.value;
      await looking; // the matches of what has been typed, not of its beginning
      if (matches.length && typed === input.value) pick(matches[active]);
    }
  }

  const input = textInput(null, "", {
    role: "combobox",
    placeholder: prompt,
    "aria-label": prompt,
    "aria-controls": id,
    oninput: () => (looking = look()),
    onblur: () => document.hasFocus() && clear(),
    onkeydown,
  });
  return { element: h("div", { class: "finder" }, input, list), focus: () => input.focus() };
}

/** A labelled choice of a branch, which is the state `name`. */
export async function branchPicker(place, label, name, vocabulary, drops = {}) {
  const choose = (id) => place.go({ ...drops, [name]: id });
  if (!place.get(name))
    return field(
      label,
      subjectFinder("Any subject", inVocabulary(vocabulary), ({ id }) => choose(id)).element,
    );
  const chosen = await labelOf(vocabulary, place.get(name));
  const clear = button([h("span", {}, chosen), "×"], () => choose(null), {
    "aria-label": `Not only ${chosen}`,
  });
  return h("div", { class: "field chosen" }, h("span", {}, label), clear);
}
