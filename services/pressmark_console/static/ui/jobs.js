// Following a job, and showing how far it has come.

import { ApiError, download, get, patiently, pause, post, v1 } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, percent } from "../core/format.js";
import { button } from "./controls.js";
import { notice } from "./states.js";

export const isLive = (job) => job.status === "queued" || job.status === "running";

/** Resolves to the job's result, or fails with an error that has the `job`. It asks at most once a second in the end. */
export async function resultOf(id, signal, onProgress = () => {}) {
  for (let wait = 100; ; wait = Math.min(1.3 * wait, 1000)) {
    const job = await patiently(() => get(v1`/jobs/${id}`));
    signal?.throwIfAborted();
    if (job.status === "succeeded") return job.result;
    if (!isLive(job))
      throw Object.assign(new ApiError(job.error?.detail ?? "The job was cancelled.", 409), { job });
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

/** A job's progress bar, and in its place what `show` makes of the result, or why there is none. */
export function following(id, title, signal, show) {
  const { progress, result } = watch(id, title, signal);
  const region = h("div", { class: "stack" }, progress);
  result
    .then(show)
    .catch((error) => notice("bad", error.message))
    .then((content) => fill(region, content));
  return region;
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
