"""Runs the cells of a grid on several threads, each cell once those that it depends on have ended."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Condition

Work = Callable[[int, int], None]
"""Samples one cell, given its diagonal and its part of the documents."""


class Scheduler(ExitStack):
    """A pool of `threads` threads, one of which is the caller's. Closing it ends the others."""

    def __init__(self, threads: int = 1) -> None:
        super().__init__()
        self._workers = [self.enter_context(ThreadPoolExecutor(1, "gibbs")) for _ in range(threads - 1)]

    def sweep(self, work: Work, parts: int, lookahead: int) -> None:
        """Works on each cell once. A cell need not wait for the `lookahead` diagonals just before its own.

        A thread prefers the same parts every time, because their documents are in its core's cache.
        """
        sweep, threads = _Sweep(work, parts, lookahead), len(self._workers) + 1
        own = [range(parts * each // threads, parts * (each + 1) // threads) for each in range(threads)]
        busy = [other.submit(sweep.run, its) for other, its in zip(self._workers, own[1:], strict=True)]
        sweep.run(own[0])
        for each in busy:
            each.result()


class _Sweep:
    """The state of one sweep: which cells have ended, and which may begin.

    On diagonal d, document part p samples term part p + d, once document part p + 1 has released it.
    """

    def __init__(self, work: Work, parts: int, lookahead: int) -> None:
        self._work, self._parts, self._lookahead = work, parts, lookahead
        self._done = [0] * parts
        """How many diagonals each part has ended."""
        self._free = set(range(parts))
        self._change = Condition()
        self._failed = False

    def run(self, own: range) -> None:
        """Samples cells until none is left, preferring the document parts in `own`."""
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
        """Records that `ended` finished its cell, and waits for a part that may begin its next one."""
        done, parts = self._done, self._parts
        with self._change:
            if ended is not None:
                done[ended] += 1
                self._free.add(ended)
                self._change.notify_all()
            while not self._failed and min(done) < parts:
                furthest = min(min(done) + self._lookahead, parts - 1)
                ready = [part for part in self._free if done[part] <= min(furthest, done[(part + 1) % parts])]
                if ready:
                    part = min(ready, key=lambda part: (part not in own, done[part], part))
                    self._free.remove(part)
                    return part
                self._change.wait()
            return None
