"""The sparse kernel's counts: for each document and each term, a list of the topics that it has."""

from typing import NamedTuple

import numpy as np

from pressmark.compiling import inlined, kernel
from pressmark.lda.sampling.grid import group, starts_of
from pressmark.lda.sampling.random import Array, Integer
from pressmark.lda.sampling.simd import (
    LANES,
    aligned_zeros,
    first_equal,
    item,
    load,
    put,
)

# A slot is an int32: a topic below, its count above. MAX_TOPICS and MAX_DOCUMENT_TOKENS fit.
TOPIC_BITS = 13
TOPIC_MASK = (1 << TOPIC_BITS) - 1
ONE = 1 << TOPIC_BITS


class DocumentTopics(NamedTuple):
    """n_dk, as a list of slots for each document. An unused slot holds topic K, which has no weight."""

    slots: Array
    spans: Array
    """For each document, its first slot and how many are in use, both in whole vectors: uint32 pairs."""
    topics: int


class WordTopics(NamedTuple):
    """n_kw, as a list of topics and their counts for each term."""

    starts: Array
    lengths: Array
    topics: Array
    counts: Array


def list_by_document(lengths: Array, documents: Array, assignments: Array, topics: int) -> DocumentTopics:
    vectors = starts_of(-(-np.clip(lengths, 1, topics) // LANES))
    spans = np.column_stack((vectors[:-1], np.ones(len(lengths)))).astype(np.uint32).ravel()
    lists = DocumentTopics(aligned_zeros(vectors[-1] * LANES, np.int32), spans, topics)
    lists.slots[:] = topics
    _count_documents(lists, documents, assignments)
    return lists


def list_by_word(frequencies: Array, words: Array, assignments: Array, topics: int) -> WordTopics:
    # One place to spare in each list lets the kernel write an entry before it knows whether it keeps it.
    starts = starts_of(np.minimum(frequencies, topics) + 1)
    lists = WordTopics(
        starts,
        np.zeros(len(frequencies), np.int32),
        np.zeros(starts[-1], np.uint16),
        np.zeros(starts[-1], np.int32),
    )
    order, token_starts = group(words, len(frequencies))
    _count_words(lists, token_starts, assignments[order], np.zeros(topics, np.int32))
    return lists


@inlined
def span(lists: DocumentTopics, document: Integer) -> tuple[int, int]:
    """A document's first slot, and how many are in use."""
    return item(lists.spans, 2 * document) * LANES, item(lists.spans, 2 * document + 1) * LANES


@inlined
def slot_for(lists: DocumentTopics, document: Integer, topic: Integer) -> int:
    """The slot that holds the topic; failing that an empty one, which is given to it."""
    start, width = span(lists, document)
    empty = -1
    for block in range(start, start + width, LANES):
        held = load(lists.slots, block)
        lane = first_equal(held & TOPIC_MASK, topic)
        if lane < LANES:
            return int(block + lane)
        if empty < 0:
            lane = first_equal(held >> TOPIC_BITS, 0)
            empty = block + lane if lane < LANES else -1
    if empty < 0:
        empty = start + width
        put(lists.spans, 2 * document + 1, width // LANES + 1)
    put(lists.slots, empty, topic)
    return empty


@kernel
def compact(lists: DocumentTopics, first: int, end: int) -> None:
    """Moves each document's topics into as few vectors as will hold them."""
    for document in range(first, end):
        start, width = span(lists, document)
        if width > LANES:
            kept = start
            for slot in range(start, start + width):
                held = item(lists.slots, slot)
                put(lists.slots, slot, lists.topics)
                put(lists.slots, kept, held)
                kept += held >= ONE
            if kept < start + width:
                put(lists.slots, kept, lists.topics)
            put(lists.spans, 2 * document + 1, (kept - start + LANES - 1) // LANES)


@kernel
def fill_histograms(
    by_document: DocumentTopics,
    by_word: WordTopics,
    topic_starts: Array,
    in_documents: Array,
    in_words: Array,
) -> None:
    for document in range(len(by_document.spans) // 2):
        start, width = span(by_document, document)
        for slot in range(start, start + width):
            held = item(by_document.slots, slot)
            in_documents[topic_starts[held & TOPIC_MASK] + (held >> TOPIC_BITS)] += 1
    for word in range(len(by_word.lengths)):
        for entry in range(by_word.starts[word], by_word.starts[word] + by_word.lengths[word]):
            in_words[by_word.counts[entry]] += 1


@kernel
def _count_documents(lists: DocumentTopics, documents: Array, assignments: Array) -> None:
    for token in range(len(documents)):
        lists.slots[slot_for(lists, np.int64(documents[token]), np.int64(assignments[token]))] += ONE


@kernel
def _count_words(lists: WordTopics, token_starts: Array, assignments: Array, counts: Array) -> None:
    for word in range(len(lists.lengths)):
        for token in range(token_starts[word], token_starts[word + 1]):
            counts[assignments[token]] += 1
        for token in range(token_starts[word], token_starts[word + 1]):
            topic, entry = assignments[token], lists.starts[word] + lists.lengths[word]
            if counts[topic]:
                lists.topics[entry], lists.counts[entry] = topic, counts[topic]
                lists.lengths[word] += 1
                counts[topic] = 0
