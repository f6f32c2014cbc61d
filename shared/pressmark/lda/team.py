"""The threads that sample a diagonal's cells together."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack


class Team(ExitStack):
    """The caller, and the other threads until it is closed.

    Each thread begins with the same parts every time, because their documents are in its core's cache. A pool
    would hand them out in no fixed order.
    """

    def __init__(self, threads: int = 1) -> None:
        super().__init__()
        self._others = [self.enter_context(ThreadPoolExecutor(1, "gibbs")) for _ in range(threads - 1)]

    def share(self, work: Callable[[int], None], parts: int) -> None:
        """Works on each part once. A thread that has done its own takes those that nobody has begun."""
        waiting, threads = dict.fromkeys(range(parts), True), len(self._others) + 1

        def take(member: int) -> None:
            first, stop = (parts * each // threads for each in (member, member + 1))
            for part in (*range(first, stop), *reversed(range(parts))):
                if waiting.pop(part, False):
                    work(part)

        busy = [other.submit(take, member) for member, other in enumerate(self._others, 1)]
        take(0)
        for each in busy:
            each.result()
