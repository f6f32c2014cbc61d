"""Terms as 64-bit keys, which kernels can make and look up without a string.

A biword's key follows from those of its words. Two terms share a key about once in 10^19 pairs.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import INTS_OUT, KEYS, KEYS_OUT, array_of, compiled, inlined

Keys = NDArray[np.uint64]
Ints = NDArray[np.int32]
Codes = NDArray[np.uint32]

CODES, SLOTS = array_of("uint32"), array_of("uint64", 2)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_START = np.uint64(0x243F6A8885A308D3)
_SPACE, _NEWLINE = map(ord, " \n")


def code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def keys_of(terms: Sequence[str]) -> Keys:
    """The key of each term."""
    keys = np.empty(len(terms), np.uint64)
    _read_keys(code_points("\n".join(terms)), keys)
    return keys


class TermTable:
    """Finds terms by their keys. Terms are numbered in the order given."""

    def __init__(self, terms: Sequence[str]) -> None:
        self._slots = empty_slots(len(terms))
        file_values(self._slots, keys_of(terms), np.arange(1, len(terms) + 1, dtype=np.uint64))

    def find(self, keys: Keys) -> Ints:
        """Each key's number, or -1."""
        numbers = np.empty(len(keys), np.int32)
        _find(self._slots, keys, numbers)
        return numbers

    def known(self, keys: Keys) -> Ints:
        """The numbers of the keys that it has, in order."""
        numbers = np.empty(len(keys), np.int32)
        return numbers[: _find_known(self._slots, keys, numbers)]


def empty_slots(count: int) -> Keys:
    """A hash table for so many pairs of a key and a value. No value is 0, which marks a free slot."""
    return np.zeros((2 << count.bit_length(), 2), np.uint64)


def listed(lists: Sequence[Iterable[str]]) -> Keys:
    """Builds the hash table that `count_listed` takes: for each word, a bit for each list that holds it."""
    bits: dict[str, int] = {}
    for number, words in enumerate(lists):
        for word in words:
            bits[word] = bits.get(word, 0) | 1 << number
    slots = empty_slots(len(bits))
    file_values(slots, keys_of(list(bits)), np.array(list(bits.values()), np.uint64))
    return slots


@inlined
def stir(key: np.uint64, value: np.uint64) -> np.uint64:
    """Mixes a value into a hash."""
    key = (key ^ np.uint64(value)) * _ODD
    return key ^ (key >> np.uint64(32))


@inlined
def pair_key(first: np.uint64, second: np.uint64) -> np.uint64:
    """A biword's key, from those of its two words."""
    return stir(stir(first, np.uint64(_SPACE)), second)


@inlined
def slot_of(slots: Keys, key: np.uint64) -> np.uint64:
    """Where the key is, or else where it would go."""
    mask = np.uint64(len(slots) - 1)
    slot = key & mask
    while slots[slot, 1] and slots[slot, 0] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@inlined
def key_of(text: Codes, start: int, end: int, seed: np.uint64) -> np.uint64:
    """The hash of text[start:end]."""
    for place in range(start, end):
        seed = stir(seed, text[np.uint64(place)])
    return seed


@inlined
def count_listed(text: Codes, start: int, end: int, lists: Keys, counts: Ints) -> None:
    """Counts one word of the text for each list that holds it."""
    bits = np.int64(lists[slot_of(lists, key_of(text, start, end, _START)), 1])
    for number in range(len(counts)):
        counts[number] += bits >> number & 1


@compiled(array_of("uint64", 2, writable=True), KEYS, KEYS)
def file_values(slots: Keys, keys: Keys, values: Keys) -> None:
    """Inserts the keys into the hash table, with their values."""
    for number, key in enumerate(keys):
        slot = slot_of(slots, key)
        slots[slot, 0], slots[slot, 1] = key, values[number]


@compiled(CODES, KEYS_OUT)
def _read_keys(text: Codes, keys: Keys) -> None:
    place = 0
    for number in range(len(keys)):
        key, first, is_biword = _START, _START, False
        while place < len(text) and text[place] != _NEWLINE:
            if text[place] == _SPACE:
                key, first, is_biword = _START, pair_key(first, key) if is_biword else key, True
            else:
                key = stir(key, text[place])
            place += 1
        keys[number] = pair_key(first, key) if is_biword else key
        place += 1


@compiled(SLOTS, KEYS, INTS_OUT)
def _find(slots: Keys, keys: Keys, numbers: Ints) -> None:
    # A pass with no branch comes first, so that the slots arrive from memory side by side.
    for place, key in enumerate(keys):
        numbers[place] = slots[key & np.uint64(len(slots) - 1), 1]
    for place, key in enumerate(keys):
        numbers[place] = np.int64(slots[slot_of(slots, key), 1]) - 1 if numbers[place] else -1


@compiled(SLOTS, KEYS, INTS_OUT)
def _find_known(slots: Keys, keys: Keys, numbers: Ints) -> int:
    _find(slots, keys, numbers)
    count = 0
    for number in numbers:
        numbers[count] = number
        count += number >= 0
    return count
