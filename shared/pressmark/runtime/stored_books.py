"""Lists a model's books as its corpus has them now: without the deleted ones, and with today's titles."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from pressmark.batches import batches
from pressmark.runtime import peers
from pressmark.runtime.errors import NotFoundError

_IDS_AT_ONCE = 200
_ID_CHARACTERS = 2000
"""Keeps a request's address within its limit."""


def stored_titles(corpus: str, ids: Sequence[str]) -> dict[str, str | None]:
    """The title of each of these books that the corpus holds. A deleted corpus holds none."""
    titles: dict[str, str | None] = {}
    with suppress(NotFoundError):
        for some in batches(ids, _IDS_AT_ONCE, lambda name: len(name.encode()), _ID_CHARACTERS):
            found = peers.pages("corpora", corpus, "documents", id=some)
            titles |= {book["id"]: book.get("title") for book in found}
    return titles


def best_stored(
    corpus: str, ranking: Callable[[int], Sequence[dict[str, Any]]], limit: int
) -> list[dict[str, Any]]:
    """The first `limit` books of a ranking that the corpus still holds, each with its `title`.

    `ranking(n)` gives the n best books, each with an `id`. It is asked for more until there are enough.
    """
    titles: dict[str, str | None] = {}
    asked: set[str] = set()
    size = limit
    while True:
        ranked = ranking(size)
        new = [book["id"] for book in ranked if book["id"] not in asked]
        asked.update(new)
        titles |= stored_titles(corpus, new)
        stored = [{**book, "title": titles[book["id"]]} for book in ranked if book["id"] in titles]
        if len(stored) >= limit or len(ranked) < size:
            return stored[:limit]
        size *= 4
