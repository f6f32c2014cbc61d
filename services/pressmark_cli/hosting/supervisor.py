"""`pressmark serve`: starts, supervises and stops the broker, the workers and the HTTP server."""

import gc
import shutil
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Sequence
from functools import partial
from urllib.parse import urlsplit

import click

from pressmark import SERVICES
from pressmark.errors import InputError
from pressmark.lda.machine import usable_cpus
from pressmark.runtime.logs import start_logging
from pressmark.runtime.settings import settings
from pressmark_cli.hosting import address, assembly, folder, http_server, private_broker
from pressmark_cli.hosting.parts import STOP_SIGNALS, Part

MAX_BULK_WORKERS = 4
_GIVING_WAY = 10
"""The niceness of long work, which lets requests go first and still cannot be starved by them."""
_BULK = ("embedding.bulk", "classification.bulk")
_SLOW = ("building", "reports", "backlist", "exports", "llm", "rereading")
WORKERS = {
    "corpus": (0, ("corpus.exports", "corpus.imports", "corpus.vocabularies")),
    "search": (0, ("corpus.counts", "corpus.keywords", "corpus.upkeep")),
    "training": (_GIVING_WAY, ("training",)),
    "classifiers": (_GIVING_WAY, (*(f"classification.{queue}" for queue in _SLOW), *_BULK)),
    "arrivals": (0, ("classification.arrivals", "classification.webhooks", "classification.clearing")),
}
"""Separate processes, so that no kind of work waits for another's turn at the interpreter."""
_STOP_SECONDS = 6


def serve() -> None:
    start_logging()
    stop = threading.Event()
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # as nohup leaves it
            signal.signal(number, lambda *_: stop.set())
    gc.disable()  # loading makes many objects and no garbage
    address.check()
    with folder.claim() as lock:
        _recover()
        # If this process is killed, the pipe closes and the keeper kills its group, which is all the parts.
        keeper = subprocess.Popen(
            ["/bin/sh", "-c", "read _; kill -KILL 0"],
            stdin=subprocess.PIPE,
            pass_fds=[lock.fileno()],
            process_group=0,
        )
        stages = _stages()
        parts = [part for stage in stages for part in stage]
        with keeper:
            try:
                _start(parts, keeper, stop)
                while not stop.wait(0.2):
                    for part in parts:
                        part.keep_running(keeper)
            finally:
                _stop(stages)
    click.echo("Pressmark has stopped.")


def _recover() -> None:
    """Before any part runs: clears temporary files, upgrades the records and queues interrupted jobs."""
    from pressmark.runtime.jobs.store import Jobs
    from pressmark.runtime.jobs.sweeper import take_back
    from pressmark_cli.hosting import records

    shutil.rmtree(folder.subfolder("tmp"))
    records.migrate()
    if not settings().database_url:  # which other suites' workers may be using
        for name in SERVICES:
            take_back(Jobs(records.resources_of(name)))
    records.close()


def _stages() -> list[list[Part]]:
    """Each stage needs the ones before it, so they stop in the reverse order."""
    workers = dict(WORKERS)
    for number in range(2, min(usable_cpus(), MAX_BULK_WORKERS) + 1):
        workers[f"bulk-{number}"] = _GIVING_WAY, (*_BULK, "classification.arrivals")
    return [
        [] if settings().broker_url else [Part("broker", (), private_broker.run)],
        [Part("http", SERVICES, partial(http_server.run, [*SERVICES, "console"], is_prepared=True))],
        [
            Part(name, _needs(name, queues), partial(assembly.work, queues, nice))
            for name, (nice, queues) in workers.items()
        ],
    ]


def _needs(name: str, queues: Sequence[str]) -> list[str]:
    """The worker that imports starts before any kernel is loaded, which keeps it small."""
    return [] if name == "corpus" else [queue.partition(".")[0] for queue in queues]


def _start(parts: list[Part], keeper: "subprocess.Popen[bytes]", stop: threading.Event) -> None:
    is_first = not assembly.compiled_mark(SERVICES[-1]).exists()
    click.echo("Starting Pressmark." + " The first start compiles its kernels, and takes longer." * is_first)
    http_server.keep_metrics()
    assembly.set_up_process()
    # A part starts as soon as it can. That lets two compile side by side.
    for count in range(len(SERVICES) + 1):
        loaded = SERVICES[:count]
        if loaded:
            assembly.service_named(loaded[-1]).prepare_server()
        if stop.is_set():
            return
        gc.freeze()
        for part in reversed(parts):
            if not part.process and set(part.needs) <= set(loaded):
                part.keep_running(keeper)
    gc.enable()
    while not _is_listening():
        for part in filter(Part.has_ended, parts):
            where = settings().data_dir / "broker" / "log" if part.name == "broker" else "the lines above"
            raise InputError(f"The part {part.name} could not start. See {where}.")
        if stop.wait(0.05):
            return
    url = settings().url
    click.echo(f"Pressmark is listening at {url}\n  console: {url}/")
    click.echo(f"  API docs: {url}/docs\n  data: {settings().data_dir}")


def _is_listening() -> bool:
    try:
        socket.create_connection((urlsplit(settings().url).hostname, settings().port), timeout=1).close()
    except OSError:
        return False
    return True


def _stop(stages: list[list[Part]]) -> None:
    """What has not stopped in time is left to the keeper. Its jobs go on at the next start."""
    for stage in reversed(stages):
        for part in stage:
            if part.process:
                part.process.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        while time.monotonic() < deadline and not all(map(Part.has_ended, stage)):
            time.sleep(0.02)
