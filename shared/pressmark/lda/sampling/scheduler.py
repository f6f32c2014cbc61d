"""The threads that sample a grid's cells together."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Condition

Work = Callable[[int, int], None]
"""Samples one cell, given its diagonal and its part of the documents."""


class Team(ExitStack):
    """The caller, and the other threads until it is closed."""

    def __init__(self, threads: int = 1) -> None:
        super().__init__()
        self._others = [self.enter_context(ThreadPoolExecutor(1, "gibbs")) for _ in range(threads - 1)]

    def sweep(self, work: Work, parts: int, lead: int) -> None:
        """Works on each cell once. A cell may begin while the `lead` diagonals before its own have not ended.

        A thread prefers the same parts every time, because their documents are in its core's cache.
        """
        sweep, threads = _Sweep(work, parts, lead), len(self._others) + 1
        own = [range(parts * each // threads, parts * (each + 1) // threads) for each in range(threads)]
        busy = [other.submit(sweep.join, its) for other, its in zip(self._others, own[1:], strict=True)]
        sweep.join(own[0])
        for each in busy:
            each.result()


class _Sweep:
    """On diagonal d, document part p has term part p + d, which it takes over from document part p + 1."""

    def __init__(self, work: Work, parts: int, lead: int) -> None:
        self._work, self._parts, self._lead = work, parts, lead
        self._done = [0] * parts
        """How many diagonals each part has ended."""
        self._free = set(range(parts))
        self._change = Condition()
        self._failed = False

    def join(self, own: range) -> None:
        try:
            part = self._next(own, None)
            while part is not None:
                self._work(self._done[part], part)
                part = self._next(own, part)
        except BaseException:
            with self._change:
                self._failed = True
                self._change.notify_all()
            raise

    def _next(self, own: range, ended: int | None) -> int | None:
        done, parts = self._done, self._parts
        with self._change:
            if ended is not None:
                done[ended] += 1
                self._free.add(ended)
                self._change.notify_all()
            while not self._failed and min(done) < parts:
                furthest = min(min(done) + self._lead, parts - 1)
                ready = [part for part in self._free if done[part] <= min(furthest, done[(part + 1) % parts])]
                if ready:
                    part = min(ready, key=lambda part: (part not in own, done[part], part))
                    self._free.remove(part)
                    return part
                self._change.wait()
            return None
