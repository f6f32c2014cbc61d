"""The sparse kernel's term in hand, with q_k = (n_kw + beta) / (n_k + V beta) for every topic.

Each step returns what it adds to the prior's mass, the sum of alpha_k q_k.
"""

from typing import Any, NamedTuple

import numpy as np

from pressmark.lda.sampling.random import Array, Priors
from pressmark.lda.sampling.simd import aligned_zeros, item, put, step
from pressmark.lda.sampling.topic_lists import WordTopics


class Term(NamedTuple):
    """A thread's scratch."""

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


@step
def weight_of(priors: Priors, count: int, total: int) -> np.float32:
    return (np.float32(count) + priors.beta) / (np.float32(total) + priors.beta_sum)


@step
def change_of_mass(term: Term, priors: Priors, topic: int, weight: np.float32) -> np.float64:
    """What q_k = weight would add to the sum of alpha_k q_k. In float64, so that long sums do not drift."""
    return (np.float64(weight) - np.float64(item(term.weights, topic))) * np.float64(
        item(priors.alpha, topic)
    )


@step
def _set_count(term: Term, priors: Priors, topic: int, count: int) -> Any:
    """Sets n_kw and q_k."""
    weight = weight_of(priors, np.int64(count), np.int64(item(priors.totals, topic)))
    change = change_of_mass(term, priors, topic, weight)
    put(term.counts, topic, count)
    put(term.weights, topic, weight)
    return change


@step
def add_tokens(term: Term, priors: Priors, topic: int, tokens: int) -> Any:
    put(priors.totals, topic, item(priors.totals, topic) + tokens)
    return _set_count(term, priors, topic, item(term.counts, topic) + tokens)


@step
def take_up(term: Term, priors: Priors, in_words: WordTopics, word: int) -> float:
    change, start = 0.0, item(in_words.starts, word)
    for entry in range(item(in_words.lengths, word)):
        topic = np.int64(item(in_words.topics, start + entry))
        put(term.touched, entry, topic)
        change += _set_count(term, priors, topic, np.int64(item(in_words.counts, start + entry)))
    return change


@step
def put_away(term: Term, priors: Priors, in_words: WordTopics, word: int, touched: int) -> float:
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


@step
def reset(term: Term, priors: Priors, topics: int) -> float:
    """Starts afresh with no term in hand, and a mass of zero."""
    change = 0.0
    for topic in range(topics):
        put(term.weights, topic, 0)
        change += _set_count(term, priors, topic, np.int64(0))
    return change
