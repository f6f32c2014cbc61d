"""How much each of a book's terms counts, by how often it stands in which fields."""

from typing import NamedTuple

import numba
import numpy as np

from pressmark.compiling import (
    FLOATS,
    FLOATS_OUT,
    INTS,
    INTS_OUT,
    KEYS,
    KEYS_OUT,
    array_of,
    compiled,
    inlined,
)
from pressmark.subjects.arrays.kernels import Floats, Ints
from pressmark.subjects.parameters import Parameters
from pressmark.text.keys import SLOTS, Keys, empty_slots, slot_of
from pressmark.text.pieces import KIND, SPELLING, STEM
from pressmark.text.scanning import FIRST, LAST, PASSAGE, Tokens
from pressmark.text.words import WORD

_NONE = np.empty(0, np.int32)


class Weights(NamedTuple):
    """A book's distinct terms."""

    keys: Keys
    values: Floats
    tokens: Ints
    """Each one's first token; for a spelling, that of its stem."""


def counted_terms(tokens: Tokens) -> Weights:
    return _weights(tokens, [1.0] * len(tokens.passages), spelt=False)


def weighted_terms(tokens: Tokens, parameters: Parameters) -> Weights:
    """Terms and spellings, counted with the weight of the fields where they stand."""
    found = _weights(tokens, [parameters.field_weights[each.field] for each in tokens.passages], spelt=True)
    if len(found.keys) <= parameters.most_terms:
        return found
    heaviest = np.argsort(-found.values, kind="stable")[: parameters.most_terms]
    return Weights(found.keys[heaviest], found.values[heaviest], found.tokens[heaviest])


def _weights(tokens: Tokens, weights: list[float], spelt: bool) -> Weights:
    """A passage's spellings are those of all its words, noise too, whose stems are terms of like fields."""
    rows = ends = trimmed = _NONE
    if spelt and tokens.trimmed:
        rows, _, ends = tokens.table.cut([tokens.passages[each].text for each in tokens.trimmed])
        trimmed = np.array(tokens.trimmed, np.int32)
    most = 2 * len(tokens) + len(rows)
    keys, values, firsts = np.empty(most, np.uint64), np.zeros(most, np.float32), np.empty(most, np.int32)
    by_passage, distinct = np.array(weights, np.float32), np.array(sorted(set(weights)), np.float32)
    book = (tokens.keys, tokens.places, tokens.table.rows, spelt, trimmed, rows, ends)
    count = _add_up(*book, by_passage, distinct, empty_slots(most), keys, values, firsts)
    return Weights(keys[:count], values[:count], firsts[:count])


@inlined
def _place_of(slots: Keys, key: np.uint64, count: int) -> int:
    """A new key gets the place `count`. A slot holds one more than the place."""
    slot = slot_of(slots, key)
    if not slots[slot, 1]:
        slots[slot, 0], slots[slot, 1] = key, count + 1
    return np.int64(slots[slot, 1]) - 1  # type: ignore[return-value]


@compiled(array_of("int32", 2), SLOTS, INTS, INTS, INTS, numba.int64)
def _words(places: Ints, table: Keys, trimmed: Ints, rows: Ints, ends: Ints, passages: int) -> Ints:
    """The passage and the row of each word, as the book has it. `rows` and `ends` are those of `trimmed`."""
    words, count, first = np.empty((len(places) + len(rows), 2), np.int32), 0, 0
    is_whole = np.ones(passages, np.bool_)
    for number, passage in enumerate(trimmed):
        is_whole[passage] = False
        for row in rows[first : ends[number]]:
            words[count, 0], words[count, 1] = passage, row
            count += table[row, KIND] == WORD
        first = ends[number]
    for token in range(len(places)):
        words[count, 0], words[count, 1] = places[token, PASSAGE], places[token, LAST]
        count += is_whole[places[token, PASSAGE]] and not places[token, FIRST]
    return words[:count]


@compiled(
    *(KEYS, array_of("int32", 2), SLOTS, numba.boolean, INTS, INTS, INTS, FLOATS, FLOATS),
    *(array_of("uint64", 2, writable=True), KEYS_OUT, FLOATS_OUT, INTS_OUT),
)
def _add_up(
    tokens: Keys,
    places: Ints,
    table: Keys,
    spelt: bool,
    trimmed: Ints,
    rows: Ints,
    ends: Ints,
    by_passage: Floats,
    distinct: Floats,
    slots: Keys,
    keys: Keys,
    values: Floats,
    firsts: Ints,
) -> int:
    """The lightest fields come first, with their terms and then their spellings."""
    words = _words(places, table, trimmed, rows, ends, len(by_passage))
    count, latest = 0, np.zeros(len(keys), np.float32)
    firsts[:] = len(tokens)
    for weight in distinct:
        for token, key in enumerate(tokens):
            if by_passage[places[token, PASSAGE]] == weight:
                term = _place_of(slots, key, count)
                keys[term], firsts[term], latest[term] = key, min(firsts[term], token), weight
                values[term] += weight
                count += term == count
        for word in range(len(words) if spelt else 0):
            passage, row = words[word, 0], words[word, 1]
            if by_passage[passage] == weight:
                stem = np.int64(slots[slot_of(slots, table[row, STEM]), 1]) - 1
                if stem >= 0 and latest[stem] == weight:
                    term = _place_of(slots, table[row, SPELLING], count)
                    keys[term], firsts[term] = table[row, SPELLING], stem
                    values[term] += weight
                    count += term == count
    for term in range(count):
        if not latest[term]:  # a spelling, which has held its stem's place until now
            firsts[term] = firsts[firsts[term]]
    return count
