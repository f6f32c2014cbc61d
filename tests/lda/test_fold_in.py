import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import gammaln, softmax

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.lda.fold_in import embed, fold_in
from pressmark.lda.model import TopicModel
from pressmark.lda.sampling.random import draw_gammas, stratified_gammas
from pressmark.lda.training import train
from tests.lda.corpora import ANALYSER, books_of, match, settings_for, spelt, through_a_file


def book(*words):
    return Document(title=" ".join(map(spelt, words)))


@pytest.mark.parametrize(("topics", "scale"), [(3, 0.6), (18, 0.25), (18, 0.03)])
def test_the_answer_is_the_enumerated_posterior_mean(trained, topics, scale):
    random, words = np.random.default_rng(topics), np.array([0, 0, 1, 2])
    phi, alpha = random.dirichlet(np.full(4, 0.7), topics), random.uniform(0.2, 2, topics) * scale
    model = replace(trained.model, word_topics=phi.T.astype(np.float32), alpha=alpha)
    states = np.array(list(itertools.product(range(topics), repeat=len(words))))
    shapes = np.eye(topics)[states].sum(axis=1) + alpha
    posterior = softmax(gammaln(shapes).sum(axis=1) + np.log(phi[states, words]).sum(axis=1))
    expected = posterior @ shapes / (len(words) + alpha.sum())
    chains = [
        fold_in(replace(model, checksum=str(seed)), [words], iterations=10_000)[0] for seed in range(48)
    ]
    assert np.mean(chains, axis=0) == pytest.approx(expected, abs=0.002 / scale**0.5)


def test_planted_mixtures_are_recovered(planted, trained):
    bags, phi, theta = planted
    found = fold_in(trained.model, books_of(bags))[:, match(phi, trained.model.phi)[0]]
    assert np.abs(found - theta).sum(axis=1).mean() / 2 < 0.08


def test_a_text_has_one_vector_alone_again_in_a_batch_and_after_a_restart(planted, trained, tmp_path):
    books = [book(*words) for words in books_of(planted[0])[:100]]
    stored = TopicModel.from_artefact(through_a_file(trained.model.to_artefact(), tmp_path / "model"))
    alone = embed(trained.model, books[-1:])[0].topics
    for model, batch, threads in [
        (trained.model, books[-1:], 1),
        (trained.model, books, 2),
        (stored, books, 1),
    ]:
        assert np.array_equal(embed(model, batch, threads=threads)[-1].topics, alone)


def test_one_word_gets_all_of_a_hundred_topics(planted):
    model = train(planted[0], ANALYSER, settings_for(100, 5)).model
    topics = embed(model, [book(planted[0].words[0])])[0].topics
    assert topics.shape == (100,)
    assert topics.min() > 0
    assert topics.sum() == pytest.approx(1)


def test_texts_without_known_words_have_no_topics_and_keep_their_places(trained):
    books = [
        Document(title=""),
        book(1, 2),
        Document(title="of the and"),
        Document(title="zebra yak"),
        book(3),
    ]
    results = embed(trained.model, books)
    assert [(each.tokens, each.known_tokens) for each in results] == [(0, 0), (2, 2), (0, 0), (2, 0), (1, 1)]
    assert [each.topics is None for each in results] == [True, False, True, True, False]
    assert embed(trained.model, []) == []


@pytest.mark.parametrize("prior", [1e-6, 1_000.0])
def test_extreme_priors_give_finite_shares(planted, prior):
    settings = settings_for(17, 5, alpha=prior, beta=prior, optimize_priors=False)
    theta = fold_in(
        train(planted[0], ANALYSER, settings).model, [np.arange(300), np.array([5]), np.array([])]
    )
    assert theta.sum(axis=1) == pytest.approx(1, rel=1e-5)


def test_wrong_input_never_reaches_the_kernel(trained):
    with pytest.raises(InputError, match="iterations"):
        fold_in(trained.model, [np.array([1])], iterations=0)
    for word in (-1, 300):
        with pytest.raises(IndexError):
            fold_in(trained.model, [np.array([1, word])])


@pytest.mark.parametrize("shape", [0.3, 1, 7.5])
def test_gamma_draws_have_the_gamma_distribution(shape):
    draws = np.full(20_000, shape, np.float32)
    draw_gammas(draws, 1, 0)
    assert stats.kstest(draws, "gamma", (shape,)).pvalue > 0.001
    assert (
        stats.kstest(stratified_gammas(np.array([shape]), 20_000, 1)[:, 0], "gamma", (shape,)).pvalue > 0.001
    )


def test_ready_draws_give_every_topic_about_the_same_chances():
    large = (stratified_gammas(np.full(200, 0.02), 512, 1) > 0.01).sum(axis=0)
    assert large.std() < np.sqrt(large.mean()) / 2


def test_a_long_book_with_many_repeats_gets_its_own_mixture(wide):
    """Its terms fill many blocks, and some lanes of a block are drawn for more often than others."""
    mixture = np.zeros(wide.model.topics)
    mixture[[2, 11, 19]] = 0.6, 0.3, 0.1
    chances = mixture @ wide.model.phi
    words = np.random.default_rng(0).choice(len(chances), 20_000, p=chances / chances.sum())
    assert fold_in(wide.model, [words])[0] == pytest.approx(mixture, abs=0.015)
