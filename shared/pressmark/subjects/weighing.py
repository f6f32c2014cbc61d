"""How much each of a book's terms counts, by how often it stands in which fields."""

from typing import NamedTuple

import numpy as np

from pressmark.compiling import FLOATS, FLOATS_OUT, INTS, INTS_OUT, KEYS, KEYS_OUT, array_of, compiled
from pressmark.subjects.kernels import Floats, Ints
from pressmark.text.keys import SLOTS, Keys, empty_slots, slot_of
from pressmark.text.pieces import KIND, SPELLING, STEM
from pressmark.text.scanning import PASSAGE, Tokens
from pressmark.text.words import WORD

FIELD_WEIGHTS = {
    "title": 4.0,
    "subtitle": 2.5,
    "series": 1.5,
    "keywords": 2.5,
    "toc": 1.0,
    "description": 0.5,
    "text": 1.0,
}
"""A blurb is wordier than contents, and at full weight it would drown the title."""
_MAX_TERMS = 4000
"""Of a long text, `blend` reads only the terms that weigh most."""


class Weights(NamedTuple):
    """A book's distinct terms."""

    keys: Keys
    values: Floats
    tokens: Ints
    """Each one's first token; for a spelling, that of its stem."""


def counted_terms(tokens: Tokens) -> Weights:
    return _weights(tokens, [1.0] * len(tokens.passages), [])


def weighted_terms(tokens: Tokens) -> Weights:
    """Terms and spellings, counted with the weight of the fields where they stand."""
    passages = tokens.passages
    found = _weights(
        tokens, [FIELD_WEIGHTS[each.field] for each in passages], [each.text for each in passages]
    )
    if len(found.keys) <= _MAX_TERMS:
        return found
    heaviest = np.argsort(-found.values, kind="stable")[:_MAX_TERMS]
    return Weights(found.keys[heaviest], found.values[heaviest], found.tokens[heaviest])


def _weights(tokens: Tokens, weights: list[float], spelt_texts: list[str]) -> Weights:
    rows, _, ends = tokens.table.cut(spelt_texts)
    most = len(tokens) + len(rows)
    keys, values, firsts = np.empty(most, np.uint64), np.zeros(most, np.float32), np.empty(most, np.int32)
    by_passage, distinct = np.array(weights, np.float32), np.array(sorted(set(weights)), np.float32)
    book = (tokens.keys, tokens.places, tokens.table.rows, rows, ends)
    count = _add_up(*book, by_passage, distinct, empty_slots(most), keys, values, firsts)
    return Weights(keys[:count], values[:count], firsts[:count])


@compiled(
    *(KEYS, array_of("int32", 2), SLOTS, INTS, INTS, FLOATS, FLOATS, array_of("uint64", 2, writable=True)),
    *(KEYS_OUT, FLOATS_OUT, INTS_OUT),
)
def _add_up(
    tokens: Keys,
    places: Ints,
    table: Keys,
    rows: Ints,
    ends: Ints,
    by_passage: Floats,
    distinct: Floats,
    slots: Keys,
    keys: Keys,
    values: Floats,
    firsts: Ints,
) -> int:
    """The lightest fields come first, with their terms and then their spellings. A slot holds 1 + a place."""
    count, latest = 0, np.zeros(len(keys), np.float32)
    for weight in distinct:
        for token, key in enumerate(tokens):
            if by_passage[places[token, PASSAGE]] == weight:
                slot = slot_of(slots, key)
                if not slots[slot, 1]:
                    slots[slot, 0], slots[slot, 1], keys[count], firsts[count] = key, count + 1, key, token
                    count += 1
                term = np.int64(slots[slot, 1]) - 1
                values[term] += weight
                latest[term], firsts[term] = weight, min(firsts[term], token)
        passage = 0
        for piece, row in enumerate(rows):
            passage += piece == ends[passage]
            if by_passage[passage] == weight and table[row, KIND] == WORD:
                # The stem is missing where the word was noise, such as "Index".
                stem = np.int64(slots[slot_of(slots, table[row, STEM]), 1]) - 1
                if stem >= 0 and latest[stem] == weight:
                    key = table[row, SPELLING]
                    slot = slot_of(slots, key)
                    if not slots[slot, 1]:
                        slots[slot, 0], slots[slot, 1], keys[count], firsts[count] = key, count + 1, key, stem
                        count += 1
                    values[np.int64(slots[slot, 1]) - 1] += weight
    for term in range(count):
        if not latest[term]:  # a spelling, which has held its stem's place until now
            firsts[term] = firsts[firsts[term]]
    return count
