"""`pressmark serve`: starts, supervises and stops the broker, the workers and the HTTP server."""

import logging
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import click

from pressmark.errors import InputError
from pressmark.lda.machine import usable_cpus
from pressmark.runtime.logs import start_logging
from pressmark.runtime.settings import SERVICES, settings
from pressmark_cli.hosting import address, assembly, folder, private_broker

log = logging.getLogger(__name__)

_PRESSMARK = (sys.executable, "-P", "-m", "pressmark_cli")
_GIVING_WAY = ("--nice", "10")
_BULK = ("embedding.bulk", "classification.bulk")
_BACKLIST = ("classification.backlist", "classification.exports")
_WORKERS = {
    "corpus worker": ("corpus",),
    "training worker": (*_GIVING_WAY, "training"),
    "classifier worker": (
        "--nice",
        "19",
        "classification.building",
        "classification.reports",
        *_BACKLIST,
        *_BULK,
    ),
    "arrivals worker": ("classification.arrivals", "classification.webhooks", "classification.clearing"),
}
"""Separate processes, so that no kind of work waits for another's turn at the interpreter."""
_MAX_BULK_WORKERS = 4
_STOP_SECONDS = 6
_STEADY_SECONDS = 10
"""A part that ends sooner than this after its start is started again after a longer pause each time."""
_MAX_PAUSE_SECONDS = 30


@dataclass
class _Part:
    name: str
    command: Sequence[str]
    process: "subprocess.Popen[bytes] | None" = None
    started_at: float = 0
    start_after: float = 0
    pause: float = 0

    def keep_running(self, group: int) -> None:
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            is_steady = now - self.started_at > _STEADY_SECONDS
            self.pause = 0 if is_steady else min(2 * self.pause + 0.25, _MAX_PAUSE_SECONDS)
            log.warning("The %s ended (status %d), and is started again.", self.name, self.process.returncode)
            self.process, self.start_after = None, now + self.pause
        if not self.process and now >= self.start_after:
            self.process = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, process_group=group)
            self.started_at = now

    def has_ended(self) -> bool:
        return self.process is None or self.process.poll() is not None


def serve() -> None:
    start_logging()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # as nohup leaves it
            signal.signal(number, lambda *_: stop.set())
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
        with keeper:
            try:
                _supervise(stages, keeper.pid, stop)
            finally:
                _stop(stages)
    click.echo("Pressmark has stopped.")


def _recover() -> None:
    """No part is running, so nothing is using the temporary files and no lease is worth waiting for."""
    from pressmark.runtime.jobs.store import Jobs
    from pressmark.runtime.jobs.sweeper import take_back
    from pressmark_cli.hosting import records

    shutil.rmtree(folder.subfolder("tmp"))
    records.migrate()
    if not settings().database_url:  # which other suites' workers may be using
        for name in SERVICES:
            take_back(Jobs(records.resources_of(name)))
    for name in records.EVERY:
        records.database_of(name).engine.dispose()


def _stages() -> list[list[_Part]]:
    """Each stage needs the ones before it, so they stop in the reverse order."""
    workers = dict(_WORKERS)
    for number in range(2, min(usable_cpus(), _MAX_BULK_WORKERS) + 1):
        workers[f"bulk worker {number}"] = (*_GIVING_WAY, *_BULK)
    return [
        [] if settings().broker_url else [_Part("broker", private_broker.command())],
        [_Part("HTTP server", [*_PRESSMARK, "run", *SERVICES, "console"])],
        [_Part(name, [*_PRESSMARK, "worker", *arguments]) for name, arguments in workers.items()],
    ]


def _supervise(stages: list[list[_Part]], group: int, stop: threading.Event) -> None:
    parts = [part for stage in stages for part in stage]
    is_first = not assembly.kernel_folder().exists()
    click.echo("Starting Pressmark." + " The first start compiles its kernels, and takes longer." * is_first)
    for part in parts:
        part.keep_running(group)
    while not _is_listening():
        for part in filter(_Part.has_ended, parts):
            where = settings().data_dir / "broker" / "log" if part.name == "broker" else "the lines above"
            raise InputError(f"The {part.name} could not start. See {where}.")
        if stop.wait(0.05):
            return
    url = settings().url
    click.echo(f"Pressmark is listening at {url}\n  console: {url}/")
    click.echo(f"  API docs: {url}/docs\n  data: {settings().data_dir}")
    while not stop.wait(0.2):
        for part in parts:
            part.keep_running(group)


def _is_listening() -> bool:
    try:
        socket.create_connection((urlsplit(settings().url).hostname, settings().port), timeout=1).close()
    except OSError:
        return False
    return True


def _stop(stages: list[list[_Part]]) -> None:
    """What has not stopped in time is left to the keeper. Its jobs go on at the next start."""
    for stage in reversed(stages):
        for part in stage:
            if part.process:
                part.process.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        while time.monotonic() < deadline and not all(map(_Part.has_ended, stage)):
            time.sleep(0.02)
