"""Functions of dense matrices with one row a book. No row's result depends on the others."""

import numpy as np

from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.kernels import Floats, Ints

_LEAST_LOGIT = np.float32(-60)
"""Shares stay above the numbers that are too small to be normal, which are slow."""


def softmax(logits: Floats) -> Floats:
    shares: Floats = logits - logits.max(axis=-1, keepdims=True)
    np.exp(np.maximum(shares, _LEAST_LOGIT, out=shares), out=shares)
    shares /= shares.sum(axis=-1, keepdims=True)
    return shares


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
    return np.asarray((values > 1e-12) / np.maximum(values, np.float32(1e-12)), np.float32)
