// Subject schemes, their codes, and what a result says besides.

import { h } from "../core/dom.js";
import { bare, percent } from "../core/format.js";
import { plainly } from "../core/wording.js";
import { button } from "./controls.js";

const NAMES = {
  thema: "Thema",
  bisac: "BISAC",
  bic: "BIC",
  lcc: "LCC",
  ddc: "DDC",
  lcsh: "LCSH",
  gnd: "GND",
};
const TRADE_FIRST = ["thema", "bisac"];
const COPIED_MILLISECONDS = 1500;

export const WARNINGS = {
  record_conflict: "Record and text disagree",
  foreign_language: "Another language",
  little_evidence: "Little evidence",
  no_fitting_branch: "No fitting branch",
  verdict_outdated: "Verdict out of date",
  classification_failed: "Not classified",
};

export const schemeName = (scheme) => NAMES[scheme] ?? scheme;

/** The scheme of a classifier's own subjects. */
export const ownScheme = (classifier) => classifier.scheme ?? bare(classifier.vocabulary);

/** The schemes that a classifier answers in: the trade's first, and its own last unless it is one of those. */
export function schemesOf(classifier) {
  const all = [...classifier.mappings, ownScheme(classifier)];
  return [...new Set([...TRADE_FIRST.filter((each) => all.includes(each)), ...all])];
}

/** The schemes that are shown unasked. The built-in subjects have no codes that anyone ships. */
export function usualSchemes(classifier) {
  const [own, trade] = [
    ownScheme(classifier),
    TRADE_FIRST.filter((each) => classifier.mappings.includes(each)),
  ];
  return own === "general" && trade.length
    ? trade
    : schemesOf(classifier).filter((each) => [own, ...trade].includes(each));
}

export const codeOf = (subject) => subject.notation ?? subject.id;

export const code = (subject) => h("code", {}, codeOf(subject));

/** Why a result that was not accepted needs a person, as sentences. `scheme` is the name of its subjects' scheme. */
export function reasonsToReview({ warnings, subjects: [main] }, scheme) {
  if (warnings.length) return warnings.map((warning) => plainly(warning.message));
  if (!main) return ["Too little of its text speaks for any subject."];
  return [
    `No ${scheme} code is sure enough to go out unseen. The best has a chance of ${percent(main.confidence)}.`,
  ];
}

/** A result's form, audience and interest age, each as a name and words. */
export function facetsOf({ facets = {} }) {
  const names = { form: "Form", audience: "Audience", interest_age: "Interest age" };
  return Object.keys(names)
    .filter((name) => facets?.[name]?.value)
    .map((name) => ({ name: names[name], ...facets[name] }));
}

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Browsers have no clipboard API on plain HTTP, other than on this machine.
  const oncopy = (event) => (event.preventDefault(), event.clipboardData.setData("text/plain", text));
  document.addEventListener("copy", oncopy, { once: true });
  if (!document.execCommand("copy")) throw new Error("The browser refused to copy. Select the text instead.");
}

export function copyButton(what, text) {
  const action = async () => {
    await copy(text);
    shown.textContent = "Copied";
    setTimeout(() => (shown.textContent = "Copy"), COPIED_MILLISECONDS);
  };
  const shown = button("Copy", action, { kind: "small", "aria-label": `Copy ${what}` });
  return shown;
}
