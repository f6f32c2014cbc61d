// The versions of a vocabulary, model or classifier: asking before the next one, restoring and deleting.

import { every, send, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { when } from "../../core/format.js";
import { list } from "../../core/inventory.js";
import { button } from "../../ui/controls.js";
import { ask, openDialog } from "../../ui/dialogs.js";
import { cell, table } from "../../ui/layout.js";
import { loadInto } from "../../ui/states.js";
import { makeCurrent } from "../../ui/versions.js";

/** Resolves to whether the name is free, or the user wants its next version. */
export async function mayReplace(place, collection, id) {
  const current = (await list(collection)).find((item) => item.id === id);
  const text = `${id} ${current?.built_in ? "came with Pressmark" : "exists already"}. A new version takes the place of ${current?.reference}, which you can restore under Versions.`;
  return !current || ask(place, { title: `Replace ${id}?`, text, action: `Replace ${id}` });
}

/** A step's `manage`. `keepCopy` downloads a version. */
export function versionsButton(step, { id }, { place, refresh }, keepCopy) {
  const { collection } = step;
  const region = h("div");
  const draw = () => loadInto(region, listing);
  const changed = () => (draw(), refresh());

  async function remove(reference, text) {
    const question = { title: `Delete ${reference}?`, text, action: `Delete ${reference}` };
    if (!(await ask(place, { ...question, keepCopy: keepCopy && (() => keepCopy(reference)) }))) return;
    const path = v1`/${collection}/${reference}`;
    try {
      await send("DELETE", path);
    } catch (error) {
      if (error.field !== "discard_names") throw error;
      if (!(await ask(place, { ...question, text: error.message, action: "Delete the names too" }))) return;
      await send("DELETE", `${path}?discard_names=true`);
    }
    await (reference === id ? (region.closest("dialog").close(), refresh()) : changed());
  }

  function row(version) {
    const { reference } = version;
    const restore = async () => (await makeCurrent(collection, version), changed());
    const actions = [
      button("Make current", restore, { kind: "small", "aria-label": `Make ${reference} current` }),
      button("Delete", () => remove(reference, "This version goes for good. The others stay."), {
        kind: "small",
        "aria-label": `Delete ${reference}`,
      }),
    ];
    const state = version.current ? h("span", { class: "badge accepted" }, "Current") : actions;
    return h(
      "tr",
      {},
      step.cells(version),
      cell(when(version.created_at)),
      cell(h("div", { class: "row" }, state)),
    );
  }

  async function listing() {
    const versions = (await every(v1`/${collection}/${id}/versions`)).sort((a, b) => b.version - a.version);
    const all = "All its versions go for good. What was built from it stays.";
    return [
      table([...step.columns, "Made", ""], h("tbody", {}, versions.map(row))),
      !versions.some((version) => version.built_in) && button(`Delete all of ${id}`, () => remove(id, all)),
    ];
  }

  const open = () => openDialog(place, { title: `Versions of ${id}`, kind: "broad" }, draw());
  return button("Versions", open, { kind: "small", "aria-label": `Versions of ${id}` });
}
