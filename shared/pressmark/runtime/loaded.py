"""The artefacts that a process answers from: a bounded number, loaded once each, following their names."""

import gc
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, NamedTuple, TypeVar

from sqlalchemy.exc import OperationalError

from pressmark.errors import InputError
from pressmark.runtime.broker import broker
from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.settings import settings

T = TypeVar("T")

_TRUSTED_SECONDS = 2.0
"""How long a resolved name is cached, in case Redis loses the stamp that says it has changed."""


class Pin(NamedTuple):
    reference: str
    identity: str
    """Tells it from a version that had the same name and number before a backup was restored."""


class _Meaning(NamedTuple):
    pinned: Pin
    stamp: bytes | None
    trusted_until: float


class Loaded(Generic[T]):
    """`resolve` pins a reference, and `load` reads a pinned one."""

    def __init__(self, collection: str, resolve: Callable[[str], Pin], load: Callable[[str], T]) -> None:
        self._collection = collection
        self._resolve = resolve
        self._load = load
        self._meanings: dict[str, _Meaning] = {}
        self._artefacts: OrderedDict[Pin, Future[T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, reference: str) -> tuple[str, T]:
        """The pinned reference and its artefact."""
        pinned = self._pin(reference)
        with self._lock:
            is_new = pinned not in self._artefacts
            if is_new:
                self._artefacts[pinned] = Future()
            self._artefacts.move_to_end(pinned)
            artefact = self._artefacts[pinned]
            if len(self._artefacts) > settings().loaded_artefacts:
                self._artefacts.popitem(last=False)
        if is_new:
            try:
                artefact.set_result(self._load(pinned.reference))
            except Exception as error:  # noqa: BLE001 - raised below, here and in every thread that waits
                with self._lock:
                    self._artefacts.pop(pinned, None)
                artefact.set_exception(error)
        return pinned.reference, artefact.result()

    def _pin(self, reference: str) -> Pin:
        stamp = broker().stamp(self._collection)
        known = self._meanings.get(reference)
        if known and known.stamp == stamp and time.monotonic() < known.trusted_until:
            return known.pinned
        if known:
            # Meanwhile other threads go by what is known, in case a store is away and the answer slow.
            self._meanings[reference] = known._replace(trusted_until=time.monotonic() + _TRUSTED_SECONDS)
        try:
            pinned = self._resolve(reference)
        except (UnavailableError, OperationalError):
            if not known:
                raise
            pinned = known.pinned
        except InputError:
            self._meanings.pop(reference, None)
            raise
        self._meanings[reference] = _Meaning(pinned, stamp, time.monotonic() + _TRUSTED_SECONDS)
        if known and known.pinned != pinned:
            self._release(known.pinned)
        return pinned

    def _release(self, superseded: Pin) -> None:
        """Lets go of a version that no reference means any more.

        A mapped file holds disk space even once deleted.
        """
        if all(meaning.pinned != superseded for meaning in list(self._meanings.values())):
            with self._lock:
                self._artefacts.pop(superseded, None)
            gc.collect()  # an artefact's parts may refer to each other
