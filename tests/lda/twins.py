"""The mathematics, written the slow and obvious way."""

import numpy as np
from numba import njit
from scipy.special import gammaln


def counts(bags, assignments, topics):
    """n_dk and n_kw."""
    in_documents, in_words = np.zeros((len(bags), topics)), np.zeros((topics, len(bags.dictionary)))
    np.add.at(in_documents, (np.repeat(np.arange(len(bags)), np.diff(bags.offsets)), assignments), 1)
    np.add.at(in_words, (assignments, bags.words), 1)
    return in_documents, in_words


def log_joint(bags, assignments, alpha, beta):
    def log_beta(rows):
        return gammaln(rows).sum(axis=-1) - gammaln(rows.sum(axis=-1))

    in_documents, in_words = counts(bags, assignments, len(alpha))
    betas = np.full(len(bags.dictionary), beta)
    of_documents = log_beta(in_documents + alpha) - log_beta(alpha)
    return of_documents.sum() + (log_beta(in_words + betas) - log_beta(betas)).sum()


def gibbs(bags, assignments, alpha, beta, sweeps, seed):
    """The textbook sampler."""
    documents, assignments = np.repeat(np.arange(len(bags)), np.diff(bags.offsets)), assignments.copy()
    in_documents, in_words = counts(bags, assignments, len(alpha))
    totals, random = in_words.sum(axis=1), np.random.default_rng(seed)
    for _ in range(sweeps):
        uniforms = random.random(len(assignments))
        _sweep(documents, bags.words, assignments, in_documents, in_words, totals, alpha, beta, uniforms)
    return assignments


@njit(cache=True)
def _sweep(documents, words, assignments, in_documents, in_words, totals, alpha, beta, uniforms):
    sums = np.empty(len(alpha))
    for token in range(len(words)):
        d, w, k = documents[token], words[token], np.int64(assignments[token])
        in_documents[d, k] -= 1
        in_words[k, w] -= 1
        totals[k] -= 1
        total = 0.0
        for k in range(len(alpha)):
            of_word = (in_words[k, w] + beta) / (totals[k] + in_words.shape[1] * beta)
            total += (in_documents[d, k] + alpha[k]) * of_word
            sums[k] = total
        k = 0
        while sums[k] < uniforms[token] * total:
            k += 1
        assignments[token] = k
        in_documents[d, k] += 1
        in_words[k, w] += 1
        totals[k] += 1
