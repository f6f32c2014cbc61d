"""A suite with books in it, and the ways to time it."""

import json
import random
import re
import time
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from http.client import HTTPConnection
from itertools import islice
from urllib.parse import urlsplit

from pressmark.client import Client
from tests.harness.suite import Suite

CORPUS, MODEL, LCC = "books", "topics", "lcc"
ROUNDS, BOOKS_A_ROUND = 5, 150
_SERIES_OF_REQUESTS = 5
"""Embedding, and classifying with and without the encoder, idle and busy. Each has books of its own."""


def quiet_suite(folder):
    """With the log level that users have."""
    folder.mkdir(exist_ok=True)
    return Suite(folder, PRESSMARK_LOG_LEVEL="info")


def job_seconds(job):
    """By the suite's clock, from the job's arrival to its end, so that polling adds nothing."""
    job.wait()
    created, finished = (datetime.fromisoformat(job.json[name]) for name in ("created_at", "finished_at"))
    return (finished - created).total_seconds()


def repeated(measure, seconds, most=3):
    """At least one result, and more while another would fit in the time."""
    started, results = time.monotonic(), []
    while not results or (
        len(results) < most and (time.monotonic() - started) * (1 + 1 / len(results)) < seconds
    ):
        results.append(measure())
    return results


def latencies(url, bodies, content_type="application/json"):
    """One request at a time on one connection, by a client that adds as little as it can. None is a GET."""
    address, times = urlsplit(url), []
    with closing(HTTPConnection(address.netloc)) as connection:
        connection.connect()
        for body in list(bodies):
            started = time.perf_counter()
            connection.request("POST" if body else "GET", address.path, body, {"Content-Type": content_type})
            response = connection.getresponse()
            answer = response.read()
            times.append(time.perf_counter() - started)
            if response.status != 200:
                raise RuntimeError(f"{url} answered {response.status}: {answer[:500]}")
    return times


def body_of(book, **fields):
    return json.dumps({**fields, "documents": [replace(book, subjects={}, metadata={}).to_json()]}).encode()


@dataclass
class Stage:
    suite: Suite
    client: Client
    books: list
    """Those in the corpus, with their LCC subclasses as their only labels."""
    unseen: object
    round_size: int

    @classmethod
    def set_up(cls, suite, client, books, vocabulary):
        books = [_with_subclasses(book, vocabulary) for book in books]
        random.Random(0).shuffle(books)
        rounds = _SERIES_OF_REQUESTS * (ROUNDS + 1)
        size = max(1, min(BOOKS_A_ROUND, len(books) // (4 * rounds)))
        unseen, kept = books[: size * rounds], books[size * rounds :]
        client.create_corpus(CORPUS)
        client.add_documents(CORPUS, (book.to_json() for book in kept))
        return cls(suite, client, kept, iter(unseen), size)

    def in_turns(self, first, second):
        """Each side's times, by round. A side takes a round's books, and gives a time for each.

        A round to warm up comes first, and the sides take turns at going first.
        """
        times = [], []
        for number in range(ROUNDS + 1):
            books = self.new_books()
            for side in (0, 1) if number % 2 else (1, 0):
                times[side].append((first, second)[side](books))
        return times[0][1:], times[1][1:]

    def new_books(self):
        """No request has had them, and nothing has learnt from them."""
        return list(islice(self.unseen, self.round_size))


def _with_subclasses(book, vocabulary):
    letters = (re.match("[A-Z]*", code)[0] for code in book.subjects.get(LCC, ()))
    subclasses = tuple(sorted({each for each in letters if each in vocabulary.index}))
    return replace(book, subjects={LCC: subclasses} if subclasses else {})
