// A model's overview, in the form that the explorer's parts read.

import { COLOURS, OTHER, colourAt } from "../../charts/colours.js";

const TERMS_SHOWN = 30;

export class Topic {
  #all;

  constructor(entry, terms, subjects = []) {
    Object.assign(this, entry, { subjects, colour: OTHER });
    this.subject = subjects[0];
    this.words = this.#order(0.6).map((at) => terms[entry.terms[at]].term);
    this.#all = terms;
  }

  /** Its likeliest subject names it until a person does. */
  get label() {
    return this.name ?? this.subject?.label ?? this.words.slice(0, 3).join(", ");
  }

  /** The most relevant terms, as Sievert and Shirley define relevance. */
  ranked(lambda) {
    return this.#order(lambda).map((at) => ({
      ...this.#all[this.terms[at]],
      frequency: this.probabilities[at] * this.tokens,
    }));
  }

  #order(lambda) {
    const relevance = this.lifts.map(
      (lift, at) => lambda * Math.log(this.probabilities[at]) + (1 - lambda) * Math.log(lift),
    );
    return [...relevance.keys()].sort((a, b) => relevance[b] - relevance[a]).slice(0, TERMS_SHOWN);
  }
}

/** The topics, coloured by their root subjects, and the legend for the largest roots. */
export function readTopics({ overview, subjects = [], roots = [] }) {
  const topics = overview.topics.map((entry, at) => new Topic(entry, overview.terms, subjects[at]));
  const size = (group) => group.reduce((sum, topic) => sum + topic.share, 0);
  const byRoot = Map.groupBy(
    topics.filter((topic) => topic.subject),
    (topic) => topic.subject.path[0],
  );
  const groups = [...byRoot.values()].sort((a, b) => size(b) - size(a)).slice(0, COLOURS);
  for (const [rank, group] of groups.entries()) for (const topic of group) topic.colour = colourAt(rank);
  const labels = new Map(roots);
  const legend = groups.map(([{ subject, colour }]) => ({
    label: labels.get(subject.path[0]) ?? subject.path[0],
    colour,
  }));
  const hasOthers = legend.length > 0 && topics.some((topic) => topic.colour === OTHER);
  return { topics, legend: hasOthers ? [...legend, { label: "Other, or none", colour: OTHER }] : legend };
}
