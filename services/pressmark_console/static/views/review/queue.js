// The results in one state, read a page at a time, and the verdicts given on them.

import { get, post, send, v1 } from "../../core/api.js";

const PAGE = 50;
const READ_AHEAD = 10;

export class Queue {
  results = [];
  counts;
  #subscription;
  #state;
  #cursor;
  #reading;
  #verdicts = [];

  constructor(subscription, state) {
    [this.#subscription, this.#state] = [subscription, state];
  }

  get canUndo() {
    return this.#verdicts.length > 0;
  }

  async #read(query) {
    const page = await get(v1`/subscriptions/${this.#subscription}/results`, query);
    this.counts = page.counts;
    return page;
  }

  /** Reads on if `at` is near the end of what has been read. Resolves to whether it did. */
  async readAround(at) {
    if (this.#cursor === null || at < this.results.length - READ_AHEAD) return false;
    const order = this.#state === "confirmed" ? "newest" : "least_sure";
    this.#reading ??= this.#read({ state: this.#state, order, limit: PAGE, cursor: this.#cursor })
      .then((page) => {
        const known = new Set(this.results.map((result) => result.document));
        this.results.push(...page.items.filter((result) => !known.has(result.document)));
        this.#cursor = page.next_cursor;
      })
      .finally(() => (this.#reading = undefined));
    await this.#reading;
    return true;
  }

  /** The book's place. One that a link names is put first if it is not on the pages read so far. */
  async placeOf(document) {
    const at = this.results.findIndex((result) => result.document === document);
    if (at >= 0 || !document) return Math.max(at, 0);
    const { items } = await this.#read({ document });
    this.results.unshift(...items.filter((result) => result.state !== "deleted"));
    return 0;
  }

  /** The book keeps its place in the list, so that a slip can be seen and mended. */
  async confirm(at, subjects) {
    const { document, sequence } = this.results[at];
    await this.#judge(at, post(v1`/subscriptions/${this.#subscription}/feedback`, { document, subjects, sequence }));
    if (this.results[at].sequence !== sequence) this.#verdicts.push(at);
  }

  /** Takes the last verdict back, and gives the place of its book. */
  async undo() {
    const at = this.#verdicts.at(-1);
    const { document, sequence } = this.results[at];
    await this.#judge(at, send("DELETE", v1`/subscriptions/${this.#subscription}/feedback/${document}?sequence=${sequence}`));
    this.#verdicts.pop();
    return at;
  }

  /** If someone else was first, their result takes the book's place, and nothing of it can be undone here. */
  async #judge(at, call) {
    try {
      this.#replace(at, await call);
    } catch (error) {
      if (error.current) {
        this.#replace(at, error.current);
        this.#verdicts = this.#verdicts.filter((each) => each !== at);
      }
      throw error;
    }
  }

  #replace(at, result) {
    this.counts[this.results[at].state]--;
    this.counts[result.state]++;
    this.results[at] = result;
  }
}
