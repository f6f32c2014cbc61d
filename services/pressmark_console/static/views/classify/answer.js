// One book's codes in each scheme, beside its text with the evidence marked.

import { colourAt } from "../../charts/colours.js";
import { fill, h } from "../../core/dom.js";
import { percent } from "../../core/format.js";
import { labelOf } from "../../core/inventory.js";
import {
  code,
  codeOf,
  copyButton,
  facetsOf,
  ownScheme,
  reasonsToReview,
  schemeName,
} from "../../ui/codes.js";
import { card, chip, figures, meter, swatch } from "../../ui/layout.js";
import { evidenceMarks, markedBook } from "../../ui/marking.js";
import { empty, notice } from "../../ui/states.js";

/** A result's subjects in the scheme at place `at` of those that were asked for. */
export const subjectsIn = (result, scheme, at) => (at ? result.schemes[scheme] : result.subjects);

const part = (title, tool, ...content) =>
  h(
    "section",
    { class: "part", "aria-label": title },
    h("div", { class: "row apart" }, h("h4", {}, title), tool),
    content,
  );

export async function answer(place, classifier, schemes, result) {
  const groups = schemes.map((scheme, at) => ({
    title: schemeName(scheme),
    isOwn: scheme === ownScheme(classifier),
    subjects: subjectsIn(result, scheme, at),
  }));
  if (result.qualifiers?.length) {
    groups.splice(schemes.indexOf("thema") + 1, 0, {
      title: "Thema qualifiers",
      subjects: result.qualifiers,
    });
  }
  const all = groups.flatMap((group) => group.subjects);
  if (!all.length) {
    const text = `Too little of this text speaks for any subject of ${classifier.vocabulary}. Add its contents or a description.`;
    const warnings = result.warnings.length > 0 && notice("warn", reasonsToReview(result).join(" "));
    return card({}, warnings, empty("No evidence", text));
  }
  // One subject has one colour, whatever its code in each scheme.
  const labels = [...new Set(all.map((subject) => subject.label))];
  const colourOf = (subject) => colourAt(labels.indexOf(subject.label));
  const ancestors = await ancestorLabels(classifier, groups.find((group) => group.isOwn)?.subjects ?? []);
  const [codes, text] = [h("div", { class: "stack" }), h("div")];
  const picked = () => all.find((subject) => subject.id === place.get("subject"));

  function entry(subject, above) {
    const isPicked = subject === picked();
    const onclick = () => (place.set({ subject: isPicked ? null : subject.id }), draw());
    const { terms = [], topics = [] } = subject.evidence ?? {};
    return h(
      "button",
      { type: "button", class: "answer", "data-key": subject.id, "aria-pressed": String(isPicked), onclick },
      h(
        "span",
        { class: "row" },
        swatch(colourOf(subject)),
        h("span", { class: "named" }, code(subject), " ", h("strong", {}, subject.label)),
        meter(subject.confidence, colourOf(subject)),
      ),
      above && h("small", { class: "ancestor" }, above),
      isPicked && [
        h(
          "span",
          { class: "chips" },
          terms.map(({ term }) => chip(term)),
        ),
        topics.map((each) => h("small", {}, `Topic ${each.topic}: ${each.terms.slice(0, 5).join(", ")}`)),
      ],
    );
  }

  function group({ title, isOwn, subjects }) {
    const above = (subject) =>
      isOwn &&
      subject.path
        .slice(0, -1)
        .map((id) => ancestors.get(id))
        .join(" › ");
    return subjects.length
      ? part(
          title,
          copyButton(title, subjects.map(codeOf).join("; ")),
          subjects.map((each) => entry(each, above(each))),
        )
      : part(title, null, h("p", { class: "muted" }, "No code fits."));
  }

  function draw() {
    fill(codes, groups.map(group), readers(result), keywords(result));
    const marks = (picked() ? [picked()] : all).flatMap((each) => evidenceMarks(each, colourOf(each)));
    fill(text, markedBook(result.document, marks));
  }

  draw();
  const known = `${classifier.reference} knows ${percent(result.coverage)} of its words.`;
  const note = "With the chance that each is right. Choose one to mark only its evidence.";
  return h(
    "div",
    { class: "pair" },
    card({ title: "Codes", note, name: "stack tight" }, standing(groups, result), codes),
    card({ title: "Evidence", note: known }, text),
  );
}

async function ancestorLabels(classifier, subjects) {
  const ids = new Set(subjects.flatMap((subject) => subject.path.slice(0, -1)));
  return new Map(
    await Promise.all([...ids].map(async (id) => [id, await labelOf(classifier.vocabulary, id)])),
  );
}

function standing(groups, result) {
  if (result.state === "accepted")
    return notice("good", "Accepted: sure enough to go into the record unseen.");
  const doubtful =
    groups.find(({ subjects }) => subjects[0]?.accepted === false || !subjects.length) ?? groups[0];
  const reasons = reasonsToReview({ ...result, subjects: doubtful.subjects }, doubtful.title);
  return notice("warn", h("span", {}, h("strong", {}, "Needs review. "), reasons.join(" ")));
}

function readers(result) {
  const source = (facet) => (facet.source === "record" ? "from the record" : percent(facet.confidence));
  const figure = (facet) => [facet.name, [facet.value, " ", h("small", { class: "muted" }, source(facet))]];
  const facets = facetsOf(result);
  const copied = facets.map((facet) => facet.value).join("; ");
  return (
    facets.length > 0 &&
    part(
      "Form and audience",
      copyButton("form and audience", copied),
      figures("inline small", ...facets.map(figure)),
    )
  );
}

function keywords({ keywords: phrases = [] }) {
  const chips = h(
    "div",
    { class: "chips" },
    phrases.map((phrase) => chip(phrase)),
  );
  return phrases.length > 0 && part("Keywords", copyButton("keywords", phrases.join("; ")), chips);
}
