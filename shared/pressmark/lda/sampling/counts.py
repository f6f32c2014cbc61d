"""Counts from topic assignments. `samples` is uint16[samples, tokens], in the order of the bags."""

import numpy as np

from pressmark.compiling import kernel
from pressmark.lda.sampling.grid import starts_of
from pressmark.lda.sampling.random import Array
from pressmark.lda.settings import MAX_DOCUMENT_TOKENS

_CHUNK = 1 << 22


def read_only(array: Array) -> Array:
    """A read-only view. numba compiles again for read-only arrays, so this saves a second version."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def occurrences(values: Array, size: int) -> Array:
    """np.bincount, without its 64-bit copy of all the values."""
    counts = np.zeros(size, np.int64)
    for start in range(0, len(values), _CHUNK):
        counts += np.bincount(values[start : start + _CHUNK], minlength=size)
    return counts


def thinned(words: Array) -> Array:
    """At most MAX_DOCUMENT_TOKENS of the words, each term keeping its share."""
    if len(words) <= MAX_DOCUMENT_TOKENS:
        return words
    # Sorted first, so that each term keeps its share whatever the rhythm of the text.
    return np.sort(words)[np.arange(MAX_DOCUMENT_TOKENS) * len(words) // MAX_DOCUMENT_TOKENS]


def thinned_corpus(offsets: Array, words: Array) -> tuple[Array, Array]:
    lengths = np.diff(offsets)
    if lengths.max() <= MAX_DOCUMENT_TOKENS:
        return offsets, words
    pieces = [thinned(piece) for piece in np.split(words, offsets[1:-1])]
    return starts_of(np.minimum(lengths, MAX_DOCUMENT_TOKENS)), np.concatenate(pieces)


def topic_lists(offsets: Array, samples: Array, topics: int) -> tuple[Array, Array, Array]:
    """Counts the topics in each range of tokens, averaged over the samples, as a CSR matrix.

    Returns its row starts, its topics and its values.
    """
    room = int(np.minimum(np.diff(offsets) * len(samples), topics).sum())
    starts, found, counts = (
        np.zeros(len(offsets), np.int64),
        np.empty(room, np.uint16),
        np.empty(room, np.float32),
    )
    _list_topics(read_only(offsets), read_only(samples), np.zeros(topics, np.int64), starts, found, counts)
    return starts, found[: starts[-1]].copy(), counts[: starts[-1]].copy()


@kernel
def _list_topics(
    offsets: Array, samples: Array, seen: Array, starts: Array, found: Array, counts: Array
) -> None:
    end = 0
    for row in range(len(offsets) - 1):
        for sample in range(len(samples)):
            for token in range(offsets[row], offsets[row + 1]):
                topic = samples[sample, token]
                if not seen[topic]:
                    found[end] = topic
                    end += 1
                seen[topic] += 1
        for entry in range(starts[row], end):
            counts[entry] = seen[found[entry]] / len(samples)
            seen[found[entry]] = 0
        starts[row + 1] = end
