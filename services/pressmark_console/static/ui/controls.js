// Buttons, fields and forms.

import { fill, h } from "../core/dom.js";
import { notice, toast } from "./states.js";

/** Runs `task` unless `control` is still at it. It is not disabled meanwhile, which would lose the focus. */
async function whileBusy(control, task, onError) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    await task();
  } catch (error) {
    if (error.name !== "AbortError") onError(error);
  } finally {
    control.ariaBusy = null;
  }
}

export function button(label, action, { kind = "", ...attributes } = {}) {
  const onclick = () => whileBusy(shown, action, toast);
  const shown = h("button", { type: "button", class: `button ${kind}`, onclick, ...attributes }, label);
  return shown;
}

export function submitButton(label, kind = "primary") {
  return h("button", { class: `button ${kind}`, type: "submit" }, label);
}

/** `action` gets the fields by name. Its error is shown in the form, with the caret where the API points. */
export function form(attributes, action, ...children) {
  const fault = h("div", { class: "fault" });
  const complain = (error) => {
    fill(fault, notice("bad", error.message));
    const input = shown.elements.namedItem(error.field);
    const character = error.message.match(/See character (\d+)/)?.[1];
    input?.focus();
    if (character) input?.setSelectionRange(character - 1, character);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    fill(fault);
    const values = Object.fromEntries(new FormData(shown));
    whileBusy(shown.querySelector("[type=submit]") ?? shown, () => action(values), complain);
  };
  const shown = h("form", { ...attributes, onsubmit }, children, fault);
  return shown;
}

export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

export function textInput(name, value, attributes) {
  return h("input", { type: "text", name, value, autocomplete: "off", spellcheck: "false", ...attributes });
}

export function nameInput(value) {
  const title = "Letters, digits, dots, hyphens and underscores, starting with a letter or a digit.";
  return textInput("id", value, { required: true, pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]{0,63}", title });
}

/** Each of `choices` is a value, or a value and its label. */
export function options(choices, value) {
  return choices
    .map((choice) => (Array.isArray(choice) ? choice : [choice, choice]))
    .map(([each, label]) => h("option", { value: each, selected: each === value }, label));
}

export function select(choices, value, attributes) {
  return h("select", attributes, options(choices, value));
}

/** A labelled choice that is the state `name`. A change draws the view anew, without the state in `drops`. */
export function picker(place, label, name, choices, drops = []) {
  const value = place.get(name);
  const isListed = !value || choices.some((choice) => [choice].flat()[0] === value);
  const dropped = Object.fromEntries(drops.map((each) => [each, null]));
  const onchange = (event) => place.go({ ...dropped, [name]: event.target.value });
  return field(
    label,
    select(isListed ? choices : [value, ...choices], value, { id: `pick-${name}`, onchange }),
  );
}

/** Links to the values of the state `name`. */
export function tabs(place, name, choices, current, changes = {}) {
  const tab = ([value, ...label]) => {
    const href = place.link({ ...changes, [name]: value });
    return h("a", { id: `${name}-${value}`, href, "aria-current": value === current && "true" }, label);
  };
  return h("nav", { class: "tabs", "aria-label": name }, choices.map(tab));
}

/** A file input that also takes a dropped file. */
export function dropZone(prompt, formats, attributes) {
  const name = h("strong", {}, prompt);
  const input = h("input", { type: "file", name: "file", class: "unseen", ...attributes });
  input.addEventListener("change", () => fill(name, input.files[0]?.name ?? prompt));
  const ondrop = (event) => {
    zone.classList.remove("over");
    if (!event.dataTransfer.files.length) return;
    const one = new DataTransfer();
    one.items.add(event.dataTransfer.files[0]);
    input.files = one.files;
    input.dispatchEvent(new Event("change"));
  };
  const ondragover = () => zone.classList.add("over");
  const ondragleave = () => zone.classList.remove("over");
  const zone = h(
    "label",
    { class: "drop", ondrop, ondragover, ondragleave },
    input,
    name,
    h("small", {}, formats),
  );
  return zone;
}

/** Shows pages of a list in `container`, with a button for the next. `load` takes a cursor. */
export async function paged(load, container, show, whenNone) {
  let cursor;
  const next = async () => {
    const page = await load(cursor);
    container.append(...page.items.map(show));
    cursor = page.next_cursor;
    more.hidden = !cursor;
  };
  const more = button("Show more", next, { kind: "quiet more" });
  await next();
  return container.firstChild
    ? [container.closest("table") ?? container, more]
    : h("p", { class: "none" }, whenNone);
}
