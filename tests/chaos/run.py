"""`make chaos`: a bounded load on the scaled-out suite, under one fault after another."""

import argparse
import json
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from tests.chaos.faults import KINDS, LEASE_SECONDS, fill_disk, wait_until_working
from tests.chaos.load import BOOK, CORPUS, ORDERED, TRAINING, Load
from tests.harness.api import eventually
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.disk import can_mount, small_disk
from tests.harness.receiver import Receiver
from tests.harness.topology import Topology

_BATCHES_A_FAULT = 4
_SETTLING_SECONDS = 600
_DISK_MEGABYTES = 600
"""All processes share it. Each that classifies maps several artefacts of 25 MB, and a build adds one."""


class World:
    def __init__(self, topology):
        self.topology = topology
        self.receivers = [Receiver().__enter__()]

    @contextmanager
    def receiver_away(self):
        self.close()
        yield
        self.receivers.append(Receiver(port=self.receivers[0].port).__enter__())

    def delivered(self):
        return [call for receiver in self.receivers for call in receiver.calls]

    def close(self):
        self.receivers[-1].__exit__()


def chaos(folder, faults, books, seed):
    chance = random.Random(seed)
    kinds = [kind for kind in KINDS if can_mount() or kind is not fill_disk]
    plan = [kind for _ in range(faults) for kind in chance.sample(kinds, len(kinds))][:faults]
    settings = {"PRESSMARK_LEASE_SECONDS": str(LEASE_SECONDS), "PRESSMARK_WEBHOOK_ALLOWED_HOSTS": "127.0.0.1"}
    with ExitStack() as stack:
        disk = stack.enter_context(small_disk(folder / "disk", _DISK_MEGABYTES)) if can_mount() else None
        world = World(stack.enter_context(Topology(folder, disk, **settings)))
        stack.callback(world.close)
        _set_up(world)
        load = Load(world.topology, folder)
        batch = -(-books // (faults * _BATCHES_A_FAULT))
        with ThreadPoolExecutor() as pool:
            clients = [
                pool.submit(load.arrive, batch),
                *map(pool.submit, (load.submit, load.revise, load.classify, load.read_artefacts)),
            ]
            try:
                for number, kind in enumerate(plan, 1):
                    print(f"{time.strftime('%T')} {number} of {faults}: {kind.__name__}", file=sys.stderr)
                    _inflict(kind, world, load, chance)
                eventually(
                    lambda: load.counts["batches"] == faults * _BATCHES_A_FAULT or clients[0].done(), 300
                )
            finally:
                load.stopping.set()
        load.violations += [repr(client.exception()) for client in clients if client.exception()]
        return {"faults": Counter(kind.__name__ for kind in plan), **_audit(world, load)}


def _set_up(world):
    api = world.topology.api
    api.corpus(themed_books(1000, words=40), id=TRAINING["corpus"])
    api.corpus(id=CORPUS)
    api.corpus(id=ORDERED)
    api.vocabulary(THEME_VOCABULARY, id="themes")
    api.build("models", id="topics", **TRAINING)
    api.build("classifiers", id="themes", vocabulary="themes", model="topics")
    api.build("classifiers", id="rebuilt", vocabulary="themes", model="topics")
    hook = {"webhook_url": world.receivers[0].url}
    api.post("/v1/subscriptions", {"id": "arrivals", "corpus": CORPUS, "classifier": "themes", **hook})
    _load_everywhere(world.topology)
    for worker in world.topology.workers:
        wait_until_working(worker)


def _load_everywhere(topology):
    """A replica that has just started has loaded nothing, and cannot while the stores are away."""
    for server in topology.servers["classification"]:
        eventually(
            lambda api=server.api: api.http.post("/v1/classifiers/themes/classify", json=BOOK).is_success
        )
    for server in topology.servers["embedding"]:
        eventually(
            lambda api=server.api: (
                api.http.post("/v1/embeddings", json={"model": "topics@1", **BOOK}).is_success
            )
        )


def _inflict(kind, world, load, chance):
    load.allowed.release(_BATCHES_A_FAULT // 2)
    time.sleep(chance.uniform(0, 0.1))
    with kind(world, chance):
        load.allowed.release(_BATCHES_A_FAULT // 2)
        time.sleep(chance.uniform(0.5, 2.5))
    _load_everywhere(world.topology)
    time.sleep(chance.uniform(0, 1.5))


def _audit(world, load):
    api = world.topology.api
    jobs = [api.ended(job) for job in (*load.jobs, *load.revisions)]
    faults = [
        f"job {job['id']} {job['status']}: {job['error']}" for job in jobs if job["status"] != "succeeded"
    ]

    for kind, path in (("training", "/v1/models/topics"), ("classifier", "/v1/classifiers/rebuilt")):
        first, *later = api.items(f"{path}/versions")
        if [each["reference"] for each in later] != [job["target"] for job in jobs if job["kind"] == kind]:
            faults.append(f"the versions of {path} are not one for each job")
        faults += [
            f"{each['reference']} differs" for each in later if each.get("checksum") != first.get("checksum")
        ]

    faults += _out_of_order(api, load)
    faults += [
        "a worker ended by itself" for each in world.topology.workers if each.process.poll() is not None
    ]

    def undelivered():
        return load.acknowledged - {call.data["document"] for call in world.delivered()}

    with suppress(AssertionError):
        eventually(lambda: not undelivered(), _SETTLING_SECONDS)
    stored = {book["id"] for book in api.items(f"/v1/corpora/{CORPUS}/documents", limit=1000)}
    results = api.items("/v1/subscriptions/arrivals/results", limit=1000)
    missing = {
        "lost": load.acknowledged - stored,
        "not classified": load.acknowledged - {each["document"] for each in results if each["subjects"]},
        "not delivered": undelivered(),
    }
    faults += [f"{len(ids)} books {what}" for what, ids in missing.items() if ids]
    return {
        "books": len(load.acknowledged),
        "deliveries": len(world.delivered()),
        "jobs": len(jobs),
        "imports_in_order": len(load.revisions),
        "jobs_started_again": sum(job["attempts"] > 1 for job in jobs),
        **{
            name: load.counts[name]
            for name in (
                "requests",
                "answers_from_memory",
                "artefacts_checked",
                "refused_with_503",
                "cut_off",
            )
        },
        "slowest_refusal_seconds": round(load.slowest_refusal, 2),
        "violations": load.violations + faults,
    }


def _out_of_order(api, load):
    books = api.items(f"/v1/corpora/{ORDERED}/documents", limit=1000)
    corrected = sum(book["title"] == "Corrected title" for book in books)
    lost = len(load.revisions) // 2 - corrected
    return [f"an older import overwrote {lost} corrections"] * bool(lost) + [
        f"job {later['id']} started before {earlier['id']} ended"
        for earlier, later in pairwise(map(api.job, load.revisions))
        if later["started_at"] < earlier["finished_at"]
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=300)
    parser.add_argument("--books", type=int, default=10_000, help="posted; imports bring more")
    parser.add_argument("--seed", type=int, default=1)
    place = Path(tempfile.mkdtemp(prefix="pressmark-chaos-"))
    print(f"The logs are in {place}.", file=sys.stderr)
    if not can_mount():
        print("Only root can mount a disk to fill, so that fault is left out.", file=sys.stderr)
    report = chaos(place, **vars(parser.parse_args()))
    print(json.dumps(report, indent=1))
    sys.exit(bool(report["violations"]))
