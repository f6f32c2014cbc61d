"""The second reading of many books, for someone who waits for the end: a job, or the command line."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from pressmark.document import Document
from pressmark.llm.client import AwayError, Reply
from pressmark.llm.prompt import Prompt
from pressmark.llm.reader import Json, SecondReader, is_wanted, unread
from pressmark_classification.llm.ledger import POLL_SECONDS, Ledger

PATIENCE_SECONDS = 90
"""How long one call is tried again."""
_MAX_LOST_IN_A_ROW = 3
"""One book may upset a server. After this many, the fault is not the books'."""
_BOOKS_AHEAD = 500


class _EndedError(Exception):
    """Nobody waits for the books any more."""


class Batch:
    """Retries a model that is away, and in the end goes on without it, with the replies that are kept."""

    def __init__(
        self,
        ledger: Ledger,
        mode: str,
        check: Callable[[], None] = lambda: None,
        patience: float = PATIENCE_SECONDS,
    ) -> None:
        """`check` is called during every wait, and may raise to end the work."""
        self._ledger, self._mode, self._check, self._patience = ledger, mode, check, patience
        self._lost = 0
        self._given_up: str | None = None

    def reread(self, reader: SecondReader, results: Iterable[tuple[Document, Json]]) -> Iterator[Json]:
        """Each result, in their order, with a second reading where the mode asks for one."""
        ended = threading.Event()

        def check() -> None:
            if ended.is_set():
                raise _EndedError
            self._check()

        def read(book: Document, result: Json) -> Json:
            try:
                return reader.reread(book, result, partial(self._ask, check=check))
            except AwayError as error:
                return unread(result, reader.model, "failed", str(error))

        def first() -> Json:
            return found.result() if isinstance(found := waiting.popleft(), Future) else found

        waiting: deque[Future[Json] | Json] = deque()
        threads = ThreadPoolExecutor(self._ledger.at_once, "second reading")
        try:
            for book, result in results:
                waiting.append(
                    threads.submit(read, book, result) if is_wanted(self._mode, book, result) else result
                )
                if len(waiting) > _BOOKS_AHEAD:
                    yield first()
            while waiting:
                yield first()
        finally:
            ended.set()
            threads.shutdown(cancel_futures=True)

    def _ask(self, key: str, prompt: Callable[[], Prompt], *, check: Callable[[], None]) -> Reply:
        if reply := self._ledger.kept(key):
            return reply
        deadline, pause = None, POLL_SECONDS / 2  # in which a subscription's book can take the free place
        while not self._given_up:
            self._sleep(pause, check)
            try:
                reply = self._ledger.ask(key, prompt, check)
            except AwayError as error:
                deadline, pause = deadline or time.monotonic() + self._patience, error.retry_after
                if error.is_lasting or time.monotonic() + pause > deadline:
                    self._lost += 1
                    if error.is_lasting or self._lost >= _MAX_LOST_IN_A_ROW:
                        self._given_up = str(error)
                    raise
            else:
                self._lost = 0
                return reply
        raise AwayError(self._given_up)

    def _sleep(self, seconds: float, check: Callable[[], None]) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            check()
            time.sleep(min(left, POLL_SECONDS))
