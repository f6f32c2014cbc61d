from dataclasses import replace

import numpy as np
import pytest

from pressmark import artefact
from pressmark.errors import InputError
from pressmark.lda import training
from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.model import TopicModel
from pressmark.lda.sampling.annealing import Annealing
from pressmark.lda.settings import MAX_DOCUMENT_TOKENS, choose_settings
from pressmark.lda.training import train
from pressmark.lda.tuning import TUNING
from tests.lda import twins
from tests.lda.corpora import (
    ANALYSER,
    KERNELS,
    bags_of,
    likeliest,
    match,
    on_a_grid,
    plant,
    settings_for,
    through_a_file,
)


def test_planted_topics_are_recovered(planted, kernel):
    bags, phi, theta = planted
    model, documents = likeliest(bags, settings_for(6, 200), tuning=on_a_grid(kernel))
    found, distances = match(phi, model.phi)
    assert distances.max() < 0.1
    assert np.abs(documents.theta()[:, found] - theta).sum(axis=1).mean() / 2 < 0.1


def test_annealing_ends_in_the_models_own_priors_with_a_quarter_of_the_sweeps_left():
    alpha = np.full(3, 0.1)
    for iterations in (1, 2, 10, 130, 1000):
        annealing = Annealing.plan(iterations, 0.01, TUNING)
        priors = [annealing.priors(sweep, alpha, 0.01) for sweep in range(1, iterations + 1)]
        betas = [beta for _, beta in priors]
        assert betas == sorted(betas, reverse=True)
        assert all(each is alpha and beta == 0.01 for each, beta in priors[3 * iterations // 4 :])
    assert betas[0] > 0.3


def test_annealing_finds_likelier_topics_in_the_same_sweeps():
    bags, _, _ = plant(topics=20, books=1_000)

    def likelihood(tuning):
        models = (
            train(
                bags,
                ANALYSER,
                settings_for(20, 60, seed=seed, alpha=0.1, beta=0.01, optimize_priors=False),
                tuning=tuning,
            ).model
            for seed in range(3)
        )
        return sum(model.log_likelihood_per_token for model in models) / 3

    assert likelihood(TUNING) > likelihood(replace(TUNING, annealed_sweeps=0))


def test_unequal_priors_are_learnt(kernel):
    alpha = np.array([0.05, 0.1, 0.2, 0.4])
    bags, phi, _ = plant(topics=4, books=1_000, alpha=alpha)
    model = likeliest(bags, settings_for(4, 200, alpha=1.0, beta=0.5), tuning=KERNELS[kernel]).model
    assert model.alpha[match(phi, model.phi)[0]] == pytest.approx(alpha, rel=0.25)
    assert model.beta == pytest.approx(0.05, rel=0.25)


def test_phi_and_theta_are_the_means_given_the_best_sample(planted, trained):
    bags, (model, documents) = planted[0], trained
    joint = twins.log_joint(bags, documents.assignments, model.alpha, model.beta)
    assert model.log_likelihood_per_token == pytest.approx(joint / len(bags.words))
    assert (model.best_sweep, model.log_likelihood_per_token) == max(model.trace, key=lambda point: point[1])
    in_documents, in_words = twins.counts(bags, documents.assignments, model.topics)
    phi, theta = in_words + model.beta, in_documents + model.alpha
    theta /= theta.sum(axis=1, keepdims=True)
    assert model.phi == pytest.approx(phi / phi.sum(axis=1, keepdims=True), rel=1e-5)
    assert documents.theta() == pytest.approx(theta, rel=1e-5)
    assert model.topic_sizes == pytest.approx(documents.lengths @ theta)


@pytest.mark.parametrize("estimate", ["draw", "average"])
def test_other_estimates_lie_near_the_mean(planted, trained, estimate):
    model, documents = train(planted[0], ANALYSER, replace(trained.model.settings, estimate=estimate))
    assert 0.001 < np.abs(model.phi - trained.model.phi).sum(axis=1).max() / 2 < 0.1
    assert 0.001 < np.abs(documents.theta() - trained.documents.theta()).sum(axis=1).mean() / 2 < 0.15
    assert model.phi.sum(axis=1) == pytest.approx(1, rel=1e-5)
    assert np.array_equal(documents.theta(7, 9), documents.theta()[7:9])


def test_one_thread_or_many_give_the_same_bits(planted, kernel, monkeypatch):
    monkeypatch.setattr(training, "usable_cpus", lambda: 4)

    def checksum(threads, seed=1):
        settings = settings_for(20, 30, seed=seed)
        return train(planted[0], ANALYSER, settings, threads=threads, tuning=on_a_grid(kernel)).model.checksum

    assert checksum(1) == checksum(2) == checksum(3) == checksum(4) != checksum(1, seed=2)


@pytest.mark.parametrize("estimate", ["mean", "average"])
@pytest.mark.parametrize("stop", [1, 23, 38, 40])
def test_a_resumed_training_gives_the_same_model(planted, kernel, tmp_path, stop, estimate):
    arguments, saved, resumed = (planted[0], ANALYSER, settings_for(20, 40, estimate=estimate)), [], []

    def save(sweep):
        if sweep.number == stop:
            saved.append(sweep.checkpoint())

    whole = train(*arguments, tuning=on_a_grid(kernel), threads=1, on_sweep=save)
    checkpoint = through_a_file(saved[0], tmp_path / "checkpoint")
    again = train(*arguments, tuning=on_a_grid(kernel), resume=checkpoint, on_sweep=resumed.append)
    assert [sweep.number for sweep in resumed] == list(range(stop + 1, 41))
    assert (again.model.checksum, again.model.trace) == (whole.model.checksum, whole.model.trace)
    assert np.array_equal(again.documents.theta(), whole.documents.theta())


def test_a_checkpoint_of_another_training_is_not_used(planted):
    saved, settings = [], settings_for(6, 3)
    train(
        planted[0],
        ANALYSER,
        replace(settings, seed=2),
        on_sweep=lambda sweep: saved.append(sweep.checkpoint()),
    )
    resumed = train(planted[0], ANALYSER, settings, resume=saved[1])
    assert resumed.model.checksum == train(planted[0], ANALYSER, settings).model.checksum


def test_an_error_from_on_sweep_stops_the_training(planted):
    def cancel(sweep):
        raise InterruptedError(sweep.number)

    with pytest.raises(InterruptedError, match=r"^1$"):
        train(planted[0], ANALYSER, settings_for(6, 100_000), on_sweep=cancel, tuning=on_a_grid("dense"))


def test_a_seed_that_was_not_given_is_recorded(planted):
    model = train(planted[0], ANALYSER, choose_settings(planted[0], iterations=5)).model
    again = train(planted[0], ANALYSER, choose_settings(planted[0], iterations=5, seed=model.settings.seed))
    assert again.model.checksum == model.checksum


def test_a_stored_model_is_the_same_model(trained, tmp_path):
    model = TopicModel.from_artefact(through_a_file(trained.model.to_artefact(), tmp_path / "model"))
    documents = TrainedDocuments.from_artefact(
        through_a_file(trained.documents.to_artefact(), tmp_path / "books")
    )
    assert (model.settings, model.trace) == (trained.model.settings, trained.model.trace)
    assert np.array_equal(model.phi, trained.model.phi)
    assert np.array_equal(documents.theta(), trained.documents.theta())


def test_a_model_file_cut_short_or_of_a_later_format_is_refused(trained, tmp_path, monkeypatch):
    path = tmp_path / "model"
    with monkeypatch.context() as later:
        later.setattr(artefact, "FORMAT", artefact.FORMAT + 1)
        artefact.write(trained.model.to_artefact(), "model", path)
    with pytest.raises(artefact.ArtefactError, match="Upgrade"):
        artefact.read("model", path)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(artefact.ArtefactError, match="cut short"):
        artefact.read("model", path)


def test_empty_and_overlong_books_keep_their_places(kernel):
    bags = bags_of([[], np.arange(MAX_DOCUMENT_TOKENS + 50_000) % 3, [3], []])
    model, documents = train(bags, ANALYSER, settings_for(2, 2), tuning=KERNELS[kernel])
    assert documents.lengths.tolist() == [0, MAX_DOCUMENT_TOKENS, 1, 0]
    assert np.bincount(documents.words)[:3] == pytest.approx(MAX_DOCUMENT_TOKENS / 3, abs=1)
    assert documents.theta()[0] == pytest.approx(model.alpha / model.alpha.sum())


def test_priors_are_learnt_unless_one_is_given(planted):
    assert choose_settings(planted[0]).optimize_priors
    assert choose_settings(planted[0], alpha=0.3, optimize_priors=True).optimize_priors
    model = train(planted[0], ANALYSER, choose_settings(planted[0], topics=3, iterations=20, alpha=0.3)).model
    assert (model.alpha.tolist(), model.beta) == ([0.3] * 3, 0.01)


@pytest.mark.parametrize(
    "wrong",
    [
        {"topics": 1},
        {"topics": 10**6},
        {"iterations": 0},
        {"seed": -1},
        {"alpha": 0},
        {"beta": np.nan},
        {"estimate": "mode"},
    ],
)
def test_a_wrong_setting_is_named(planted, wrong):
    with pytest.raises(InputError) as refusal:
        choose_settings(planted[0], **wrong)
    assert [refusal.value.field] == list(wrong)


def test_a_corpus_without_terms_is_refused():
    with pytest.raises(InputError, match="no terms"):
        choose_settings(bags_of([[], []], 1))
