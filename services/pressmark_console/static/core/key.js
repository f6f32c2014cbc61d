// The API key. It stays in this tab's session storage, and never enters an address.

import { h } from "./dom.js";

const STORED = "pressmark.key";
let asking;
let onChange = () => {};

export function storedKey() {
  return sessionStorage.getItem(STORED);
}

/** Shows `button` while there is a key to forget. */
export function watchKey(button) {
  onChange = () => (button.hidden = !storedKey());
  button.addEventListener("click", () => {
    sessionStorage.removeItem(STORED);
    location.reload();
  });
  onChange();
}

/** Resolves once a key has been entered. Calls that are refused together share one dialog. */
export function askForKey(refusal) {
  asking ??= new Promise((resolve) => {
    const input = h("input", {
      type: "password",
      required: true,
      autocomplete: "off",
      pattern: "\\s*[!-~]+\\s*",
      title: "A key has no spaces or accents.",
    });
    const onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(STORED, input.value.trim());
      dialog.remove();
      asking = undefined;
      onChange();
      resolve();
    };
    const dialog = h(
      "dialog",
      // Nothing works without a key, so Escape does not dismiss it.
      { class: "key", "aria-label": "Sign in", closedby: "none", onclose: () => dialog.showModal() },
      h(
        "form",
        { class: "stack", onsubmit },
        h("h2", {}, "This suite needs an API key"),
        h(
          "p",
          { class: "muted" },
          "It is kept until you close this tab. Whoever runs Pressmark makes one with:",
        ),
        h("code", { class: "block" }, "pressmark keys create NAME --scope write"),
        refusal && h("p", { class: "notice bad", role: "alert" }, refusal),
        h("label", { class: "field" }, h("span", {}, "API key"), input),
        h("button", { class: "button primary" }, "Continue"),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
  return asking;
}
