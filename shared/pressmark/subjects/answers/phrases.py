"""Finds the two-word phrases and the names in an English book that may serve as keywords."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.facets.qualifying import Book
from pressmark.text.scanning import FIRST

_CLOSER = re.compile(r"$|[.,;:!?)—–]|--| (?:and|or|of|in|who|that|with|for|is|are|was|has|from|at|on|to)\b")
"""What follows a noun phrase, and rarely a verb or an adjective."""
_LONGER_NAME = re.compile(r" [A-Z]")
_NO_NOUN = re.compile(r"(?:[^e]ed|[^i]ly|ous|ful|less)$|['’]s\b")
_LISTED_NAME = re.compile(r", (?:and )?([A-Z][^\W\d_]{2,}(?: [A-Z][^\W\d_]+){1,2})(?=[,.])")
_LISTED = re.compile(
    r", (?:and )?(?!(?:and|the|his|her|its|our|your|their|but|who|which|that|she|for|with|other"
    r"|perhaps|then|upon|particularly|especially|including|[a-z]+[^s]s )\b)"
    r"((?:[a-z]{3,} )?[a-z]{3,}s)(?<![sui]s)(?=[,.])"
)
_OFFICE = re.compile(
    r"\b(?:The|Sir|Dr|Mrs?|Reverend|Professor|President|Senior|Vice|Director|Chief|Police|University|School"
    r"|Journal|Times|Post|Week|Daily|Review|Press|Award|Prize|Edition)\b"
)
_CHANCE_REPEATS = 3
"""Running text repeats pairs such as "old man" this often by chance."""
_OPENING, _LONGEST_DESCRIPTION = 400, 3000


def pairs_of_words(book: Book, support: Floats, is_known: NDArray[np.bool_]) -> Iterator[str]:
    """Noun phrases that the vocabulary has, or that the book repeats, the most telling first.

    `support` is each token's weight for the main subject, and `is_known` whether the vocabulary has it.
    """
    tokens = book.tokens
    pairs = tokens.places[: len(support), FIRST].nonzero()[0]
    keys = tokens.keys[pairs].tolist()
    counts, firsts = Counter(keys), dict(zip(keys[::-1], pairs[::-1].tolist(), strict=True))
    chosen = {*tokens.keys[pairs[is_known[pairs]]].tolist(), *[key for key, n in counts.items() if n > 1]}
    ranked = sorted(chosen, key=lambda key: (-support.item(firsts[key]), -counts[key], firsts[key]))
    for key in ranked[: book.settings.keyword_candidates]:
        passage, start, end = tokens.where(firsts[key])
        text, written = passage.text, passage.text[start:end]
        if passage.field == "text" and counts[key] <= (1 if is_known[firsts[key]] else _CHANCE_REPEATS):
            continue
        is_name = passage.field in ("description", "text") and not written.islower()
        is_whole = (
            counts[key] > 1 and not _LONGER_NAME.match(text, end) if is_name else _CLOSER.match(text, end)
        )
        is_part = (
            text.endswith("-", 0, start) or written.count(" ") != 1 or (is_name and not _is_a_name(written))
        )
        if is_whole and not is_part and not _NO_NOUN.search(written) and not book.is_aside(passage, start):
            yield written if is_name else written.lower()


def listed_topics(book: Book) -> Iterator[str]:
    """The plural nouns of a list in the description's opening, as in "stocks, mutual funds, bonds,"."""
    for found in _LISTED.finditer(book.document.description or "", 0, _OPENING):
        if not any(a <= found.start(1) < b for a, b in book.asides):
            yield found[1]


def listed_names(book: Book) -> Iterator[str]:
    """The names of two or three words in the description's lists. A lone name is often the author's."""
    for found in _LISTED_NAME.finditer(book.document.description or "", 0, _LONGEST_DESCRIPTION):
        if not _OFFICE.search(found[1]) and not any(a <= found.start(1) < b for a, b in book.asides):
            yield found[1]


def _is_a_name(written: str) -> bool:
    return written.istitle() and written[-2] != " " and not _OFFICE.search(written)
