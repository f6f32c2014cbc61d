// The scheme that a desk works in: a result's subjects in it, looking one up, and a verdict in it.

import { inVocabulary } from "../../ui/finder.js";

export function workingScheme(subscription) {
  return {
    name: "",
    subjects: (result) => result.subjects,
    suggested: (result) => result.suggested ?? [],
    search: inVocabulary(subscription.vocabulary),
    again: (verdict) => ({ subjects: verdict.subjects.map((subject) => subject.id) }),
    verdict: (subjects) => ({ subjects: subjects.map((subject) => subject.id) }),
  };
}

/** The subjects that are ticked at first: the accepted ones, else the best. A verdict of none stays none. */
export function proposed(scheme, result) {
  const subjects = scheme.subjects(result);
  const accepted = subjects.filter((subject) => subject.accepted);
  return accepted.length ? accepted : subjects.slice(0, 1);
}

export const inWords = (subjects) => subjects.map((subject) => subject.label).join("; ") || "none fits";
