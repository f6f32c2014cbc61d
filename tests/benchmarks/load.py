"""A steady load on the scaled-out suite, with a new classifier version in the middle: failures and memory."""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from tests.harness.books import themed_books
from tests.harness.topology import Topology

_SAMPLES = 10


def ask(topology, seed, deadline):
    """One connection's requests, each for another book. Counts them by the version or the failure."""
    connection, outcomes = HTTPConnection("127.0.0.1", topology.port, timeout=30), Counter()
    headers = {"Authorization": f"Bearer {topology.key}", "Content-Type": "application/json"}
    for book in themed_books(10**12, seed=seed):
        if time.monotonic() > deadline:
            break
        # A word that was never seen before, so that a cache without a bound would show.
        book["subtitle"] = "".join(chr(97 + int(digit)) for digit in f"{seed}{book['id'][1:]}")
        try:
            connection.request(
                "POST", "/v1/classifiers/house/classify", json.dumps({"documents": [book]}).encode(), headers
            )
            answer = connection.getresponse()
            content = answer.read()
            outcomes[
                json.loads(content)["classifier"] if answer.status == 200 else f"failed: {answer.status}"
            ] += 1
        except (OSError, HTTPException) as error:
            outcomes[f"failed: {type(error).__name__}"] += 1
            connection.close()
    return outcomes


def megabytes(topology):
    """Of the process that answers, in each replica."""
    return [server.family()[-1].memory_info().rss >> 20 for server in topology.servers["classification"]]


def measure(topology, seconds, connections):
    api = topology.api
    model = api.build("models", corpus=api.corpus(themed_books(2000)), seed=1)
    classifier = {"id": "house", "vocabulary": "general", "model": model}
    api.build("classifiers", **classifier)
    started, memory = time.monotonic(), []
    with ThreadPoolExecutor(connections) as pool:
        asking = [pool.submit(ask, topology, seed, started + seconds) for seed in range(connections)]
        for sample in range(1, _SAMPLES + 1):
            time.sleep(max(0, started + seconds * sample / _SAMPLES - time.monotonic()))
            memory.append(megabytes(topology))
            if sample == _SAMPLES // 2:
                api.post("/v1/classifiers", classifier)
    outcomes = sum((each.result() for each in asking), Counter())
    return {"seconds": seconds, "connections": connections, "answers": outcomes, "megabytes": memory}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--connections", type=int, default=32)
    with (
        tempfile.TemporaryDirectory() as folder,
        Topology(Path(folder), PRESSMARK_LOG_LEVEL="warning") as running,
    ):
        report = measure(running, **vars(parser.parse_args()))
    print(json.dumps(report))
    sys.exit(set(report["answers"]) != {"house@1", "house@2"})
