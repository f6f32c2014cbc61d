"""The serving half of the benchmark: a real `pressmark serve`, timed from outside."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from statistics import fmean, median, quantiles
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
from tests.benchmarks import throughput
from tests.benchmarks.annif_peer import Annif, text_of
from tests.benchmarks.labelled_books import Data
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
DEFAULT_SPEED_UP, NO_ENCODER_SPEED_UP = 1, 3
JOB_TIMES_SAMPLING = 1.3
BUSY_TIMES_IDLE = 3
BULK_BOOKS_A_SECOND = 700
IDLE_BYTES = 1e9
READY_SECONDS, HELP_SECONDS = 10, 0.3
ANNIF_BACKEND = "svc"
_NO_ENCODER, _BISAC = "plain", "bisac"


def over_http(bench):
    vocabulary, _ = read_vocabulary(bench.lcc)
    annif = Annif.install(bench.peers)
    rows = []
    with quiet_suite(bench.scratch / "suite") as suite, Client(suite.url) as client:

        def add(row):
            print(f"{row.name}: {row.ours}; {row.theirs}; {row.result}", file=sys.stderr)
            rows.append(row)

        add(idle_memory(suite))
        stage = Stage.set_up(suite, client, bench.books, vocabulary)
        add(whole_job(stage, sweeps=bench.sweeps * 5 // 2))
        client.upload_vocabulary(LCC, bench.lcc).wait()
        asked = {"model": MODEL, "labels": {"corpus": CORPUS, "scheme": LCC}}
        client.build_classifier(LCC, LCC, **asked).wait()
        client.build_classifier(_NO_ENCODER, LCC, **asked, encoder="none").wait()
        add(embed_against_empty(stage, bench.scratch))
        project = _annif_project(annif, bench.scratch / LCC, vocabulary, stage.books, LCC)
        with project.serving() as url:
            add(against_annif(stage, url, LCC, "an academic book", fmean, DEFAULT_SPEED_UP))
            add(
                against_annif(stage, url, _NO_ENCODER, "one without the encoder", median, NO_ENCODER_SPEED_UP)
            )
        add(trade_against_annif(stage, annif, bench))
        add(classify_during_training(stage))
        for row in throughput.rates(stage, LCC):
            add(row)
        add(bulk_embedding(stage))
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


def _annif_project(annif, folder, vocabulary, books, scheme):
    examples = [(text_of(book), book.subjects[scheme]) for book in books if book.subjects]
    return annif.train(folder, ANNIF_BACKEND, vocabulary, examples)


def against_annif(stage, url, classifier, what, average, bound):
    def forms(books):
        return (urlencode({"text": text_of(book), "limit": 5}).encode() for book in books)

    _load_everywhere(stage, classifier)
    rounds = stage.in_turns(
        lambda books: _classify(stage, books, classifier),
        lambda books: latencies(url, forms(books), "application/x-www-form-urlencoded"),
    )
    ours, theirs = (average(chain(*side)) for side in rounds)
    return Row(
        f"Classify {what} over HTTP, by the {'mean' if average is fmean else 'median'}",
        f"{ours * 1e3:.2f} ms",
        f"Annif ({ANNIF_BACKEND}): {theirs * 1e3:.2f} ms",
        f"{theirs / ours:.2f}x",
        f"{bound}x",
        theirs / ours >= bound,
        f"both learnt from the same labelled books; {_method(rounds)}",
        _figures(rounds),
    )


def _load_everywhere(stage, classifier):
    """Each of the server's processes loads a classifier once. Annif's is loaded before it is timed, too."""
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda book: _classify(stage, [book], classifier), stage.books[:64]))


def trade_against_annif(stage, annif, bench):
    """In BISAC, learnt from the sections of the training books."""
    data, client = Data(bench.lcc.parents[1]), stage.client
    labelled, unseen = data.labelled("trade/en-train", _BISAC), data.books("trade/en-dev")
    client.create_corpus(_BISAC)
    client.add_documents(_BISAC, ({"id": str(n), **book.to_json()} for n, book in enumerate(labelled)))
    client.upload_vocabulary(_BISAC, data.folder / "trade/bisac.csv").wait()
    client.build_classifier(_BISAC, _BISAC, labels={"corpus": _BISAC, "scheme": _BISAC}).wait()
    project = _annif_project(annif, bench.scratch / _BISAC, data.vocabulary(_BISAC), labelled, _BISAC)
    with project.serving() as url:
        trade = replace(stage, unseen=iter(unseen))
        return against_annif(trade, url, _BISAC, "a trade book", fmean, DEFAULT_SPEED_UP)


def idle_memory(suite):
    """The proportional set size counts a page that several processes share once."""
    suite.api.classify("general", {"title": "Volcanoes"})
    size = sum(process.memory_full_info().pss for process in suite.family())
    note = "proportional set size of all its processes, with `general` and its encoder loaded"
    return Row("An idle suite", f"{size / 1e6:,.0f} MB", "", "", "under 1 GB", size < IDLE_BYTES, note)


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


def bulk_embedding(stage):
    cores, count, client = min(usable_cpus(), MAX_BULK_WORKERS), len(stage.books), stage.client

    def once():
        before, job = _cpu_seconds(stage.suite), client.embed_corpus(CORPUS, MODEL)
        seconds, used = job_seconds(job), _cpu_seconds(stage.suite) - before
        expected = client.embed(islice(client.documents(CORPUS), 50), MODEL)
        if [each["topics"] for each in islice(job.results(), 50)] != [each["topics"] for each in expected]:
            raise RuntimeError("Bulk embedding gave other answers than requests do.")
        return seconds, used

    runs = repeated(once, 40)
    seconds, used = map(median, zip(*runs, strict=True))
    rate = count / seconds / cores
    return Row(
        "Bulk embedding",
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


def _classify(stage, books, classifier=LCC):
    return latencies(f"{stage.suite.url}/v1/classifiers/{classifier}/classify", map(body_of, books))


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
    return f"{sum(map(len, rounds[0])):,} new books, in {len(rounds[0])} alternating rounds"


def _figures(rounds):
    return {"median_seconds_by_round": [list(map(median, side)) for side in rounds]}


def _cpu_seconds(suite):
    return sum(sum(process.cpu_times()[:2]) for process in suite.family())


def _timed(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started
