// One step of setting up: a form that starts jobs, the jobs as they run, and what there is already.

import { traceChart } from "../../charts/trace.js";
import { every, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { bare } from "../../core/format.js";
import { form, submitButton } from "../../ui/controls.js";
import { watch } from "../../ui/jobs.js";
import { cell, table } from "../../ui/layout.js";
import { notice, toast } from "../../ui/states.js";

/** The jobs of the steps' services that have not ended, whoever started them. */
export async function liveJobs(steps) {
  const services = [...new Set(steps.map((step) => step.service))];
  const lists = services.flatMap((service) =>
    ["queued", "running"].map((status) => every(v1`/${service}/jobs`, { status })),
  );
  return (await Promise.all(lists)).flat();
}

/**
 * A step has `fields(desk)`, which gives `{controls, start(values), update?(held)}`; `done(result, desk)` and
 * perhaps `ended(job)`, for what to say of a job; and `columns`, `cells(item)` and `manage(item, desk)` for
 * what the suite holds in its `collection`.
 *
 * The `desk` has the `place`, what is `held`, `refresh()`, `follow(job, title?)` and `say(content)`.
 */
export function stepCard(place, step, { number, held, live, refresh }) {
  const [jobs, existing] = [h("div", { class: "stack jobs" }), h("div")];
  const badge = h("span", { class: "step-number" }, number);
  const following = new Map();
  const say = (...content) => jobs.prepend(h("div", { class: "stack ended" }, content));
  const desk = { place, held, refresh, follow, say };

  /** Resolves, when the job has ended, to its result if it has one. */
  async function follow({ id, target }, title = step.doing, done = step.done) {
    const [slot, chart] = [h("div", { class: "stack" }), traceChart()];
    const caption = h("h4", {}, "Log-likelihood per token, by sweep");
    const { progress, result } = watch(id, title, place.signal, (job) => {
      if (!job.progress.trace?.length) return;
      if (!caption.isConnected) slot.append(caption, chart.element);
      chart.show(job.progress.trace, job.progress.total);
    });
    following.set(id, bare(target ?? ""));
    place.settle({ [step.kind]: [...new Set([...place.all(step.kind), id])] });
    jobs.prepend(fill(slot, progress));
    const [{ value }] = await Promise.allSettled([result]);
    following.delete(id);
    if (place.signal.aborted) return undefined;
    await refresh().catch(toast);
    const failed = (error) => [
      notice("bad", title !== step.doing && `${title}: `, error.message),
      error.job && step.ended?.(error.job),
    ];
    fill(slot, await result.then((made) => done(made, desk)).catch(failed));
    slot.classList.add("ended");
    return value;
  }

  async function start(values) {
    if (step.buildsOnce && [...following.values()].includes(values.id)) {
      throw new Error(`${values.id} is being made already. Let that end, or cancel it.`);
    }
    for (const each of jobs.querySelectorAll(".ended")) each.remove();
    place.set({ [step.kind]: [...following.keys()] });
    await fields.start(values);
  }

  const fields = step.fields(desk);
  function update(now) {
    desk.held = now;
    const items = now[step.collection];
    const row = (item) => h("tr", {}, step.cells(item), cell(step.manage(item, desk)));
    const rows = h("tbody", {}, items.map(row));
    fill(existing, items.length ? table([...step.columns, ""], rows) : h("p", { class: "none" }, step.none));
    badge.classList.toggle(
      "done",
      items.some((item) => !item.built_in),
    );
    fields.update?.(now);
  }

  update(held);
  const running = new Map(live.filter((job) => job.kind === step.kind).map((job) => [job.id, job]));
  for (const id of new Set([...place.all(step.kind), ...running.keys()])) follow(running.get(id) ?? { id });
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
