// Subject schemes, their codes, and what a result says besides.

import { h } from "../core/dom.js";
import { bare, percent } from "../core/format.js";
import { plainly } from "../core/wording.js";
import { button, checkbox } from "./controls.js";

const NAMES = {
  general: "Built-in",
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
  qualifier_missing: "Qualifier missing",
  verdict_outdated: "Verdict out of date",
  audit_conflicts: "Audit: conflicts",
  audit_invalid: "Audit: invalid",
  audit_too_general: "Audit: too general",
  audit_missing: "Audit: missing",
  audit_unsure: "Audit: unsure",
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

/** A box to tick for each of `schemes`. `onChange` gets those that are ticked, as `chosen()` gives them. */
export function schemeBoxes(schemes, ticked, onChange = () => {}) {
  const onchange = () => onChange(chosen());
  const boxes = schemes.map((scheme) =>
    checkbox(schemeName(scheme), { id: `scheme-${scheme}`, checked: ticked.includes(scheme), onchange }),
  );
  const chosen = () => schemes.filter((_, at) => boxes[at].control.checked);
  const attributes = {
    class: "field schemes",
    role: "group",
    "aria-label": "Schemes",
    hidden: schemes.length < 2,
  };
  return {
    element: h("div", attributes, h("span", {}, "Schemes"), h("div", { class: "row wraps checks" }, boxes)),
    chosen,
  };
}

/** Thema's qualifiers, for place, period and the like, start with a digit. */
export const isQualifier = (scheme, code) => scheme === "thema" && /^\d/.test(code);

/** The fields of a verdict that confirms these codes of `scheme`. */
export function verdictOf(scheme, codes) {
  const qualifiers = codes.filter((each) => isQualifier(scheme, each));
  return {
    subjects: codes.filter((each) => !qualifiers.includes(each)),
    qualifiers: scheme === "thema" ? qualifiers : null,
  };
}

export const codeOf = (subject) => subject.notation ?? subject.id;

export const code = (subject) => h("code", {}, codeOf(subject));

/** Why a result that was not accepted needs a person, as sentences. `scheme` is the name of its subjects' scheme. */
export function reasonsToReview({ warnings, subjects: [main, next] }, scheme) {
  if (warnings.length) return warnings.map((warning) => plainly(warning.message));
  if (!main) return ["Too little of its text speaks for any subject."];
  return [
    `No ${scheme} code is sure and clear enough to go out unseen. The best has a chance of ${percent(main.confidence)}${next ? `, and the next ${percent(next.confidence)}` : ""}.`,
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
