"""How a service describes its slow work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from marshmallow import Schema
from sqlalchemy import Connection

from pressmark.runtime.jobs.attempt import Attempt


@dataclass(frozen=True)
class Queue:
    name: str
    """`service.purpose`."""
    slots: int = 1
    """How many of its jobs one worker runs at a time."""


@dataclass(frozen=True)
class Done:
    result: Mapping[str, Any]
    publish: Callable[[Connection], None] | None = None
    """Runs in the transaction that marks the job as succeeded, so exactly once."""


@dataclass(frozen=True)
class FanOut:
    """The job goes on as parts that any worker may take. When all have succeeded, its `gather` runs."""

    kind: "JobKind"
    parts: Sequence[Mapping[str, Any]]
    """The params of each."""


@dataclass(frozen=True)
class JobKind:
    """A kind of job. One may start again after a crash, so all but `Done.publish` must be safe to repeat."""

    name: str
    queue: Queue
    run: Callable[[Attempt], Done | FanOut]
    gather: Callable[[Attempt, list[Mapping[str, Any]]], Done] | None = None
    """Takes the parts' results, in the order of the parts."""
    result: type[Schema] | None = None
    """The schema of its result, for the contract. Only a kind that is a part of another has none."""
    is_part: bool = False


@dataclass(frozen=True)
class Chore:
    """Recurring background work. It keeps its own state in SQL, and has no job for a client to follow."""

    queue: Queue
    step: Callable[[], bool]
    """Does a little of what is due, and says whether it found anything. Several may run at once."""
    event: str | None = None
    """The announcement that wakes it."""
    poll_seconds: float = 5.0
