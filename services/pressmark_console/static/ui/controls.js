// Buttons, fields and forms.

import { fill, h } from "../core/dom.js";
import { clearToast, notice, toast } from "./states.js";

/** Runs `task` unless `control` is still at it. It is not disabled meanwhile, which would lose the focus. */
async function whileBusy(control, task, onError) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  clearToast();
  try {
    await task();
  } catch (error) {
    if (error.name !== "AbortError") onError(error);
  } finally {
    control.ariaBusy = null;
  }
}

/** The second click of a double click would act on whatever the first one has brought up. */
const isRepeat = (click) => click.detail > 1;

export function button(label, action, { kind = "", ...attributes } = {}) {
  const onclick = (event) => isRepeat(event) || whileBusy(shown, action, toast);
  const shown = h("button", { type: "button", class: `button ${kind}`, onclick, ...attributes }, label);
  return shown;
}

export function submitButton(label, kind = "primary") {
  const onclick = (event) => isRepeat(event) && event.preventDefault();
  return h("button", { class: `button ${kind}`, type: "submit", onclick }, label);
}

/** `action` gets the fields by name. Its error is shown in the form, with the caret where the API points. */
export function form(attributes, action, ...children) {
  const fault = h("div", { class: "fault" });
  const complain = (error) => {
    fill(fault, notice("bad", error.message));
    const input = shown.elements.namedItem(error.field);
    const character = error.message.match(/See character (\d+)/)?.[1];
    input?.focus?.();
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

export function checkbox(label, attributes) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);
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
