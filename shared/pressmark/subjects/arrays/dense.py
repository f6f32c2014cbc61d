"""Functions of dense matrices with one row a book. No row's result depends on the others."""

import numpy as np

from pressmark.compiling import FLOATS, FLOATS_OUT, compiled, in_any_order
from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.kernels import MATRIX, MATRIX_OUT, Floats, Ints

_LEAST_LOGIT = np.float32(-60)
"""Shares stay above the numbers that are too small to be normal, which are slow."""


def softmax(logits: Floats) -> Floats:
    """Of each row."""
    shares = logits.astype(np.float32, order="C")
    _lower_to_zero(shares)
    _scale_to_one(np.exp(shares, out=shares))
    return shares


@in_any_order
def _greatest(values: Floats) -> np.float32:
    most = values[0]
    for place in range(len(values)):
        most = max(most, values[place])
    return most  # type: ignore[no-any-return]


@in_any_order
def _sum(values: Floats) -> float:
    total = 0.0
    for place in range(len(values)):
        total += values[place]
    return total


@compiled(MATRIX_OUT)
def _lower_to_zero(logits: Floats) -> None:
    for book in range(len(logits)):
        row = logits[book]
        most = _greatest(row)
        for place in range(len(row)):
            row[place] = max(row[place] - most, _LEAST_LOGIT)


@compiled(MATRIX_OUT)
def _scale_to_one(odds: Floats) -> None:
    for book in range(len(odds)):
        row = odds[book]
        factor = np.float32(1 / _sum(row))
        for place in range(len(row)):
            row[place] *= factor


def row_maxima(matrix: Floats) -> Floats:
    maxima = np.empty(len(matrix), np.float32)
    _row_maxima(matrix, maxima)
    return maxima


@compiled(MATRIX, FLOATS_OUT)
def _row_maxima(matrix: Floats, maxima: Floats) -> None:
    for book in range(len(matrix)):
        maxima[book] = _greatest(matrix[book])


def each_times(vectors: Floats, matrix: Floats) -> Floats:
    """`vectors @ matrix`, row by row. One product of all would round a row by its place among them."""
    products: Floats = np.matmul(vectors[:, None, :], matrix)[:, 0]
    return products


def sum_groups(matrix: Floats, groups: Ints, size: int) -> Floats:
    sums = np.zeros((len(matrix), size), np.float32)
    kernels.add_groups(matrix, groups, sums)
    return sums


def inverse(values: Floats) -> Floats:
    """1 / value, and 0 for what is nothing."""
    inverses = np.empty(len(values), np.float32)
    _invert(values, inverses)
    return inverses


@compiled(FLOATS, FLOATS_OUT)
def _invert(values: Floats, inverses: Floats) -> None:
    for place, value in enumerate(values):
        inverses[place] = 1 / value if value > 1e-12 else 0
