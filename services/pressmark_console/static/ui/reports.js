// Finding the job that a view shows. It is found by its inputs, and the state `report` then keeps a link on it.

import { every, post, v1 } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { when } from "../core/format.js";
import { button, form, submitButton } from "./controls.js";
import { isLive, watch } from "./jobs.js";
import { card } from "./layout.js";
import { empty, notice } from "./states.js";

const MOST_PINNED = 3;
const KINDS = {
  survey: {
    route: "coverage",
    missing: "Not surveyed yet",
    purpose: "A survey classifies every book once, and gives the profile and the coverage.",
    action: "Survey the books",
    doing: "Surveying",
  },
  audit: {
    route: "audits",
    missing: "Not audited yet",
    purpose: "An audit reads every book without its codes, and sets them beside Pressmark's own.",
    action: "Audit the codes",
    doing: "Auditing",
  },
  enrichment: {
    route: "enrichments",
    missing: "No proposals yet",
    purpose: "Pressmark looks for the terms that each subject's books use and the vocabulary lacks.",
    action: "Propose terms",
    doing: "Looking for terms",
  },
};

export const nameOf = ({ corpus, q }) => (q ? `${corpus}, matching ${q}` : corpus);

/** Gives the finished `job`, if any, a `prompt` that starts, follows or renews one where there is need, and `start`. */
export async function findReport({ place, classifier, modelOf }, kind, books) {
  // An empty value asks for the jobs that were posted without it, so it must be sent.
  const query = new URLSearchParams({
    kind,
    classifier: classifier.reference,
    ...books,
    subject: "",
  });
  const items = await every(`/v1/reports?${query}`);
  const [finished, live] = [items.filter((each) => each.status === "succeeded"), items.find(isLive)];
  const done = finished.find((each) => place.all("report").includes(each.job)) ?? finished[0];
  const others = () => place.all("report").filter((job) => !items.some((each) => each.job === job));
  const showLatest = () => (place.set({ report: others() }), place.reload());
  if (done) place.set({ report: [...others().slice(-MOST_PINNED), done.job] });
  const words = KINDS[kind];
  const prompt = h("div", { class: "stack" });

  function follow(id) {
    const { progress, result } = watch(id, `${words.doing}: ${nameOf(books)}`, place.signal);
    fill(prompt, card({}, progress));
    const again = button("Try again", start, { kind: "small" });
    result.then(showLatest, (error) => fill(prompt, notice("bad", error.message, again)));
  }

  async function start() {
    const model = kind === "survey" && !classifier.model ? modelOf(books.corpus) : null;
    follow((await post(v1`/classifiers/${classifier.reference}/${words.route}`, { ...books, model })).id);
  }

  if (live) follow(live.job);
  else if (!done) {
    const text = `${words.purpose} It has not run for ${classifier.reference} on ${nameOf(books)}.`;
    fill(
      prompt,
      card(
        {},
        empty(words.missing, text, form({ class: "stack" }, start, h("div", {}, submitButton(words.action)))),
      ),
    );
  } else if (done !== finished[0]) {
    const text = `This was made on ${when(done.finished_at)}, and there is a later one.`;
    fill(prompt, notice("info", text, button("Show the latest", showLatest, { kind: "small" })));
  } else if (done.stale) {
    const text = `The catalogue ${books.corpus} has changed since this was made, on ${when(done.finished_at)}.`;
    fill(prompt, notice("warn", text, button("Bring up to date", start, { kind: "small" })));
  }
  return { job: done?.job, prompt, start };
}
