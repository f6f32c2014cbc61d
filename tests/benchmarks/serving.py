"""The serving half of the benchmark: a real `pressmark serve`, timed from outside."""

import subprocess
import sys
import time
from itertools import chain, islice
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode

from pressmark.client import Client
from pressmark.document import Document
from pressmark.formats.vocabularies import read_vocabulary
from pressmark.lda.machine import usable_cpus
from pressmark.lda.settings import MAX_ITERATIONS, choose_settings
from pressmark.lda.training import train
from pressmark.text.analyser import Analyser
from pressmark.text.bags import count_terms
from pressmark_cli.hosting.supervisor import MAX_BULK_WORKERS
from tests.benchmarks.annif_peer import Annif, text_of
from tests.benchmarks.sampling.bench import USUAL_TOPICS, Row
from tests.benchmarks.serving_stage import (
    CORPUS,
    LCC,
    MODEL,
    Stage,
    body_of,
    job_seconds,
    latencies,
    quiet_suite,
    repeated,
)
from tests.harness.api import eventually
from tests.harness.suite import PRESSMARK, Server

EMBED_TIMES_EMPTY = 4
CLASSIFY_SPEED_UP = 2.5
JOB_TIMES_SAMPLING = 1.3
BUSY_TIMES_IDLE = 3
BULK_BOOKS_A_SECOND = 700
READY_SECONDS, HELP_SECONDS = 10, 0.3
ANNIF_BACKEND = "svc"
_CLASSIFY = f"/v1/classifiers/{LCC}/classify"


def over_http(bench):
    vocabulary, _ = read_vocabulary(bench.lcc)
    annif = Annif.install(bench.peers)
    rows = []
    with quiet_suite(bench.scratch / "suite") as suite, Client(suite.url) as client:
        stage = Stage.set_up(suite, client, bench.books, vocabulary)

        def add(row):
            print(f"{row.name}: {row.ours}; {row.theirs}; {row.result}", file=sys.stderr)
            rows.append(row)

        add(whole_job(stage, sweeps=bench.sweeps * 5 // 2))
        client.upload_vocabulary(LCC, bench.lcc).wait()
        client.build_classifier(
            LCC, LCC, model=MODEL, labels={"corpus": CORPUS, "scheme": LCC}, encoder="none"
        ).wait()
        add(embed_against_empty(stage, bench.scratch))
        examples = [(text_of(book), book.subjects[LCC]) for book in stage.books if book.subjects]
        project = annif.train(bench.scratch / "annif", ANNIF_BACKEND, vocabulary, examples)
        add(classify_against_annif(stage, project, len(examples)))
        add(classify_during_training(stage))
        add(bulk(stage, "classification", client.classify_corpus, client.classify, LCC, "subjects"))
        add(bulk(stage, "embedding", client.embed_corpus, client.embed, MODEL, "topics"))
        add(second_start(suite))
    return [*rows, help_time()]


def whole_job(stage, sweeps):
    """The two sides sample the same chain, which their likelihoods show."""
    analyser, asked = Analyser(), {"topics": USUAL_TOPICS, "iterations": sweeps, "seed": 1}
    bags = count_terms(map(Document.from_json, stage.client.documents(CORPUS)), analyser)

    def both():
        job = stage.client.train(MODEL, CORPUS, threads=1, **asked)
        whole, ends, started = job_seconds(job), [], time.perf_counter()
        settings = choose_settings(bags, **asked)
        alone = train(
            bags, analyser, settings, threads=1, on_sweep=lambda _: ends.append(time.perf_counter())
        )
        if job.wait()["log_likelihood_per_token"] != alone.model.log_likelihood_per_token:
            raise RuntimeError("The job and the sampling alone made different models.")
        return whole, ends[-1] - started

    pairs = repeated(both, 150)
    whole, alone = map(median, zip(*pairs, strict=True))
    return Row(
        f"A whole training job, K = {USUAL_TOPICS}, {sweeps} sweeps",
        f"{whole:.1f} s",
        f"its sampling alone: {alone:.1f} s",
        f"{whole / alone:.2f}x the time",
        f"within {JOB_TIMES_SAMPLING}x",
        whole / alone <= JOB_TIMES_SAMPLING,
        f"one thread, default settings, {len(bags):,} books, {len(bags.words):,} tokens; runs: {len(pairs)}",
        {"seconds": pairs},
    )


def embed_against_empty(stage, folder):
    command = (sys.executable, Path(__file__).with_name("serving_empty.py"))
    with Server(folder, command=command) as empty:
        rounds = stage.in_turns(
            lambda books: latencies(
                f"{stage.suite.url}/v1/embeddings", (body_of(b, model=MODEL) for b in books)
            ),
            lambda books: latencies(f"{empty.url}/readyz", [None] * len(books)),
        )
    return _slower_row(
        f"Embed one book over HTTP, K = {USUAL_TOPICS}", "an empty route", rounds, EMBED_TIMES_EMPTY
    )


def classify_against_annif(stage, project, labelled):
    def forms(books):
        return (urlencode({"text": text_of(book), "limit": 5}).encode() for book in books)

    with project.serving() as url:
        rounds = stage.in_turns(
            lambda books: _classify(stage, books),
            lambda books: latencies(url, forms(books), "application/x-www-form-urlencoded"),
        )
    ours, theirs = map(_median, rounds)
    return Row(
        "Classify one book over HTTP, with evidence",
        _milliseconds(rounds[0]),
        f"Annif ({ANNIF_BACKEND}): {_milliseconds(rounds[1])}",
        f"{theirs / ours:.1f}x",
        f"{CLASSIFY_SPEED_UP}x",
        theirs / ours >= CLASSIFY_SPEED_UP,
        f"LCC with the labels of {labelled:,} books, no encoder; {_method(rounds)}",
        _figures(rounds),
    )


def classify_during_training(stage):
    def busy(books):
        job = stage.client.train("busy", CORPUS, topics=USUAL_TOPICS, iterations=MAX_ITERATIONS)
        eventually(
            lambda: job.refresh() or job.has_ended or job.json["progress"].get("stage") == "sweeps", 600
        )
        times = _classify(stage, books)
        job.refresh()
        if job.has_ended:
            raise RuntimeError(f"The training ended before the requests did: {job.json}")
        job.cancel()
        eventually(lambda: job.refresh() or job.has_ended)
        return times

    rounds = stage.in_turns(busy, lambda _: _classify(stage, stage.new_books()))
    return _slower_row("Classify during a training on every core", "idle", rounds, BUSY_TIMES_IDLE)


def bulk(stage, name, start, singly, target, field):
    cores, count = min(usable_cpus(), MAX_BULK_WORKERS), len(stage.books)

    def once():
        before, job = _cpu_seconds(stage.suite), start(CORPUS, target)
        seconds, used = job_seconds(job), _cpu_seconds(stage.suite) - before
        expected = singly(islice(stage.client.documents(CORPUS), 50), target)
        if [each[field] for each in islice(job.results(), 50)] != [each[field] for each in expected]:
            raise RuntimeError(f"Bulk {name} gave other answers than requests do.")
        return seconds, used

    runs = repeated(once, 40)
    seconds, used = map(median, zip(*runs, strict=True))
    rate = count / seconds / cores
    return Row(
        f"Bulk {name}",
        f"{count:,} books in {seconds:.1f} s",
        "",
        f"{rate:,.0f} books a second a core",
        f"{BULK_BOOKS_A_SECOND}",
        rate >= BULK_BOOKS_A_SECOND,
        f"the whole job on {cores} cores; {count / used:,.0f} a second of the suite's CPU; runs: {len(runs)}",
        {"books": count, "cores": cores, "seconds_and_cpu_seconds": runs},
    )


def second_start(suite):
    def once():
        suite.stop()
        return _timed(suite.start)

    return _within_row("A second `serve`, to ready", repeated(once, 40), READY_SECONDS)


def help_time():
    times = [
        _timed(subprocess.run, [*PRESSMARK, "--help"], check=True, capture_output=True) for _ in range(11)
    ]
    return _within_row("`pressmark --help`", times, HELP_SECONDS)


def _classify(stage, books):
    return latencies(stage.suite.url + _CLASSIFY, map(body_of, books))


def _slower_row(name, baseline, rounds, bound):
    ratio = _median(rounds[0]) / _median(rounds[1])
    ours, theirs = _milliseconds(rounds[0]), f"{baseline}: {_milliseconds(rounds[1])}"
    result, target = f"{ratio:.1f}x the time", f"within {bound}x"
    return Row(name, ours, theirs, result, target, ratio <= bound, _method(rounds), _figures(rounds))


def _within_row(name, times, bound):
    seconds, note = median(times), f"median of {len(times)}"
    return Row(name, f"{seconds:.2f} s", "", "", f"{bound} s", seconds <= bound, note, {"seconds": times})


def _median(rounds):
    return median(chain(*rounds))


def _milliseconds(rounds):
    return f"{_median(rounds) * 1e3:.2f} ms (p95 {quantiles(chain(*rounds), n=20)[-1] * 1e3:.2f})"


def _method(rounds):
    return f"medians of {sum(map(len, rounds[0])):,} new books, in {len(rounds[0])} alternating rounds"


def _figures(rounds):
    return {"median_seconds_by_round": [list(map(median, side)) for side in rounds]}


def _cpu_seconds(suite):
    return sum(sum(process.cpu_times()[:2]) for process in suite.family())


def _timed(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started
