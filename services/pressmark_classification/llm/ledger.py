"""Every call to the language model goes through these records, which bound the calls and keep the replies."""

import logging
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, Row, delete, insert, select, update
from sqlalchemy.exc import OperationalError

from pressmark.errors import InputError
from pressmark.llm.client import AwayError, ChatClient, RejectedError, Reply
from pressmark.llm.prompt import Prompt
from pressmark.runtime.settings import is_loopback, settings
from pressmark.runtime.storage.database import Database
from pressmark_classification.tables import llm_calls, llm_usage, resources

log = logging.getLogger(__name__)

POLL_SECONDS = 0.05
_LEASE_SECONDS = 10
"""Renewed while a call is under way, so that a crash soon frees its place."""
_RENEWAL_SECONDS = 1
_FIRST_PAUSE_SECONDS = 0.5
_MAX_PAUSE_SECONDS = 30
_DAY_SECONDS = 24 * 3600


class Ledger:
    """The bounds hold for all the processes that share the database."""

    def __init__(self, database: Database, client: ChatClient, at_once: int, calls_a_day: int) -> None:
        self._database, self._client, self.at_once, self._calls_a_day = database, client, at_once, calls_a_day

    def kept(self, key: str) -> Reply | None:
        with self._database.read() as db:
            return _kept(db, key)

    def ask(self, key: str, prompt: Callable[[], Prompt], check: Callable[[], None]) -> Reply:
        """The kept reply, or that of one call. It waits for a free place, but retries nothing.

        `check` is called while it waits, and may raise to end that.
        """
        while not (reply := self.kept(key)):
            check()
            with self._database.read() as db:
                is_free = self._is_free(db, key)
            if is_free:
                request = prompt()
                if self._begin(key):
                    return self._watch(key, request, check)
            time.sleep(POLL_SECONDS * random.uniform(0.5, 1.5))
        return reply

    def waiting_for(self, db: Connection) -> str | None:
        """Why no call can be made at present, if so."""
        try:
            self._check_open(usage(db))
        except AwayError as error:
            return str(error)
        return None

    def _check_open(self, used: Row[Any] | None) -> None:
        """Raises `AwayError` during a pause, and once the day's calls are spent."""
        now = time.time()
        if _calls_today(used) >= self._calls_a_day:
            spent = (
                f"The day's {self._calls_a_day:,} calls to the model are spent (PRESSMARK_LLM_CALLS_A_DAY)."
            )
            raise AwayError(spent, is_lasting=True, was_sent=False)
        if used and used.paused_until > now:
            raise AwayError(used.cause, used.paused_until - now, was_sent=False)

    def _is_free(self, db: Connection, key: str) -> bool:
        """After a failure, one call finds out whether the model is back."""
        used = usage(db)
        self._check_open(used)
        under_way = db.scalars(select(llm_calls.c.key).where(llm_calls.c.lease_until > time.time())).all()
        return key not in under_way and len(under_way) < (1 if used and used.absences else self.at_once)

    def _begin(self, key: str) -> bool:
        """The call is counted before it is made, so that no crash can hide one."""
        with self._database.write() as db:
            if _kept(db, key) or not self._is_free(db, key):
                return False
            if not (used := usage(db)):
                db.execute(insert(llm_usage).values(number=1))
            counts = {"calls_today": _calls_today(used) + 1, "calls": llm_usage.c.calls + 1}
            db.execute(update(llm_usage).values(day=_today(), **counts))
            db.execute(delete(llm_calls).where(llm_calls.c.key == key))
            db.execute(insert(llm_calls).values(key=key, lease_until=time.time() + _LEASE_SECONDS))
        return True

    def _watch(self, key: str, prompt: Prompt, check: Callable[[], None]) -> Reply:
        """The call has a thread of its own, so that a slow model holds up no cancellation and no shutdown."""
        outcome: Future[Reply] = Future()

        def call() -> None:
            try:
                outcome.set_result(self._call(key, prompt))
            except Exception as error:  # noqa: BLE001 - raised below
                outcome.set_exception(error)

        threading.Thread(target=call, name="language model", daemon=True).start()
        while not wait([outcome], _RENEWAL_SECONDS).done:
            check()
            with suppress(OperationalError), self._database.write() as db:
                renewal = update(llm_calls).where(
                    llm_calls.c.key == key, llm_calls.c.lease_until.is_not(None)
                )
                db.execute(renewal.values(lease_until=time.time() + _LEASE_SECONDS))
        return outcome.result()

    def _call(self, key: str, prompt: Prompt) -> Reply:
        """Whatever the model answers is kept, a refusal too, since asking again would cost the same."""
        used, ours = llm_usage.c, llm_calls.c.key == key
        try:
            reply = self._client.ask(prompt)
        except (AwayError, RejectedError) as error:
            log.warning("A call to the language model failed. %s", error)
            with self._database.write() as db:
                db.execute(delete(llm_calls).where(ours, llm_calls.c.reply.is_(None)))
                pause = _pause(usage(db), error) if isinstance(error, AwayError) else {"absences": 0}
                db.execute(update(llm_usage).values(failures=used.failures + 1, **pause))
            raise
        with self._database.write() as db:
            db.execute(delete(llm_calls).where(ours))
            db.execute(insert(llm_calls).values(key=key, reply=asdict(reply)))
            db.execute(
                update(llm_usage).values(
                    absences=0,
                    failures=used.failures + int(reply.is_failure),
                    prompt_tokens=used.prompt_tokens + reply.prompt_tokens,
                    completion_tokens=used.completion_tokens + reply.completion_tokens,
                )
            )
        return reply


def ask_records(key: str, _: Callable[[], Prompt]) -> Reply:
    """Answers with the suite's kept replies alone, and raises `AwayError` where it would have to call."""
    with resources.database.read() as db:
        if reply := _kept(db, key):
            return reply
    raise AwayError("")


def usage(db: Connection) -> Row[Any] | None:
    return db.execute(select(llm_usage)).first()


def has_model() -> bool:
    return bool(settings().llm_url and settings().llm_model)


def model_name() -> str:
    """Raises `InputError` unless the operator has set a model."""
    if not has_model():
        raise InputError(
            "No language model is set. The operator sets PRESSMARK_LLM_URL and PRESSMARK_LLM_MODEL.",
            field="llm",
        )
    return str(settings().llm_model)


def open_ledger(database: Database) -> Ledger:
    """For the model and the bounds in the settings."""
    given, name = settings(), model_name()
    url = str(given.llm_url)
    is_remote = not is_loopback(urlsplit(url).hostname or "")
    client = ChatClient(url, name, given.llm_key, given.llm_timeout, use_proxy=is_remote)
    return Ledger(database, client, given.llm_at_once, given.llm_calls_a_day)


@cache
def ledger() -> Ledger:
    """The suite's."""
    return open_ledger(resources.database)


def _kept(db: Connection, key: str) -> Reply | None:
    reply = db.scalar(select(llm_calls.c.reply).where(llm_calls.c.key == key))
    return Reply(**reply) if reply else None


def _today() -> int:
    return int(time.time() // _DAY_SECONDS)


def _calls_today(used: Row[Any] | None) -> int:
    return int(used.calls_today) if used and used.day == _today() else 0


def _pause(used: Row[Any] | None, error: AwayError) -> dict[str, Any]:
    """Each pause is twice the last. Calls that fail together make one, and one never sent spends nothing."""
    assert used is not None
    now = time.time()
    absences = used.absences + (used.paused_until <= now)
    seconds = min(_FIRST_PAUSE_SECONDS * 2 ** min(absences - 1, 10), _MAX_PAUSE_SECONDS)
    return {
        "absences": absences,
        "paused_until": max(used.paused_until, now + max(seconds, error.retry_after)),
        "cause": str(error),
        "calls_today": max(0, used.calls_today - (not error.was_sent)),
    }
