// One step of setting up: a form that starts a job, the job as it runs, and what there is already.

import { traceChart } from "../../charts/trace.js";
import { get, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { form, submitButton } from "../../ui/controls.js";
import { isLive, watch } from "../../ui/jobs.js";
import { table } from "../../ui/layout.js";
import { notice } from "../../ui/states.js";

/** For each step, the ids of its jobs that have not ended, whoever started them. */
export function liveJobs(steps) {
  const of = async ({ service, kind }) => (await get(v1`/${service}/jobs`, { kind, limit: 10 })).items;
  return Promise.all(steps.map(async (step) => (await of(step)).filter(isLive).map((job) => job.id)));
}

/**
 * A step gives its `fields(held)` as `{controls, update?}`, `start(values, held)` for a job, `done(result)`
 * for what to say of it, and `columns` and `cells(item)` for what the suite holds in its `collection`.
 */
export function stepCard(place, step, { number, held, live, refresh }) {
  const [jobs, existing] = [h("div", { class: "stack" }), h("div", { class: "wide" })];
  const badge = h("span", { class: "step-number" }, number);

  async function follow(id) {
    const [slot, chart] = [h("div", { class: "stack" }), traceChart()];
    const title = h("h4", {}, "Log-likelihood per token, by sweep");
    const { progress, result } = watch(id, step.doing, place.signal, (job) => {
      if (!job.progress.trace?.length) return;
      if (!title.isConnected) slot.append(title, chart.element);
      chart.show(job.progress.trace, job.progress.total);
    });
    jobs.prepend(fill(slot, progress));
    try {
      const [done] = await Promise.all([result.then(step.done), result.then(refresh)]);
      fill(slot, done);
    } catch (error) {
      fill(slot, notice("bad", error.message));
    }
    slot.classList.add("ended");
  }

  async function start(values) {
    const job = await step.start(values, held);
    for (const each of jobs.querySelectorAll(".ended")) each.remove();
    place.set({ [step.kind]: job.id });
    follow(job.id);
  }

  const fields = step.fields(held);
  function update(now) {
    held = now;
    const items = held[step.collection];
    const rows = h(
      "tbody",
      {},
      items.map((item) => h("tr", {}, step.cells(item))),
    );
    fill(existing, items.length ? table(step.columns, rows) : h("p", { class: "none" }, step.none));
    badge.classList.toggle(
      "done",
      items.some((item) => !item.built_in),
    );
    fields.update?.(held);
  }

  update(held);
  for (const id of new Set([...live, ...place.all(step.kind)])) follow(id);
  const element = h(
    "section",
    { class: "card step", "aria-label": step.title },
    h(
      "div",
      {},
      h("header", {}, badge, h("div", {}, h("h2", {}, step.title), h("p", {}, step.note))),
      form({ class: "stack" }, start, fields.controls, h("div", {}, submitButton(step.action))),
    ),
    h("div", { class: "stack" }, jobs, existing),
  );
  return { element, update };
}
