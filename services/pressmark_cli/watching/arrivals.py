"""The queue of files that have appeared in the folder, and wait to be whole.

The folder is polled, because a network share sends no events for what other machines write.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from pressmark_cli.folders import natural_order
from pressmark_cli.watching.wholeness import seems_unfinished

PATIENCE = 10
"""A file that seems unfinished is taken as it is after this many times the settling time."""


class Stamp(NamedTuple):
    """What changes when a file does."""

    size: int
    modified: int
    changed: int
    """Its status change time, which a copy that keeps `modified` still moves."""

    @classmethod
    def of(cls, path: Path) -> Self:
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def is_ebook(path: Path) -> bool:
    return path.suffix.lower() in (".epub", ".pdf")


@dataclass
class _Waiting:
    stamp: Stamp
    since: float
    """When it was first seen with this stamp."""
    is_whole: bool = False


class Arrivals:
    """Files queue in the order in which they were first seen; those seen together, the oldest first."""

    def __init__(self, settle: float) -> None:
        self._settle = settle
        self._queue: dict[Path, _Waiting] = {}

    def __len__(self) -> int:
        return len(self._queue)

    def see(self, unhandled: Mapping[Path, Stamp], now: float) -> None:
        """Takes in one look at the folder."""
        self._queue = {path: waiting for path, waiting in self._queue.items() if path in unhandled}
        for path in sorted(unhandled, key=lambda path: (unhandled[path].modified, natural_order(path))):
            if path not in self._queue or self._queue[path].stamp != unhandled[path]:
                self._queue[path] = _Waiting(unhandled[path], now)

    def ready(self, now: float) -> list[tuple[Path, Stamp]]:
        """The whole files at the head of the queue. None overtakes a file that is still being written.

        They also wait a while for an e-book that is on its way, since their records may need its text.
        """
        ready: list[tuple[Path, Stamp]] = []
        for path, waiting in self._queue.items():
            if not self._is_whole(path, waiting, now):
                break
            ready.append((path, waiting.stamp))
        expects_ebook = any(map(is_ebook, list(self._queue)[len(ready) :]))
        if expects_ebook:
            for number, (path, _) in enumerate(ready):
                if not is_ebook(path) and now - self._queue[path].since < PATIENCE * self._settle:
                    return ready[:number]
        return ready

    def _is_whole(self, path: Path, waiting: _Waiting, now: float) -> bool:
        quiet = now - waiting.since
        if not waiting.is_whole and quiet >= self._settle:
            waiting.is_whole = quiet >= PATIENCE * self._settle or not seems_unfinished(path)
        return waiting.is_whole
