"""Times single books from their POST to their webhook, through a suite that it starts.

    python -m tests.benchmarks.arrival

It compares an idle suite with one in which other subscriptions work through a backlog.
"""

import json
import statistics
import time
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

from tests.harness.books import themed_books
from tests.harness.receiver import Receiver
from tests.harness.subscriptions import Subscription
from tests.harness.suite import Suite

BOOKS = 30
BACKLOG = 20_000


def waits(subscription, arrived, seed):
    seconds = []
    for book in themed_books(BOOKS, seed=seed):
        time.sleep(0.1)
        start = time.perf_counter()
        subscription.add(book)
        seconds.append(arrived.get(timeout=120) - start)
    figures = {"first": seconds[0], "median": statistics.median(seconds), "worst": max(seconds)}
    return {f"{name}_ms": round(1000 * value) for name, value in figures.items()}


def main():
    arrived = SimpleQueue()
    with (
        TemporaryDirectory() as folder,
        Suite(Path(folder), PRESSMARK_WEBHOOK_ALLOWED_HOSTS="127.0.0.1") as suite,
        Receiver(lambda call: arrived.put(time.perf_counter()) or 204) as receiver,
    ):
        subscription = Subscription(suite.api, "general", webhook_url=receiver.url)
        idle = waits(subscription, arrived, seed=1)
        backlist = suite.api.corpus(themed_books(BACKLOG))
        others = [Subscription(suite.api, "general", corpus=backlist) for _ in range(3)]
        busy = waits(subscription, arrived, seed=2)
        left = sum(BACKLOG - other.get()["revision"] for other in others)
    print(json.dumps({"idle": idle, "beside_a_backlog": busy, "backlog_left": left}, indent=2))


if __name__ == "__main__":
    main()
