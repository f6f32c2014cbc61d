"""What a service gives the command, for it to run as an HTTP server or as a worker."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flask_smorest import Blueprint
from marshmallow import Schema

from pressmark.runtime.jobs.kinds import Chore, JobKind
from pressmark.runtime.resources import Resources

if TYPE_CHECKING:
    from prometheus_client import Metric


@dataclass(frozen=True)
class Service:
    resources: Resources
    description: str
    blueprints: Sequence[Blueprint]
    jobs: Sequence[JobKind] = ()
    chores: Sequence[Chore] = ()
    webhooks: Mapping[str, type[Schema]] = field(default_factory=dict)
    """The schema of the body of each event that it posts to receivers, by the event's `type`."""
    prepare_server: Callable[[], None] = lambda: None
    """Does, before the first request, whatever would make that request slow. It must not touch the blobs."""
    load_built_ins: Callable[[], None] = lambda: None
    """Publishes and loads what is built in, before the first request. It may use the blobs."""
    prepare_worker: Callable[[], None] = lambda: None
    gauges: Callable[[], Iterable["Metric"]] = tuple
    """Its own metrics, read when they are asked for."""
    answers_from_memory: bool = False
    """Its main calls go on working while its records are away."""

    @property
    def name(self) -> str:
        return self.resources.name
