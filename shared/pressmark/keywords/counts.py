"""Which documents hold which terms."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pressmark.document import Document
from pressmark.lda.machine import usable_cpus
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags, count_terms

Rows = NDArray[np.intp]
Matrix = Any
"""A scipy sparse array with a row for each document and a column for each term."""

EXAMPLES = 3
_TITLE_WEIGHT = 2
_MAX_TERMS = 300_000
_MAX_THREADS = 4


def keyword_bags(documents: Iterable[Document], analyser: Analyser) -> Bags:
    """Bags for keyword searches. They keep rarer terms than a topic model does: new keywords start rare."""
    threads = min(usable_cpus(), _MAX_THREADS)
    return count_terms(documents, analyser, min_documents=2, max_terms=_MAX_TERMS, threads=threads)


def term_counts(bags: Bags) -> Matrix:
    """How often each document holds each term; a title's words count twice."""
    counts = np.ones(len(bags.words), np.float32)
    if bags.title_lengths is not None:
        lengths = bags.title_lengths
        within = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        counts[np.repeat(bags.offsets[:-1], lengths) + within] = _TITLE_WEIGHT
    shape = len(bags), len(bags.dictionary)
    matrix = csr_array((counts, bags.words.copy(), bags.offsets.astype(np.int32)), shape=shape)
    matrix.sum_duplicates()
    return matrix


def document_frequencies(counts: Matrix) -> NDArray[np.int64]:
    return np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.int64)


def tf_idf(counts: Matrix) -> Matrix:
    """With rows of length 1. It overwrites `counts`."""
    rarity = np.log((counts.shape[0] + 1) / np.maximum(document_frequencies(counts), 1))
    counts.data = (1 + np.log(counts.data)) * rarity.astype(np.float32)[counts.indices]
    lengths = np.sqrt(counts.multiply(counts).sum(axis=1))
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts


def examples(bags: Bags, counts: Matrix, rows: Rows, terms: Rows) -> list[tuple[str, ...]]:
    """For each term, the ids of the first few of these rows that hold it."""
    holders = counts[rows][:, terms].tocsc()
    holders.sort_indices()
    return [
        tuple(bags.ids[row] for row in rows[holders.indices[start : min(end, start + EXAMPLES)]])
        for start, end in zip(holders.indptr, holders.indptr[1:], strict=False)
    ]
