"""The sparse kernel's current term, with q_k = (n_kw + beta) / (n_k + V beta) for every topic.

Each function that changes it returns what it adds to the prior's mass, the sum of alpha_k q_k.
"""

from typing import Any, NamedTuple

import numpy as np

from pressmark.compiling import inlined
from pressmark.lda.sampling.random import Array, Integer, Priors
from pressmark.lda.sampling.simd import aligned_zeros, item, put
from pressmark.lda.sampling.topic_lists import WordTopics


class Term(NamedTuple):
    """A thread's dense copy of one term's counts and weights."""

    counts: Array
    """n_kw; zero between terms."""
    weights: Array
    """q_k."""
    touched: Array
    """The topics whose count may be above zero, some of them more than once."""


def new_term(width: int, longest_run: int) -> Term:
    return Term(
        aligned_zeros(width, np.int32),
        aligned_zeros(width, np.float32),
        np.zeros(width + longest_run, np.uint16),
    )


@inlined
def weight_of(priors: Priors, count: Integer, total: Integer) -> np.float32:
    return (np.float32(count) + priors.beta) / (np.float32(total) + priors.beta_sum)


@inlined
def mass_change(term: Term, priors: Priors, topic: Integer, weight: np.float32) -> np.float64:
    """What q_k = weight would add to the sum of alpha_k q_k. In float64, so that long sums do not drift."""
    return (np.float64(weight) - np.float64(item(term.weights, topic))) * np.float64(
        item(priors.alpha, topic)
    )


@inlined
def _set_count(term: Term, priors: Priors, topic: Integer, count: Integer) -> Any:
    """Sets n_kw and q_k."""
    weight = weight_of(priors, np.int64(count), np.int64(item(priors.totals, topic)))
    change = mass_change(term, priors, topic, weight)
    put(term.counts, topic, count)
    put(term.weights, topic, weight)
    return change


@inlined
def add_tokens(term: Term, priors: Priors, topic: Integer, tokens: Integer) -> Any:
    """Adds tokens of the current term to a topic, or removes them if the number is negative."""
    put(priors.totals, topic, item(priors.totals, topic) + tokens)
    return _set_count(term, priors, topic, item(term.counts, topic) + tokens)


@inlined
def load_term(term: Term, priors: Priors, in_words: WordTopics, word: int) -> float:
    """Makes `word` the current term, by copying in its sparse counts."""
    change, start = 0.0, item(in_words.starts, word)
    for entry in range(item(in_words.lengths, word)):
        topic = np.int64(item(in_words.topics, start + entry))
        put(term.touched, entry, topic)
        change += _set_count(term, priors, topic, np.int64(item(in_words.counts, start + entry)))
    return change


@inlined
def store_term(term: Term, priors: Priors, in_words: WordTopics, word: Integer, touched: Integer) -> float:
    """Writes the current term's counts back to its sparse list, and clears them."""
    change, start = 0.0, item(in_words.starts, word)
    end = start
    for entry in range(touched):
        topic = np.int64(item(term.touched, entry))
        count = item(term.counts, topic)
        put(in_words.topics, end, topic)
        put(in_words.counts, end, count)
        end += count > 0
        change += _set_count(term, priors, topic, np.int64(0))
    put(in_words.lengths, word, end - start)
    return change


@inlined
def reset(term: Term, priors: Priors, topics: int) -> float:
    """Sets the weights for a term with no tokens, and returns their whole mass."""
    change = 0.0
    for topic in range(topics):
        put(term.weights, topic, 0)
        change += _set_count(term, priors, topic, np.int64(0))
    return change
