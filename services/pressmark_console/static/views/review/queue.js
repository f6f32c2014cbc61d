// The results that a filter finds, read a page at a time and kept up to date.

import { get, v1 } from "../../core/api.js";

const PAGE = 50;
const LONGEST_PAGE = 1000;

export class Queue {
  results = [];
  /** Of the whole subscription, by state. */
  counts;
  #path;
  #filter;
  #cursor;
  #total;
  #reading = Promise.resolve();
  /** The books that stay listed although the filter no longer finds them, so that a slip can be seen. */
  #kept = new Set();
  #writes = 0;
  #latest;

  constructor(subscription, filter) {
    [this.#path, this.#filter] = [v1`/subscriptions/${subscription}/results`, filter];
  }

  get hasMore() {
    return Boolean(this.#cursor);
  }

  /** How many books the filter finds, on all pages. */
  get total() {
    return this.#total ?? this.counts[this.#filter.state];
  }

  /** Whether a listed result still has a state that the filter asks for. */
  finds(result) {
    return [this.#filter.state].flat().includes(result.state);
  }

  indexOf(document) {
    return this.results.findIndex((result) => result.document === document);
  }

  /** One book's result as it is now, whether or not the filter finds it. */
  async fetch(document) {
    return (await get(this.#path, { document })).items[0];
  }

  /** Lists a result that a call has just given, in its book's place or else first. */
  put(result) {
    const at = this.indexOf(result.document);
    if (at < 0) this.results.unshift(result);
    else if (result.sequence >= this.results[at].sequence) this.results[at] = result;
    this.#kept.add(result.document);
    this.#writes++;
    this.#latest = undefined;
  }

  /** The same for a change of the reviewer's own, which the counts follow at once. */
  putOwn(result) {
    const before = this.results[this.indexOf(result.document)];
    this.counts[before?.state ?? "confirmed"]--;
    this.counts[result.state]++;
    this.put(result);
  }

  readMore() {
    const cursor = this.#cursor;
    return this.#inTurn(async () => {
      if (!cursor || cursor !== this.#cursor) return;
      const page = await get(this.#path, { ...this.#filter, limit: PAGE, cursor });
      this.results.push(...page.items.filter((result) => this.indexOf(result.document) < 0));
      this.#cursor = page.next_cursor;
    });
  }

  /** Reads the list again if any result has changed, and resolves to whether it did. `open()` stays listed. */
  refresh(open = () => undefined) {
    return this.#inTurn(async () => {
      const writes = this.#writes;
      const latest = (await get(this.#path, { order: "newest", limit: 1 })).items[0]?.sequence ?? 0;
      if (latest === this.#latest) return false;
      const wanted = Math.max(PAGE, this.results.length - this.#kept.size);
      const fresh = [];
      let page;
      do {
        const limit = Math.min(LONGEST_PAGE, wanted - fresh.length);
        page = await get(this.#path, { ...this.#filter, limit, cursor: page?.next_cursor });
        fresh.push(...page.items);
      } while (page.next_cursor && fresh.length < wanted);
      // A verdict that was given meanwhile is newer than what has been read.
      if (writes !== this.#writes) return false;
      [this.#latest, this.#cursor, this.#total, this.counts] = [
        latest,
        page.next_cursor,
        page.total,
        page.counts,
      ];
      this.#merge(fresh, new Set([...this.#kept, open()]));
      return true;
    });
  }

  /** The books of `staying` that `fresh` lacks keep their places. */
  #merge(fresh, staying) {
    const listed = new Map(fresh.map((result) => [result.document, result]));
    const merged = [...listed.values()];
    let after = -1;
    for (const result of this.results) {
      if (listed.has(result.document)) after = merged.indexOf(listed.get(result.document));
      else if (staying.has(result.document)) merged.splice(++after, 0, result);
    }
    this.results = merged;
  }

  #inTurn(read) {
    return (this.#reading = this.#reading.then(read, read));
  }
}
