"""The loops that work out what each of a book's terms does for one subject."""

import numba
import numpy as np

from pressmark.compiling import FLOATS, FLOATS_OUT, INTS, compiled
from pressmark.subjects.kernels import TABLE, Floats, Ints, Table, entry, keep_greatest, span


@compiled(TABLE, INTS, FLOATS, numba.int64, numba.float64, numba.float64, FLOATS_OUT)
def add_column(
    table: Table, rows: Ints, weights: Floats, column: int, factor: float, kept: float, support: Floats
) -> None:
    """Adds the weighted column, times `factor`, to the part `kept` of the support so far."""
    for number in range(len(support)):
        own = weights[number] * entry(table, rows[number], column)
        support[number] = own * np.float32(factor) + support[number] * np.float32(kept)


@compiled(TABLE, INTS, FLOATS, TABLE, INTS, FLOATS, numba.int64, numba.float64, FLOATS_OUT)
def add_through_concepts(
    by_term: Table,
    terms: Ints,
    weights: Floats,
    by_concept: Table,
    concepts: Ints,
    values: Floats,
    subject: int,
    factor: float,
    support: Floats,
) -> None:
    """Shares out what the concepts say of the subject among the terms that point to those concepts."""
    towards, said = np.zeros(len(by_concept[0]), np.float32), 0.0
    for number, concept in enumerate(concepts):
        shared = values[number] * entry(by_concept, concept, subject)
        towards[concept] += shared * shared
        said += shared
    offsets, columns, amounts = by_term
    through, total = np.empty(len(terms), np.float32), 0.0
    for number, term in enumerate(terms):
        start, stop = span(offsets, term)
        product = np.float32(0)
        for place in range(start, stop):
            product += amounts[place] * towards[np.uint32(columns[place])]
        through[number] = weights[number] * product
        total += through[number]
    for number in range(len(terms)):
        support[number] += through[number] * np.float32(factor * said / max(total, 1e-12))


@compiled(FLOATS, numba.int64, numba.float64)
def strongest(values: Floats, limit: int, least: float) -> list[tuple[int, float]]:
    """The greatest entries as parts of the positive ones' sum. Only the first may be less than `least`."""
    places, kept, total = np.empty(limit, np.int32), np.empty(limit, np.float32), np.float32(0)
    for value in values:
        total += max(value, np.float32(0))
    size = keep_greatest(values, places, kept)
    return [(places[n], kept[n] / total) for n in range(size) if not n or kept[n] / total >= least]
