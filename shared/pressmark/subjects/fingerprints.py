"""Recognising a book that a classifier learnt from, though it comes back under another id or format."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from pressmark.document import Document

_OPENING = 200


def fingerprints(book: Document) -> list[int]:
    """One for the ISBN, and one for the title with the opening of each other text, or alone if there is none.

    Ids count for nothing: two catalogues may both number their books from 1.
    """
    title = _letters(f"{book.title or ''} {book.subtitle or ''}")
    texts = (" ".join(book.toc[:_OPENING]), book.description or "", book.text or "")
    keys = [f"{title}|{opening}" for text in texts if (opening := _letters(text))]
    if title and not keys:
        keys.append(title)
    if book.isbn:
        keys.append(f"isbn|{_letters(book.isbn)}")
    return [int.from_bytes(blake2b(key.encode(), digest_size=8).digest()) for key in keys]


def as_array(prints: Iterable[int]) -> NDArray[np.uint64]:
    return np.unique(np.fromiter(prints, np.uint64))


def is_among(book: Document, prints: NDArray[np.uint64]) -> bool:
    own = np.array(fingerprints(book), np.uint64)
    return bool(len(prints) and (prints.take(np.searchsorted(prints, own), mode="clip") == own).any())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text[: 4 * _OPENING].casefold()))[:_OPENING]
