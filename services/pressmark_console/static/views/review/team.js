// Which books the other reviewers have open. Each tab is one reviewer.

import { post, v1 } from "../../core/api.js";
import { token } from "../../core/format.js";

const STORED = "pressmark.reviewer";
const MOST_CANDIDATES = 200;

if (!sessionStorage.getItem(STORED)) sessionStorage.setItem(STORED, token());

/** Claims go one after another, also from one view to the next, so that the last one stands. */
let claiming = Promise.resolve();

export class Team {
  #path;
  #others = new Map();

  constructor(subscription) {
    this.#path = v1`/subscriptions/${subscription}/claims`;
  }

  /** Who else has the book open, if anyone. */
  holderOf(document) {
    return this.#others.get(document);
  }

  /** Resolves to the first of `documents` that is free, which is then this reviewer's. */
  claim(documents) {
    const call = async () => {
      const reviewer = sessionStorage.getItem(STORED);
      const { document, others } = await post(this.#path, {
        reviewer,
        documents: documents.slice(0, MOST_CANDIDATES),
      });
      this.#others = new Map(others.map((other) => [other.document, other.by ?? "Someone else"]));
      return document;
    };
    return (claiming = claiming.then(call, call));
  }
}
