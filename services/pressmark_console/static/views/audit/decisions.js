// Decisions on an audit's findings. They are verdicts of a subscription to the catalogue, so Review shows them too.

import { get, post, send, v1 } from "../../core/api.js";
import { ids, newest } from "../../core/inventory.js";
import { ownScheme, verdictOf } from "../../ui/codes.js";
import { picker } from "../../ui/controls.js";
import { resultOf } from "../../ui/jobs.js";

const LONGEST_NAME = 64;

export class Decisions {
  /** The id of the subscription. There may be none until the first decision. */
  subscription;
  #place;
  #audit;
  #fitting;
  /** The scheme of the codes, or null for the vocabulary's own. */
  #scheme;
  #subscribing;

  constructor(place, audit, classifier, subscriptions) {
    [this.#place, this.#audit] = [place, audit];
    this.#scheme =
      classifier.mappings.includes(audit.suggested_scheme) && audit.suggested_scheme !== ownScheme(classifier)
        ? audit.suggested_scheme
        : null;
    const ships = (each) =>
      this.#scheme ? each.schemes.includes(this.#scheme) : each.vocabulary === audit.vocabulary;
    this.#fitting = subscriptions.filter((each) => each.corpus === audit.corpus && ships(each));
    this.subscription = (
      this.#fitting.find(({ id }) => id === place.get("subscription")) ?? newest(this.#fitting)
    )?.id;
    place.set({ subscription: this.subscription });
  }

  picker() {
    return (
      this.#fitting.length > 1 && picker(this.#place, "Decisions in", "subscription", ids(this.#fitting))
    );
  }

  /** The results of these books, by id. */
  async resultsOf(documents) {
    if (!this.subscription || !documents.length) return new Map();
    const query = { document: documents, limit: documents.length };
    const { items } = await get(v1`/subscriptions/${this.subscription}/results`, query);
    return new Map(items.map((result) => [result.document, result]));
  }

  /** The subjects that a person has confirmed, if any has. */
  decided(result) {
    return result?.state === "confirmed" && (this.#scheme ? result.schemes[this.#scheme] : result.subjects);
  }

  /** `seen` is the book's result as it was shown. If it has changed since, the error has it as `current`. */
  async decide(document, codes, seen) {
    const subscription = await this.#subscribed();
    // A book that had no result when it was listed may have been confirmed by now.
    const result = seen ?? (await this.resultsOf([document])).get(document);
    if (!seen && this.decided(result))
      throw Object.assign(new Error("It is confirmed already."), { current: result });
    const verdict = {
      document,
      ...verdictOf(this.#audit.suggested_scheme, codes),
      scheme: this.#scheme,
      sequence: result?.sequence,
    };
    return post(v1`/subscriptions/${subscription}/feedback`, verdict);
  }

  /** Puts the books with this verdict into Review's queue. Resolves to the job's result. */
  async sendToReview(job, verdict) {
    const fields = { subscription: await this.#subscribed(), verdicts: [verdict] };
    return resultOf((await post(v1`/reports/${job}/reviews`, fields)).id, this.#place.signal);
  }

  undo({ document, sequence }) {
    return send("DELETE", v1`/subscriptions/${this.subscription}/feedback/${document}?sequence=${sequence}`);
  }

  async #subscribed() {
    if (!this.subscription) {
      this.#subscribing ??= this.#subscribe().finally(() => (this.#subscribing = undefined));
      this.subscription = await this.#subscribing;
      this.#place.set({ subscription: this.subscription });
    }
    return this.subscription;
  }

  async #subscribe() {
    const { corpus, classifier, suggested_scheme: scheme } = this.#audit;
    const id = `audit-${scheme}-${corpus}`.replace(/[^\w.-]/g, "-").slice(0, LONGEST_NAME);
    try {
      await post(v1`/subscriptions`, { id, corpus, classifier, schemes: this.#scheme && [this.#scheme] });
    } catch (error) {
      // A colleague's first decision may have made it a moment ago.
      if (error.status !== 409 || (await get(v1`/subscriptions/${id}`)).corpus !== corpus) throw error;
    }
    return id;
  }
}
