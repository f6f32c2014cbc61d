"""Invented corpora whose topics are known."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from pressmark import artefact
from pressmark.lda.settings import TrainingSettings
from pressmark.lda.training import train
from pressmark.lda.tuning import TUNING
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags
from pressmark.text.dictionary import Dictionary

ANALYSER = Analyser(biwords=False)

KERNELS = {
    "dense": replace(TUNING, dense_max_topics=10**9, dense_bytes_per_token=1e9),
    "sparse": replace(TUNING, dense_max_topics=0),
    "sparse, in lanes": replace(TUNING, dense_max_topics=0, sparse_together=1),
}


def on_a_grid(kernel, doublings=3):
    """Samples a corpus of 8,000 tokens or more as a large one is: in 8 x 8 cells, and in batches."""
    return replace(KERNELS[kernel], grid_tokens=(0,) * doublings, dense_tokens_per_slot=500)


def spelt(number):
    """A word that the analyser leaves as it is."""
    return "q" + "".join("bcdfghjkmn"[int(digit)] for digit in str(number)) + "z"


def bags_of(books, terms=None, ids=None):
    words = np.concatenate([np.asarray(book, np.int32) for book in books])
    offsets = np.concatenate([[0], np.cumsum([len(book) for book in books])])
    dictionary = Dictionary([spelt(word) for word in range(terms or words.max() + 1)])
    return Bags(ids or [f"book-{row}" for row in range(len(books))], offsets, words, dictionary)


def books_of(bags):
    return np.split(bags.words, bags.offsets[1:-1])


def plant(topics=6, terms=300, books=400, length=50, alpha=0.1, seed=0):
    """Bags drawn from the model itself, with the phi and theta that made them."""
    random = np.random.default_rng(seed)
    phi = random.dirichlet(np.full(terms, 0.05), topics)
    theta = random.dirichlet(np.broadcast_to(alpha, topics), books)
    texts = [
        random.choice(terms, random.integers(length // 2, length * 3 // 2), p=row) for row in theta @ phi
    ]
    return bags_of(texts, terms), phi, theta


def settings_for(topics, iterations=100, **changes):
    return TrainingSettings(topics, iterations, **{"seed": 1, "alpha": 0.1, "beta": 0.05, **changes})


def likeliest(bags, settings, **options):
    """Any one chain may settle with two planted topics merged."""
    runs = (train(bags, ANALYSER, replace(settings, seed=seed), **options) for seed in range(4))
    return max(runs, key=lambda run: run.model.log_likelihood_per_token)


def match(planted, found):
    """For each planted topic, the found one that is paired with it and their total variation distance."""
    distances = np.abs(planted[:, None] - found).sum(axis=2) / 2
    rows, columns = linear_sum_assignment(distances)
    return columns, distances[rows, columns]


def through_a_file(stored, path):
    artefact.write(stored, "model", path)
    return artefact.read("model", path)
