"""What a service gives the command, for it to run as an HTTP server or as a worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flask_smorest import Blueprint

from pressmark.runtime.jobs.kinds import Chore, JobKind
from pressmark.runtime.resources import Resources


@dataclass(frozen=True)
class Service:
    resources: Resources
    description: str
    blueprints: Sequence[Blueprint]
    jobs: Sequence[JobKind] = ()
    chores: Sequence[Chore] = ()
    prepare_server: Callable[[], None] = lambda: None
    """Does, before the first request, whatever would make that request slow."""
    prepare_worker: Callable[[], None] = lambda: None

    @property
    def name(self) -> str:
        return self.resources.name
