"""Writes the results as JSON, as a Markdown table, and as a plot of likelihood against time."""

import json
import platform
from dataclasses import asdict
from importlib.metadata import version

from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from matplotlib.figure import Figure

from pressmark.lda.machine import usable_cpus, usable_memory
from tests.benchmarks.sampling.bench import ALPHA_SUM, BETA, MIN_DOCUMENTS
from tests.benchmarks.sampling.samplers import MALLET, OURS, OURS_AVX2, TOMOTOPY

STYLES = {
    OURS: {"color": "#0b6e99", "linewidth": 2.2},
    OURS_AVX2: {"color": "#0b6e99", "linestyle": ":"},
    TOMOTOPY: {"color": "#c2571a"},
    MALLET: {"color": "#6b6b6b"},
}


def write(bench, rows, folder):
    """Returns the Markdown."""
    folder.mkdir(parents=True, exist_ok=True)
    machine = {
        "cpu": get_host_cpu_name(),
        "avx512": bool(get_host_cpu_features().get("avx512f")),
        "cpus": usable_cpus(),
        "memory_gb": round(usable_memory() / 1e9),
        "python": platform.python_version(),
        "numba": version("numba"),
    }
    workloads = [
        {"name": w.name, "books": len(w.bags), "tokens": len(w.bags.words), "terms": len(w.bags.dictionary)}
        for w in bench.workloads
    ]
    results = {"machine": machine, "workloads": workloads, "at_once": bench.at_once}
    results |= {"rows": list(map(asdict, rows)), "runs": list(map(asdict, bench.runs))}
    (folder / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    text = "\n".join([*_table(rows), "", *_method(bench, machine, workloads), ""])
    (folder / "results.md").write_text(text)
    if bench.runs:
        _plot(
            [run for run in bench.runs if run.seed == bench.seeds[0] and run.curve], folder / "likelihood.png"
        )
    return text


def _table(rows):
    yield "| | Pressmark | against | result | must reach | holds | notes |"
    yield "|---" * 7 + "|"
    for row in rows:
        holds = {True: "yes", False: "**no**", None: ""}[row.holds]
        yield f"| {' | '.join((row.name, row.ours, row.theirs, row.result, row.target, holds, row.note))} |"


def _method(bench, machine, workloads):
    vectors = "with" if machine["avx512"] else "without"
    yield f"- {machine['cpus']} CPUs ({machine['cpu']}, {vectors} AVX-512), {machine['memory_gb']} GB."
    yield "- Python {python}, numba {numba}.".format(**machine)
    for workload in workloads:
        yield "- {books:,} books as {name}: {tokens:,} tokens of {terms:,} terms.".format(**workload)
    yield f"- A term is in at least {MIN_DOCUMENTS} books. Alpha is {ALPHA_SUM:g}/K and beta {BETA}, fixed."
    if bench.runs:
        yield f"- Trainings take turns, each on one thread, {bench.at_once} at a time."
        yield "- Training rows give the median time and the mean log p(w, z) per token, over the seeds."
        yield "- Pressmark's time includes its set-up and estimates; a peer's is that of its sweeps alone."


def _plot(runs, path):
    panels = list(
        dict.fromkeys((run.workload, run.topics) for run in sorted(runs, key=lambda run: run.topics))
    )
    figure = Figure(figsize=(3.6 * len(panels), 3.6), layout="constrained")
    axes, lines = figure.subplots(1, len(panels), squeeze=False)[0], {}
    for panel, axis in zip(panels, axes, strict=True):
        for run in (run for run in runs if (run.workload, run.topics) == panel):
            (lines[run.sampler],) = axis.plot(*zip(*run.curve, strict=True), **STYLES[run.sampler])
        axis.set(title=f"K = {panel[1]:,}, {panel[0]}", xlabel="seconds", xscale="log")
        axis.xaxis.set_major_formatter("{x:g}")
        axis.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel("log-likelihood per token")
    names = [name for name in STYLES if name in lines]
    figure.legend([lines[name] for name in names], names, loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, dpi=130)
