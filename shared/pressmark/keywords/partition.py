"""Finds the documents of the search set that classifiers mistake for the reference set.

Every document is judged by classifiers that were trained without it. One that had seen it would have learnt
that it is no reference document, and the mistakes are what we are after. The paper does not do this, nor
does it hide the query's own words or weigh both sets equally.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from pressmark.keywords.counts import Matrix, Rows, document_frequencies, tf_idf
from pressmark.keywords.rounds import Verdict

FOLDS = 3
MIN_AUC = 0.6
"""A classifier that tells the two sets apart less well than this only guesses, and gets no vote."""

_SAMPLE = 4_000
"""The most documents of either set that one classifier is trained on."""
_FEW_REFERENCES = 5
_LATENT_DIMENSIONS, _LATENT_TERMS, _LATENT_SAMPLE = 80, 15_000, 10_000
_OWN_SHARE = 0.3
"""Naive Bayes takes a reference document to be this much its subject's words, and the rest anyone's."""

Scores = NDArray[np.float64]
Labels = NDArray[np.bool_]


@dataclass(frozen=True)
class Partition:
    votes: NDArray[np.int64]
    """For each document of the search set, how many classifiers take it for a reference document."""
    likeness: Scores
    """Its mean rank, from 0 to 1, among the classifiers' scores."""
    verdicts: tuple[Verdict, ...]


def partition(counts: Matrix, reference: Rows, search: Rows, hidden: Labels, seed: int) -> Partition:
    """`hidden` marks terms to leave out, such as those of the query, which would give every answer away."""
    random = np.random.default_rng(seed)
    shown = counts[np.concatenate([reference, search])]
    shown.data[hidden[shown.indices]] = 0
    shown.eliminate_zeros()
    words = tf_idf(shown)
    is_reference = np.arange(words.shape[0]) < len(reference)
    votes, likeness = np.zeros(len(search), np.int64), np.zeros(len(search))
    if not words[: len(reference)].nnz:
        return Partition(votes, likeness, ())
    # Without a word in common there is no likeness, whatever a classifier's intercept says.
    in_reference = (document_frequencies(words[: len(reference)]) > 0).astype(np.float32)
    related = (words @ in_reference)[~is_reference] > 0

    verdicts = []
    latent = _latent(words, len(reference), random)
    # The last number is the share of the reference set that a document must outscore to get the vote.
    classifiers = (
        ("logistic_regression", _logistic, words, 0.0),
        ("naive_bayes", _naive_bayes, words, 0.4),
        ("latent_semantic", _latent_logistic, latent, 0.4),
    )
    for name, classifier, features, share in classifiers:
        scores = _out_of_fold(classifier, features, is_reference, random)
        ranks = rankdata(scores)
        auc, bar = None, 0.0
        if len(reference) >= _FEW_REFERENCES:
            auc = float(ranks[is_reference].mean() - (len(reference) + 1) / 2) / len(search)
            bar = max(bar, float(np.quantile(scores[is_reference], share))) if share else bar
        taken = related & (scores[~is_reference] > bar) & (auc is None or auc >= MIN_AUC)
        votes += taken
        likeness += ranks[~is_reference] / len(ranks) / len(classifiers)
        verdicts.append(Verdict(name, auc if auc is None else round(auc, 4), int(taken.sum())))
    return Partition(votes, likeness, tuple(verdicts))


def _latent(words: Matrix, references: int, random: np.random.Generator) -> NDArray[np.float32]:
    """The documents along the collection's main axes, where two can be near without sharing a word."""
    commonest = np.sort(np.argsort(-document_frequencies(words), kind="stable")[:_LATENT_TERMS])
    words = words[:, commonest]
    others = _sample(np.arange(references, words.shape[0]), _LATENT_SAMPLE, random)
    sample = words[np.concatenate([_sample(np.arange(references), _SAMPLE, random), others])]
    dimensions = min(_LATENT_DIMENSIONS, *sample.shape)
    axes = randomized_svd(sample, dimensions, n_iter=2, random_state=int(random.integers(2**31)))[2]
    return np.asarray(normalize(words @ np.ascontiguousarray(axes.T)))


def _sample(rows: Rows, most: int, random: np.random.Generator) -> Rows:
    return rows if len(rows) <= most else np.sort(random.choice(rows, most, replace=False))


def _out_of_fold(
    classifier: Callable[[Any, Labels, Any], Scores],
    features: Any,
    is_reference: Labels,
    random: np.random.Generator,
) -> Scores:
    """A score above 0 means "reference". A set of one document cannot be held out, and is in every fold."""
    sets = [random.permutation(np.flatnonzero(labels)) for labels in (is_reference, ~is_reference)]
    scores = np.zeros(len(is_reference))
    for fold in range(FOLDS):
        held_out = np.concatenate([rows[fold::FOLDS] for rows in sets])
        rest = [np.delete(rows, np.s_[fold::FOLDS]) if len(rows) > 1 else rows for rows in sets]
        training = np.concatenate([_sample(rows, _SAMPLE, random) for rows in rest])
        if len(held_out):
            scores[held_out] = classifier(features[training], is_reference[training], features[held_out])
    return scores


def _logistic(training: Matrix, labels: Labels, held_out: Matrix) -> Scores:
    model = LogisticRegression(class_weight="balanced", solver="liblinear", random_state=0)
    return np.asarray(model.fit(training, labels).decision_function(held_out))


def _naive_bayes(training: Matrix, labels: Labels, held_out: Matrix) -> Scores:
    """The mean log likelihood ratio of a document's terms, so that long documents have no advantage."""
    own, everyone = (rows.sum(axis=0, dtype=np.float64) for rows in (training[labels], training[~labels]))
    own /= max(own.sum(), 1e-9)
    # The search set with the reference set's words mixed in, so that a word of the latter alone has a ratio.
    everyone = 0.98 * everyone / max(everyone.sum(), 1e-9) + 0.02 * own
    ratios = np.log(_OWN_SHARE * own / np.maximum(everyone, 1e-12) + 1 - _OWN_SHARE)
    return np.asarray(held_out @ ratios / np.maximum(held_out.sum(axis=1), 1e-9))


def _latent_logistic(training: NDArray[np.float32], labels: Labels, held_out: NDArray[np.float32]) -> Scores:
    model = LogisticRegression(C=0.3, class_weight="balanced", max_iter=500)
    return np.asarray(model.fit(training, labels).decision_function(held_out))
