// What the suite holds, and which of it a view's address asks for.

import { every, get, v1 } from "./api.js";

export const list = (collection) => every(v1`/${collection}`);

/** The item that `wanted` names, else `fallback`. One that is older, or missing, is asked for by name. */
export async function chosen(collection, items, wanted, fallback) {
  if (!wanted) return fallback;
  return (
    items.find((item) => [item.id, item.reference].includes(wanted)) ?? get(v1`/${collection}/${wanted}`)
  );
}

export const ids = (items) => items.map((item) => item.id);

export const largest = (corpora) => corpora.toSorted((a, b) => b.documents - a.documents)[0];

/** The newest of the users' own, and the built-in one only if there is no other. */
export function newest(items) {
  const rank = (item) => (item.built_in ? "" : item.created_at);
  return items.toSorted((a, b) => rank(b).localeCompare(rank(a)))[0];
}

const labels = new Map();

/** A subject's label. Its id stands in where the vocabulary has gone, or the key may not read it. */
export function labelOf(vocabulary, id) {
  const key = `${vocabulary} ${id}`;
  const look = async () => (await get(v1`/vocabularies/${vocabulary}/subjects/${id}`)).label;
  if (!labels.has(key))
    labels.set(
      key,
      look().catch(() => (labels.delete(key), id)),
    );
  return labels.get(key);
}
