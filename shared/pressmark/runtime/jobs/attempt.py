"""One attempt at a job: what the job's own code sees while it holds the lease."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from pressmark.runtime.jobs.store import Job, Jobs, LeaseLostError

T = TypeVar("T")
log = logging.getLogger(__name__)

_BEAT_SECONDS = 0.5

stopping = threading.Event()
"""Set when the worker is asked to stop. Its jobs then go back to the queue."""


class CancelledError(Exception):
    """The client has cancelled the job."""


class StoppingError(Exception):
    """The worker is stopping."""


class Attempt:
    def __init__(self, jobs: Jobs, job: Job, lease_seconds: float) -> None:
        self.job = job
        self.params: Mapping[str, Any] = job.params
        self.blobs = jobs.resources.blobs
        self.work = f"work/{job.parent or job.id}"
        """The prefix of the blobs that all attempts and parts share, until the job ends."""
        self.folder = f"kept/{job.id}/{job.attempt}"
        """The prefix of the blobs that stay if this attempt succeeds."""
        self.reported: dict[str, Any] = {}
        self._jobs = jobs
        self._lease_seconds = lease_seconds
        self._halt: type[Exception] | None = None

    @property
    def upload(self) -> Path:
        """The file that was posted with the job."""
        return self.blobs.path(f"{self.work}/upload")

    def keeping(self, name: str) -> AbstractContextManager[Path]:
        return self.blobs.writing(f"{self.folder}/{name}")

    def offer(self, name: str) -> dict[str, str]:
        """The part of a result that lets the client download a kept file."""
        return {"url": f"/v1/jobs/{self.job.id}/files/{name}"}

    def progress(self, done: int, total: int | None, **detail: Any) -> None:
        """Reports progress, and raises if the job should stop. It is cheap enough to call for each item."""
        self.reported = {"done": done, "total": total, "detail": detail}
        self.check()

    def check(self) -> None:
        if self._halt:
            raise self._halt
        if stopping.is_set():
            raise StoppingError

    def counting(self, items: Iterable[T], total: int | None, **detail: Any) -> Iterator[T]:
        for done, item in enumerate(items):
            self.progress(done, total, **detail)
            yield item

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that happens only while this attempt still holds the job."""
        with self._jobs.resources.database.write() as db:
            self._jobs.fenced(db, self.job)
            yield db

    def remember(self, db: Connection, **params: Any) -> None:
        """Adds to the params that a later attempt starts with, in step with this transaction."""
        self.params = {**self.params, **params}
        self._jobs.change(db, self.job.id, params=self.params)

    @contextmanager
    def leased(self) -> Iterator[None]:
        """Renews the lease and saves the progress from a thread, so that a long step cannot lose the job."""
        ended = threading.Event()

        def beat() -> None:
            while not ended.wait(min(_BEAT_SECONDS, self._lease_seconds / 4)):
                try:
                    self._renew()
                except LeaseLostError:
                    self._halt = LeaseLostError
                    return
                except OperationalError as error:
                    log.warning("Job %s could not renew its lease: %s", self.job.id, error.orig)

        heart = threading.Thread(target=beat, name=f"lease of {self.job.id}", daemon=True)
        heart.start()
        try:
            yield
        finally:
            ended.set()
            heart.join()

    def _renew(self) -> None:
        with self._jobs.resources.database.write() as db:
            if self._jobs.fenced(db, self.job).cancel_requested:
                self._halt = CancelledError
            lease_until = time.time() + self._lease_seconds
            self._jobs.change(db, self.job.id, lease_until=lease_until, **self.reported)
