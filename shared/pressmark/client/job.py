"""Slow work that the suite has taken on."""

import time
from collections.abc import Callable, Iterator

from pressmark.client.files import StrPath, replacing
from pressmark.client.shapes import Json, Status
from pressmark.client.transport import Transport, route
from pressmark.errors import InputError

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.02, 1.0


class JobError(Exception):
    """The job failed or was cancelled."""

    def __init__(self, job: "Job") -> None:
        cause = (job.json["error"] or {}).get("detail", "")
        super().__init__(
            f"Job {job.id} " + ("was cancelled." if job.status == "cancelled" else f"failed. {cause}")
        )
        self.job = job


class Job:
    """`json` is the job as the suite last showed it."""

    def __init__(self, transport: Transport, json: Json) -> None:
        self._transport = transport
        self.json = json
        self.id: str = json["id"]

    def __repr__(self) -> str:
        return f"<Job {self.id}: {self.json['kind']}, {self.status}>"

    @property
    def status(self) -> Status:
        status: Status = self.json["status"]
        return status

    @property
    def has_ended(self) -> bool:
        return self.status not in ("queued", "running")

    def refresh(self) -> None:
        self.json = self._transport.call("GET", route("jobs", self.id))

    def cancel(self) -> None:
        """A running job stops within moments. One that has ended stays as it is."""
        self.json = self._transport.call("POST", route("jobs", self.id, "cancel"))

    def wait(self, timeout: float | None = None, on_progress: Callable[["Job"], None] | None = None) -> Json:
        """Its result. Raises `JobError`, or `TimeoutError`, after which the job goes on."""
        started = time.monotonic()
        if self.json["result"] is None:  # which a list of jobs leaves out
            self.refresh()
        while not self.has_ended:
            if on_progress:
                on_progress(self)
            waited = time.monotonic() - started
            if timeout is not None and waited >= timeout:
                raise TimeoutError(f"Job {self.id} is still {self.status} after {timeout:g} s.")
            time.sleep(min(_FIRST_PAUSE_SECONDS + waited / 10, _LONGEST_PAUSE_SECONDS))
            self.refresh()
        if self.status != "succeeded":
            raise JobError(self)
        result: Json = self.json["result"]
        return result

    def results(self) -> Iterator[Json]:
        """Waits, then gives each book's result of a job that classified or embedded a corpus."""
        self.wait()
        return self._transport.pages(route("jobs", self.id, "results"))

    def download(self, target: StrPath) -> None:
        """Waits, then saves the file that the job made."""
        with replacing(target) as draft:
            result = self.wait()
            if "url" not in result:
                raise InputError(f"Job {self.id} made no file.")
            self._transport.download(result["url"], draft)
