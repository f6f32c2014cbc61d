// The pieces that pages are made of.

import { h } from "../core/dom.js";
import { percent } from "../core/format.js";

export function heading(title, text, ...tools) {
  const words = h("div", {}, h("h1", {}, title), h("p", {}, text));
  return h("header", { class: "heading" }, words, h("div", { class: "tools" }, tools));
}

export function card({ title, note, tools, name = "" }, ...content) {
  const words = h("div", {}, h("h2", {}, title), note && h("p", {}, note));
  return h("section", { class: `card ${name}` }, title && h("header", {}, words, tools), content);
}

/** Each figure is a label, a value and, optionally, what it means. */
export function figures(kind, ...each) {
  const figure = ([label, value, meaning]) =>
    h(
      "div",
      { title: kind !== "tiles" && meaning },
      h("dt", {}, label),
      h("dd", {}, value),
      kind === "tiles" && h("dd", { class: "meaning" }, meaning),
    );
  return h("dl", { class: `figures ${kind}` }, each.map(figure));
}

/** A share from 0 to 1, as a short bar and its number. */
export function meter(share, colour) {
  const style = { "--share": share, ...(colour && { "--colour": colour }) };
  return h("span", { class: "meter", style }, h("i"), percent(share));
}

/**
 * Each column is a name or a heading cell. Those whose name starts with # hold numbers. On a phone each row
 * is a block, whose cells show their columns' names.
 */
export function table(columns, body) {
  const heads = columns.map((name) =>
    name instanceof Node ? name : h("th", { class: name[0] === "#" && "number" }, name.replace(/^#/, "")),
  );
  const style = Object.fromEntries(
    heads.map((head, at) => [`--column-${at + 1}`, JSON.stringify(head.textContent)]),
  );
  return h(
    "div",
    { class: "wide" },
    h("table", { class: "stacks", style }, h("thead", {}, h("tr", {}, heads)), body),
  );
}

export const cell = (...content) => h("td", {}, content);

export const numberCell = (...content) => h("td", { class: "number" }, content);

export const chip = (...content) => h("span", { class: "chip" }, content);

export const swatch = (colour) => h("i", { class: "swatch", style: { "--colour": colour } });
