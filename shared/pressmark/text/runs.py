"""Splits texts at white space into runs of characters, and gives each run a hash key."""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np

from pressmark.compiling import INTS, INTS_OUT, KEYS_OUT, compiled, inlined
from pressmark.text.keys import CODES, Codes, Ints, Keys, code_points, key_of

GAP_KEY, HYPHEN_KEY = 0, 1
"""The keys of punctuation and of hyphens. A run of plain words is split at these, so it needs no lexicon."""

_OTHER, _SPACE, _LETTER, _HYPHEN, _OPENING, _CLOSING, _QUOTE = range(7)
_CLASSES = np.array([chr(code).isspace() for code in range(0x3002)], np.uint8)  # U+3000 is the last space
for _class, _characters in (
    (_LETTER, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    (_HYPHEN, "-"),
    (_OPENING, "("),
    (_CLOSING, ".,;:?!)"),
    (_QUOTE, '"'),
):
    _CLASSES[list(map(ord, _characters))] = _class


class Runs(NamedTuple):
    text: str
    """The texts, each followed by a space."""
    keys: Keys
    starts: Ints
    stops: Ints
    ends: Ints
    """For each text, how many runs there are up to its end. The last of them is a gap."""


def split(texts: Sequence[str], seed: np.uint64) -> Runs:
    text = " ".join([*texts, ""])
    # Each run has a character or more, and the gap that ends a text has the space.
    keys, ends = np.empty(len(text), np.uint64), np.empty(len(texts), np.int32)
    starts, stops = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    count = _split(
        code_points(text), np.array(list(map(len, texts)), np.int32), seed, keys, starts, stops, ends
    )
    return Runs(text, keys[:count], starts[:count], stops[:count], ends)


@inlined
def _class_at(text: Codes, place: int) -> int:
    return _CLASSES[min(text[np.uint64(place)], len(_CLASSES) - 1)]  # type: ignore[no-any-return]


@inlined
def _after_letters(text: Codes, place: int) -> int:
    while _class_at(text, place) == _LETTER:
        place += 1
    return place


@inlined
def _plain_words(text: Codes, start: int, stop: int) -> tuple[int, int]:
    """The span of a run's words, if it is just ASCII words and hyphens within punctuation; else empty.

    A lone letter before a full stop is an initial, so each word must have two letters or more.
    """
    first = word = start + (_class_at(text, start) in (_OPENING, _QUOTE))
    last = _after_letters(text, word)
    while last - word >= 2 and _class_at(text, last) == _HYPHEN:
        word = last + 1
        last = _after_letters(text, word)
    for place in range(last, stop):
        if _class_at(text, place) < _CLOSING:
            return start, start
    return (first, last) if last - word >= 2 else (start, start)


@compiled(CODES, INTS, numba.uint64, KEYS_OUT, INTS_OUT, INTS_OUT, INTS_OUT)
def _split(
    text: Codes, lengths: Ints, seed: np.uint64, keys: Keys, starts: Ints, stops: Ints, ends: Ints
) -> int:
    count = stop = 0
    for number, length in enumerate(lengths):
        end = stop + length
        while stop < end:
            start = stop
            while _class_at(text, stop) != _SPACE:
                stop += 1
            word, last = _plain_words(text, start, stop)
            if word == last and start < stop:
                keys[count], starts[count], stops[count] = key_of(text, start, stop, seed), start, stop
                count += 1
            elif start < word:
                keys[count], count = GAP_KEY, count + 1
            while word < last:
                after = _after_letters(text, word)
                keys[count], starts[count], stops[count] = key_of(text, word, after, seed), word, after
                keys[count + 1] = HYPHEN_KEY if after < last else GAP_KEY
                count, word = count + 1 + (after < stop), after + 1
            stop += 1
        keys[count], count, stop = GAP_KEY, count + 1, end + 1
        ends[number] = count
    return count
