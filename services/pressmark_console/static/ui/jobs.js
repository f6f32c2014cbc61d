// Following a job, and showing how far it has come.

import { download, get, patiently, pause, post, v1 } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, percent } from "../core/format.js";
import { button } from "./controls.js";

export const isLive = (job) => job.status === "queued" || job.status === "running";

/** Resolves to the job's result. It is asked for less and less often, down to once a second. */
export async function resultOf(id, signal, onProgress = () => {}) {
  for (let wait = 100; ; wait = Math.min(1.3 * wait, 1000)) {
    const job = await patiently(() => get(v1`/jobs/${id}`));
    signal?.throwIfAborted();
    if (job.status === "succeeded") return job.result;
    if (!isLive(job))
      throw Object.assign(new Error(job.error?.detail ?? "The job was cancelled."), { status: 409 });
    onProgress(job);
    await pause(wait);
  }
}

/** A progress bar with a Cancel button, and the promise of the job's result. */
export function watch(id, title, signal, onProgress = () => {}) {
  const bar = h("progress", { "aria-label": title });
  const words = h("span", { class: "muted" });
  const cancel = button("Cancel", () => post(v1`/jobs/${id}/cancel`), { kind: "small" });
  const result = resultOf(id, signal, (job) => {
    const { done, total } = job.progress;
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
    fill(words, describe(job));
    onProgress(job);
  });
  const progress = h(
    "div",
    { class: "job" },
    h("div", { class: "row" }, h("strong", {}, title), words, cancel),
    bar,
  );
  return { progress, result };
}

function describe({ status, progress: { done, total, stage, waiting_for: obstacle } }) {
  if (status === "queued") return obstacle ?? "Waiting for a worker";
  if (!total) return "Starting";
  return stage === "sweeps" ? `${count(done)} of ${count(total)} sweeps` : percent(done / total);
}

/** Saves the file that a job makes, even if the view has been left by then. */
export async function downloadResult(job, stem) {
  const result = await resultOf(job.id);
  await download(result.url, `${stem}.${result.url.split(".").pop()}`);
  return result;
}
