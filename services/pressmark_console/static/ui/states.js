// What a view, or a part of one, shows when it is loading, empty or broken.

import { fill, h } from "../core/dom.js";

export function loading() {
  return h("div", { class: "loading", role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i"));
}

export function empty(title, text, ...actions) {
  return h(
    "div",
    { class: "empty" },
    h("h2", {}, title),
    h("p", {}, text),
    h("div", { class: "row" }, actions),
  );
}

export function notice(tone, ...content) {
  return h("div", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" }, content);
}

export function failure(error, retry) {
  if (error.status === undefined) console.error(error);
  const shown = empty(
    { 403: "This key may not do that", 404: "Not found" }[error.status] ?? "That did not work",
    error.message,
    h("button", { class: "button", type: "button", onclick: retry }, "Try again"),
    error.status === 404 && h("a", { class: "button", href: location.hash.split("?")[0] }, "Start afresh"),
  );
  shown.role = "alert";
  return shown;
}

const turns = new WeakMap();

/** Fills `region` with what `load` gives. Of loads that overlap, the one that started last is shown. */
export function loadInto(region, load) {
  const turn = {};
  turns.set(region, turn);
  region.ariaBusy = "true";
  if (!region.firstChild) fill(region, loading());
  load()
    .catch((error) => failure(error, () => loadInto(region, load)))
    .then((content) => {
      if (turns.get(region) !== turn) return;
      fill(region, content);
      region.ariaBusy = "false";
    });
  return region;
}

export function clearToast() {
  document.querySelector(".toast")?.remove();
}

/** For the failure of an action that has no place of its own to report in. The next action clears it. */
export function toast(error) {
  clearToast();
  const close = h("button", { class: "button small", type: "button", onclick: clearToast }, "Dismiss");
  const shown = h("div", { class: "toast", role: "alert" }, h("span", {}, error.message), close);
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(shown);
}
