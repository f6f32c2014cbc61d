// Dialogs, and asking before something is replaced or deleted.

import { h } from "../core/dom.js";
import { button } from "./controls.js";

/** Shows a modal dialog, which goes when it is closed or its view is left. */
export function openDialog(place, { title, kind = "" }, ...content) {
  const close = button("Close", () => dialog.close(), { kind: "small" });
  const dialog = h(
    "dialog",
    { class: kind, "aria-label": title, onclose: () => dialog.remove() },
    h("div", { class: "stack" }, h("header", { class: "row apart" }, h("h2", {}, title), close), content),
  );
  if (place.signal.aborted) return dialog;
  place.signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Resolves to whether the user chose `action`. The focus starts on Close, so a stray Enter declines.
 * `keepCopy` downloads what would be lost.
 */
export function ask(place, { title, text, action, keepCopy }) {
  return new Promise((resolve) => {
    const agree = button(action, () => dialog.close("agreed"), { kind: "danger" });
    const copy = keepCopy && button("Download a copy first", keepCopy);
    const dialog = openDialog(
      place,
      { title },
      h("p", {}, text),
      h("div", { class: "row wraps" }, agree, copy),
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "agreed"));
  });
}
