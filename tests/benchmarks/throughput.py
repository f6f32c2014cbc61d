"""Many books through the default classifier: a bulk job, and a subscription's backlog."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from statistics import median

import numpy as np

from pressmark.lda.machine import usable_cpus
from pressmark.subjects.encoders.fetching import ENGLISH, fetch_encoder
from pressmark.subjects.encoders.networks import in_onnxruntime
from pressmark_cli.hosting.supervisor import MAX_BULK_WORKERS
from tests.benchmarks.annif_peer import text_of
from tests.benchmarks.sampling.bench import Row
from tests.benchmarks.serving_stage import job_seconds

BULK_TIMES_ENCODER = 1.0
BACKLOG_TIMES_BULK = 0.7
SECOND_WORKER = 1.5
_CORPUS, _BOOKS, _ENCODED_BOOKS, _ROUNDS = "backlist", 4000, 1000, 2


def rates(stage, classifier):
    """The sides take turns."""
    client, books, cores = stage.client, stage.books[:_BOOKS], min(usable_cpus(), MAX_BULK_WORKERS)
    client.create_corpus(_CORPUS)
    client.add_documents(_CORPUS, (book.to_json() for book in books))
    sides = {
        "encoder": lambda: _bare_encoder(books[:_ENCODED_BOOKS], cores),
        "bulk": lambda: len(books) / _bulk_seconds(client, classifier),
        "backlog": lambda: len(books) / _backlog_seconds(client, classifier),
    }
    if cores == 2:
        for count in (1, 2):
            sides[count] = lambda count=count: _with_workers(stage.suite, count, sides["backlog"])
    found = {name: [] for name in sides}
    for _ in range(_ROUNDS):
        for name, measure in sides.items():
            found[name].append(measure())

    def row(name, ours, other, theirs, bound):
        rate, their_rate = median(found[ours]), median(found[theirs])
        return Row(
            name,
            f"{rate:,.0f} books a second",
            f"{other}: {their_rate:,.0f}",
            f"{rate / their_rate:.2f}x",
            f"{bound:g}x",
            rate / their_rate >= bound,
            f"{len(books):,} books on {cores} cores, {_ROUNDS} rounds",
            {"books_a_second": [found[ours], found[theirs]]},
        )

    yield row("Bulk classification", "bulk", "the bare encoder", "encoder", BULK_TIMES_ENCODER)
    yield row("A subscription's backlog", "backlog", "a bulk job", "bulk", BACKLOG_TIMES_BULK)
    if cores == 2:
        yield row("The backlog on two workers, a core each", 2, "one worker", 1, SECOND_WORKER)


def _bare_encoder(books, cores):
    """Books a second in onnxruntime, one at a time on each core, each cut at the limit of tokens."""
    encoder, texts = fetch_encoder(ENGLISH), list(map(text_of, books))
    network = in_onnxruntime(encoder.stored.arrays["network"].tobytes())

    def encode(some):
        return [network(np.array(encoder.pieces(text))).mean(axis=0) for text in some]

    with ThreadPoolExecutor(cores) as pool:
        started = time.perf_counter()
        list(pool.map(encode, (texts[first::cores] for first in range(cores))))
    return len(texts) / (time.perf_counter() - started)


def _bulk_seconds(client, classifier):
    seconds = job_seconds(job := client.classify_corpus(_CORPUS, classifier))
    expected = client.classify(islice(client.documents(_CORPUS), 50), classifier)
    if [each["subjects"] for each in islice(job.results(), 50)] != [each["subjects"] for each in expected]:
        raise RuntimeError("The bulk job gave other answers than requests do.")
    return seconds


def _backlog_seconds(client, classifier):
    latest, started = client.get("corpora", _CORPUS)["revision"], time.perf_counter()
    client.subscribe(_CORPUS, _CORPUS, classifier)
    while client.get("subscriptions", _CORPUS)["revision"] < latest:
        time.sleep(0.2)
    seconds = time.perf_counter() - started
    client.delete("subscriptions", _CORPUS)
    time.sleep(2)  # its results are cleared away in the background
    return seconds


def _with_workers(suite, count, measure):
    """As in a cluster, where each worker has its own core."""
    workers, cpus = [suite.part("arrivals"), suite.part("bulk-2")], sorted(os.sched_getaffinity(0))
    with _pinned(workers[0], cpus[0]), _pinned(workers[1], cpus[1]):
        for worker in workers[count:]:
            worker.suspend()
        try:
            return measure()
        finally:
            workers[1].resume()


@contextmanager
def _pinned(process, cpu):
    def allow(cpus):
        for thread in process.threads():
            os.sched_setaffinity(thread.id, cpus)

    allow({cpu})
    try:
        yield
    finally:
        allow(os.sched_getaffinity(0))
