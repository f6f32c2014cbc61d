// Giving verdicts and taking them back. What can be undone outlasts a reload of the tab.

import { post, send, v1 } from "../../core/api.js";

const MOST_STEPS = 200;

export class Verdicts {
  #id;
  #stored;
  /** A step is what one Undo takes back: `{document, before, after}` for each book, with its two sequences. */
  #steps;

  constructor({ id, created_at: created }) {
    this.#id = id;
    this.#stored = `pressmark.undo ${id} ${created}`;
    this.#steps = JSON.parse(sessionStorage.getItem(this.#stored)) ?? [];
  }

  get canUndo() {
    return this.#steps.length > 0;
  }

  /**
   * Confirms `fields` for the result as it was `seen`, and resolves to the new one. If the result has changed
   * since, the error has it as `current`. Verdicts that share a `step` are undone together.
   */
  async give(seen, fields, step = []) {
    const result = await post(v1`/subscriptions/${this.#id}/feedback`, {
      document: seen.document,
      sequence: seen.sequence,
      ...fields,
    });
    if (result.sequence !== seen.sequence) {
      step.push({ document: seen.document, before: seen.sequence, after: result.sequence });
      this.#keep(this.#steps.includes(step) ? this.#steps : [...this.#steps, step]);
    }
    return result;
  }

  withdraw({ document, sequence }) {
    return send("DELETE", v1`/subscriptions/${this.#id}/feedback/${document}?sequence=${sequence}`);
  }

  /** Takes the last step back. Resolves to the results now: those `undone`, and those `changed` by others since. */
  async undo() {
    const [step, undone, changed] = [this.#steps.at(-1), [], []];
    while (step.length) {
      const { document, before, after } = step.at(-1);
      try {
        undone.push(await this.withdraw({ document, sequence: after }));
        // The book is as an earlier verdict of this reviewer left it, under a new sequence.
        const earlier = this.#steps
          .flat()
          .find((each) => each.document === document && each.after === before);
        if (earlier) earlier.after = undone.at(-1).sequence;
      } catch (error) {
        if (!error.current) throw error;
        changed.push(error.current);
      }
      step.pop();
      this.#keep(this.#steps.filter((each) => each.length));
    }
    return { undone, changed };
  }

  #keep(steps) {
    this.#steps = steps.slice(-MOST_STEPS);
    sessionStorage.setItem(this.#stored, JSON.stringify(this.#steps));
  }
}
