"""What every job that samples does: count the terms, report the sweeps, and keep a checkpoint."""

import time
from contextlib import suppress

from pressmark import artefact
from pressmark.lda.training import Sweep
from pressmark.runtime.copies import fetch_vocabulary
from pressmark.runtime.jobs.attempt import Attempt, StoppingError
from pressmark.runtime.jobs.snapshots import Snapshot
from pressmark.subjects.vocabulary.terms import vocabulary_terms
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags, count_terms

_MAX_TRACE_POINTS = 200
_CHECKPOINT_SECONDS = 15.0
_CHECKPOINT_SHARE = 0.03
"""The most of a job's time that may go into checkpoints."""


def analyser_of(attempt: Attempt) -> Analyser:
    return Analyser(attempt.params["language"], attempt.params["analysis"]["biwords"])


def analyse(attempt: Attempt, books: Snapshot, analyser: Analyser) -> Bags:
    params, analysis = attempt.params, attempt.params["analysis"]
    keep = (
        vocabulary_terms(fetch_vocabulary(params["vocabulary"]), analyser) if "vocabulary" in params else None
    )
    return count_terms(
        attempt.counting(books, len(books), stage="analysis"),
        analyser,
        min_documents=analysis.get("min_documents"),
        max_terms=analysis["max_terms"],
        keep=keep,
    )


class Monitor:
    """The `on_sweep` of a job."""

    def __init__(self, attempt: Attempt, sweeps: int) -> None:
        self._attempt = attempt
        self._sweeps = sweeps
        self._key = f"{attempt.work}/checkpoint-{attempt.job.id}"
        self._due = time.monotonic() + _CHECKPOINT_SECONDS
        self._trace: list[list[float]] = []

    def checkpoint(self) -> artefact.Artefact | None:
        """Where an earlier attempt got to."""
        if self._attempt.blobs.exists(self._key):
            with suppress(artefact.ArtefactError):
                found = artefact.read("checkpoint", self._attempt.blobs.path(self._key))
                self._trace = found.meta["shown"]
                return found
        return None

    def __call__(self, sweep: Sweep) -> None:
        is_spaced = not self._trace or sweep.number - self._trace[-1][0] >= self._sweeps / _MAX_TRACE_POINTS
        if sweep.log_likelihood_per_token is not None and is_spaced:
            self._trace = [*self._trace, [sweep.number, sweep.log_likelihood_per_token]]
        try:
            self._attempt.progress(sweep.number, self._sweeps, stage="sweeps", trace=self._trace)
        except StoppingError:
            self._save(sweep)
            raise
        if time.monotonic() > self._due:
            self._save(sweep)

    def _save(self, sweep: Sweep) -> None:
        started = time.monotonic()
        state = sweep.checkpoint()
        with self._attempt.blobs.writing(self._key) as path:
            artefact.write(
                artefact.Artefact({**state.meta, "shown": self._trace}, state.arrays), "checkpoint", path
            )
        now = time.monotonic()
        self._due = now + max(_CHECKPOINT_SECONDS, (now - started) / _CHECKPOINT_SHARE)
