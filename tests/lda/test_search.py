import numpy as np
import pytest

from pressmark.errors import InputError
from pressmark.lda.inspection.quality import coherences, perplexity
from pressmark.lda.model_selection import Trial, default_candidates, hold_out, recommend, run_trial
from tests.lda.corpora import ANALYSER, bags_of, books_of, settings_for


def test_the_planted_number_of_topics_is_recommended(planted):
    trials = [
        run_trial(planted[0], ANALYSER, settings_for(k, seed=seed)) for k in (3, 6, 24) for seed in (1, 2)
    ]
    assert recommend([Trial.from_json(trial.to_json()) for trial in trials]).topics == 6


def test_coherence_decides_among_those_that_predict_nearly_best():
    rows = [
        (10, 1, 0.30, 130),
        (20, 1, 0.19, 103),
        (20, 2, 0.23, 105),
        (40, 1, 0.25, 100),
        (40, 2, 0.15, 100),
    ]
    trials = [Trial(*row, log_likelihood_per_token=-8) for row in rows]
    best = recommend(trials)
    assert (best.topics, best.seed) == (20, 2)
    assert "(20, 40)" in best.reason
    assert "more topics may do better" in recommend(trials[:3]).reason


def test_held_out_books_are_not_trained_on():
    rest, held = hold_out(bags_of([[word, word] for word in range(50)] + [[50], []]))
    assert (len(rest), len(held)) == (47, 5)
    assert sorted([*rest.words, *np.concatenate(held)]) == sorted([*range(51), *range(50)])
    assert all(name == f"book-{words[0]}" for name, words in zip(rest.ids[:-1], books_of(rest), strict=False))


def test_too_few_books_are_refused():
    bags = bags_of([[0, 1]] * 9)
    assert default_candidates(bags) == [2, 4]
    with pytest.raises(InputError, match="at least 10 documents"):
        run_trial(bags, ANALYSER, settings_for(2))


def test_perplexity_by_hand():
    phi, theta = np.array([[0.5, 0.5, 0.0], [0.0, 0.25, 0.75]]), np.array([[1, 0], [0.5, 0.5]])
    expected = (0.5 * 0.5 * 0.375) ** (-1 / 3)
    assert perplexity(phi.T, theta, [np.array([0, 0]), np.array([2])]) == pytest.approx(expected)


def test_coherence_by_hand_over_several_blocks_of_books():
    bags = bags_of([[0, 1, 1, 3], [0, 1], [2, 3], [2], []] * 4_000)
    pairs = np.array([[0, 1], [0, 2], [0, 3]])
    assert coherences(pairs, bags.offsets, bags.words, 4) == pytest.approx([1, -1, 0])
