// The scheme that a desk works in: a result's subjects in it, looking one up, and a verdict in it.

import { codeOf, isQualifier, ownScheme, schemeName, verdictOf } from "../../ui/codes.js";
import { inVocabulary } from "../../ui/finder.js";

/** Typed text that is taken as a code, whether or not the vocabulary reaches it. */
const CODE = /^[A-Z\d][A-Z\d.-]*$|^[a-z]{3}\d{6}$|^\d[a-z\d-]+$/;

/** The schemes that a subscription ships. */
export const shipped = (subscription, classifier) =>
  subscription.schemes?.length ? subscription.schemes : [ownScheme(classifier)];

export function workingScheme(name, subscription, classifier) {
  const isOwn = name === ownScheme(classifier);
  const inScheme = (subjects) => (isOwn ? subjects : asCodes(subjects, name));
  const qualifiers = (result) => (name === "thema" ? (result.qualifiers ?? []) : []);
  const subjects = (result) => (isOwn ? result.subjects : (result.schemes?.[name] ?? []));

  async function search(typed) {
    const page = await inVocabulary(subscription.vocabulary)(typed);
    const found = inScheme(page.items.filter((subject) => subject.assignable));
    const code = typed.toUpperCase();
    const exact =
      found.find(({ id }) => id === code) ??
      (!isOwn && CODE.test(typed) && { id: code, label: `The code ${code}` });
    return { ...page, items: exact ? [exact, ...found.filter((each) => each !== exact)] : found };
  }

  return {
    title: isOwn && !classifier.scheme ? "Subjects" : `${schemeName(name)} codes`,
    /** Whether its ids mean something to a cataloguer. */
    hasCodes: !isOwn || Boolean(classifier.scheme),
    subjects,
    isQualifier: ({ id }) => isQualifier(name, id),
    search,
    /** The codes of the other schemes that ship, by their names. */
    others: (result) =>
      Object.entries(result.schemes ?? {})
        .filter(([each]) => each !== name)
        .map(([each, some]) => [schemeName(each), some]),
    /** All that is on offer: the result's own, then what the classifier had suggested under a verdict. */
    offered: (result) => ({
      given: [...subjects(result), ...qualifiers(result)],
      more: inScheme(result.suggested ?? []),
    }),
    /** What is ticked at first: the accepted subjects, else the best, with their qualifiers. */
    proposed(result) {
      const accepted = subjects(result).filter((subject) => subject.accepted);
      const best = accepted.length ? accepted : subjects(result).slice(0, 1);
      return best.length ? [...best, ...qualifiers(result)] : [];
    },
    /** The fields of the feedback that confirms `chosen`. */
    verdict: (chosen) => ({ scheme: isOwn ? null : name, ...verdictOf(name, idsOf(chosen)) }),
  };
}

/** The fields of the feedback that gives a verdict of the history again. */
export const again = ({ scheme, subjects, qualifiers }) => ({
  scheme,
  subjects: idsOf(subjects),
  qualifiers: qualifiers?.length ? qualifiers : null,
});

const idsOf = (subjects) => subjects.map((subject) => subject.id);

/** The vocabulary's subjects under their codes in `scheme`. The first subject with a code stands for it. */
function asCodes(subjects, scheme) {
  const coded = subjects.flatMap((subject) =>
    (subject.mappings?.[scheme] ?? []).map((id) => ({ ...subject, id, notation: id })),
  );
  return coded.filter((subject, at) => coded.findIndex(({ id }) => id === subject.id) === at);
}

export function inWords(subjects, withCodes) {
  const named = (each) =>
    withCodes && each.label !== codeOf(each) ? `${codeOf(each)} ${each.label}` : each.label;
  return subjects.map(named).join("; ") || "none fits";
}
