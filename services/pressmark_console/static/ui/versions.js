// A link names a version, such as house@3, so that it shows the same thing after the next build.

import { send, v1 } from "../core/api.js";
import { h } from "../core/dom.js";
import { chosen, list, newest } from "../core/inventory.js";
import { button, picker } from "./controls.js";
import { notice } from "./states.js";

/**
 * Pins the state `name` to a version, of which `items` are the current ones. Gives that `version`, its
 * `picker`, and `older`: a notice if another one is current. A change drops the state in `drops`.
 */
export async function pinned(
  place,
  { collection, name, label, drops = [] },
  items,
  fallback = newest(items),
) {
  const version = await chosen(collection, items, place.get(name), fallback);
  if (!version) return {};
  place.set({ [name]: version.reference });
  const current = items.find((item) => item.id === version.id)?.reference ?? version.reference;
  const href = place.link({ ...Object.fromEntries(drops.map((each) => [each, null])), [name]: current });
  const references = items.map((item) => item.reference);
  return {
    version,
    picker: picker(place, label, name, references, drops),
    older:
      current !== version.reference &&
      notice(
        "info",
        `This is ${version.reference}, not the current version.`,
        h("a", { href }, `Use ${current}`),
      ),
  };
}

export function makeCurrent(collection, { id, version }) {
  return send("PUT", v1`/${collection}/${id}/current`, { version });
}

/** For a version that a job has made: nothing if it is the current one, else a notice that offers to make it so. */
export async function promotion(collection, version, onChange) {
  const current = (await list(collection)).find((item) => item.id === version.id);
  if (current?.version === version.version) return null;
  const promote = async () => {
    await makeCurrent(collection, version);
    shown.replaceWith(notice("good", `${version.reference} is now the current version.`));
    await onChange?.();
  };
  const shown = notice(
    "info",
    `${version.reference} is not in use${current ? `: ${current.reference} is the current version` : ""}.`,
    button(`Make ${version.reference} current`, promote, { kind: "small" }),
  );
  return shown;
}
