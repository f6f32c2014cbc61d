import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import betaln, softmax

from pressmark.lda.sampling.chain import Chain
from pressmark.lda.sampling.priors import log_joint
from pressmark.lda.sampling.scheduler import Scheduler
from tests.lda import twins
from tests.lda.corpora import KERNELS, bags_of, on_a_grid, plant


def chain_of(bags, topics, tuning, seed=0):
    start = np.random.default_rng(seed).integers(topics, size=len(bags.words)).astype(np.uint16)
    return Chain(bags.offsets, bags.words, len(bags.dictionary), start, topics, tuning)


def samples(chain, alpha, beta, count, gap):
    kept = []
    for number in range(count * gap):
        chain.sweep(alpha, beta, 7, number, Scheduler())
        if number % gap == gap - 1:
            kept.append(chain.sample())
    return np.array(kept, np.int64)


def fit(frequencies, probabilities):
    """The p-value of a chi-square test, with the rarest outcomes pooled."""
    expected = probabilities * frequencies.sum()
    groups = np.where(expected < 5, 0, np.cumsum(expected >= 5) - (expected >= 5).all())
    return stats.chisquare(np.bincount(groups, frequencies), np.bincount(groups, expected)).pvalue


@pytest.mark.parametrize(
    ("books", "alpha"),
    [
        ([[0, 0, 1], [1, 2]], np.array([0.4, 0.9, 0.6])),
        ([[0, 0], [2]], np.where(np.arange(19) % 8 == 1, 0.8, 0.01)),
    ],
    ids=["3 topics", "19 topics"],
)
def test_frequencies_match_the_enumerated_posterior(kernel, books, alpha):
    bags, topics, beta = bags_of(books), len(alpha), 0.3
    states = np.array(list(itertools.product(range(topics), repeat=len(bags.words))))
    drawn = samples(chain_of(bags, topics, KERNELS[kernel]), alpha, beta, 3_000, 2)
    frequencies = np.bincount(np.ravel_multi_index(drawn.T, [topics] * drawn.shape[1]), minlength=len(states))

    def posterior(beta):
        return softmax([twins.log_joint(bags, state, alpha, beta) for state in states])

    assert fit(frequencies, posterior(beta)) > 0.001
    assert fit(frequencies, posterior(2 * beta)) < 0.001, "the test must be able to tell a wrong posterior"


def test_a_document_with_many_topics_follows_the_prior(kernel):
    """With one term the words say nothing, and n_dk is Dirichlet-multinomial. It fills several vectors."""
    tokens, alpha = 70, np.linspace(0.5, 3, 50)
    exact = replace(KERNELS[kernel], sparse_tokens_per_slot=tokens)
    drawn = samples(chain_of(bags_of([[0] * tokens]), len(alpha), exact), alpha, 0.1, 2_000, 2)
    counts = np.array([np.bincount(sample, minlength=len(alpha)) for sample in drawn])
    rest = alpha.sum() - alpha
    assert counts.mean(axis=0) == pytest.approx(tokens * alpha / alpha.sum(), abs=0.2)
    absent = np.exp(betaln(alpha, rest + tokens) - betaln(alpha, rest))
    assert (counts == 0).sum(axis=1).mean() == pytest.approx(absent.sum(), abs=0.25)


@pytest.mark.parametrize("doublings", [2, 3])
def test_batches_on_a_grid_reach_the_textbook_samplers_likelihood(kernel, doublings):
    bags, _, _ = plant(topics=20, terms=800, books=600, seed=2)
    alpha, beta, ours, textbook = np.full(20, 0.1), 0.05, [], []
    for seed in range(3):
        chain = chain_of(bags, 20, on_a_grid(kernel, doublings), seed)
        assert chain.parts == 2**doublings
        textbook.append(
            twins.log_joint(bags, twins.gibbs(bags, chain.sample(), alpha, beta, 150, seed), alpha, beta)
        )
        ours.append(twins.log_joint(bags, samples(chain, alpha, beta, 1, 150)[0], alpha, beta))
    assert np.mean(ours) > np.mean(textbook) * 1.005


@pytest.mark.parametrize("kernel", KERNELS)
@given(
    books=st.lists(st.lists(st.integers(0, 12), max_size=60), min_size=1, max_size=9).filter(any),
    topics=st.sampled_from([2, 15, 16, 17, 32, 70]),
    alpha=st.sampled_from([1e-6, 0.1, 1_000.0]),
    beta=st.sampled_from([1e-6, 0.01, 1_000.0]),
    grid_tokens=st.sampled_from([(), (0, 0), (0, 0, 0)]),
)
def test_counts_stay_true_to_the_assignments(kernel, books, topics, alpha, beta, grid_tokens):
    bags, alpha = bags_of(books, 13), np.full(topics, alpha)
    slots = {"dense_tokens_per_slot": 2, "sparse_tokens_per_slot": 2}
    chain = chain_of(bags, topics, replace(KERNELS[kernel], grid_tokens=grid_tokens, **slots))
    sample = samples(chain, alpha, beta, 1, 5)[0]
    assert sample.max() < topics
    expected = twins.log_joint(bags, sample, alpha, beta)
    assert log_joint(chain.statistics(), alpha, beta) == pytest.approx(expected, rel=1e-6, abs=1e-6)


def test_a_lone_token_with_tiny_priors_takes_every_topic_alike(kernel):
    """Its own count outweighs all else a trillion times, so subtracting it would lose the rest."""
    drawn = samples(chain_of(bags_of([[0]], 5), 20, KERNELS[kernel]), np.full(20, 1e-6), 1e-6, 1_000, 1)
    assert fit(np.bincount(drawn[:, 0], minlength=20), np.full(20, 0.05)) > 0.001


@pytest.mark.parametrize("books", [[[0] * 66_000 + [1]], [[0] * 33_000, [0] * 33_000 + [1]]])
def test_counts_beyond_sixteen_bits_are_kept(kernel, books):
    bags, alpha = bags_of(books), np.full(2, 0.1)
    chain = Chain(bags.offsets, bags.words, 2, np.zeros(len(bags.words), np.uint16), 2, KERNELS[kernel])
    expected = twins.log_joint(bags, samples(chain, alpha, 0.1, 1, 2)[0], alpha, 0.1)
    assert log_joint(chain.statistics(), alpha, 0.1) == pytest.approx(expected, rel=1e-6)
