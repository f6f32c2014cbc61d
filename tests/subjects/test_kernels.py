"""Each kernel against a slow and obvious twin."""

import re
from collections import Counter

import numpy as np
import pytest
import scipy.special
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from pressmark.subjects import style, weighing
from pressmark.subjects.learnt import Features, Learnt, Margins, signals
from pressmark.subjects.odds import softmax
from pressmark.subjects.rows import Rows
from pressmark.subjects.support import add_through_concepts, strongest
from pressmark.subjects.views import Clues
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark.subjects.vocabulary.terms import spellings
from pressmark.text.analyser import Analyser
from pressmark.text.keys import code_points, keys_of
from pressmark.text.scanning import scan
from pressmark.text.words import SPELT
from tests.text.strategies import books

ENGLISH = Analyser()
seeds = st.integers(0, 1000).map(np.random.default_rng)


def floats(random, size):
    return random.random(size, np.float32)


def table(random, rows, columns):
    dense = floats(random, (rows, columns)) * (random.random((rows, columns)) < 0.3)
    return dense, Rows.of(sparse.csr_array(dense))


def some(random, among, size):
    return random.choice(among, size, replace=False).astype(np.int32), floats(random, size)


@settings(max_examples=200)
@given(books)
def test_terms_and_spellings_are_weighed_by_their_fields(book):
    expected = Counter()
    for weight in set(weighing.FIELD_WEIGHTS.values()):
        passages = [each for each in book.passages() if weighing.FIELD_WEIGHTS[each.field] == weight]
        terms = [term for each in passages for term in ENGLISH.terms(each.text, each.field)]
        spelt = [term for each in passages for term in spellings(each.text, ENGLISH)]
        for term in terms + [term for term in spelt if term.partition(SPELT)[0] in terms]:
            expected[term] += weight
    tokens = scan(book, ENGLISH)
    firsts = [tokens.terms().index(term.partition(SPELT)[0]) for term in expected]
    wanted = zip(keys_of(list(expected)).tolist(), expected.values(), firsts, strict=True)
    assert sorted(zip(*(each.tolist() for each in weighing.weighted_terms(tokens)), strict=True)) == sorted(
        wanted
    )
    counted = weighing.counted_terms(tokens)
    assert list(zip(tokens.terms(counted.tokens), counted.values, strict=True)) == [
        *Counter(tokens.terms()).items()
    ]


@given(seeds, st.integers(1, 70), st.sampled_from([1, 30, 1000]), st.booleans())
def test_softmax(random, size, spread, is_fitted):
    logits, fit = (floats(random, size) - 0.5) * spread, random.choice(np.float32([0, 0.15, 1]), size)
    fit[0] = 1
    with np.errstate(divide="ignore"):
        expected = scipy.special.softmax(logits + (np.log(fit, dtype=float) if is_fitted else np.float64(0)))
    assert softmax(logits, fit if is_fitted else None) == pytest.approx(expected, rel=2e-5, abs=1e-30)


@given(seeds)
def test_means_along_paths(random):
    parents = [None, None, *(random.integers(child) for child in range(2, 30))]
    vocabulary = Vocabulary(
        Subject(f"s{n}", f"S{n}", parents=() if up is None else (f"s{up}",)) for n, up in enumerate(parents)
    )
    (dense, rows), (terms, weights), fit = table(random, 20, 30), some(random, 25, 10), floats(random, 30)
    sums = weights[terms < 20] @ dense[terms[terms < 20]]
    expected = np.array([sums[list(vocabulary.path(each))].mean() for each in range(30)])
    means, factor = Hierarchy(vocabulary).shape.path_means(rows, terms, weights, fit)
    assert means == pytest.approx(expected, rel=1e-5)
    assert factor == pytest.approx(1 / (expected * fit).max(), rel=1e-5)


@given(seeds)
def test_labels_revise_the_groups_and_leave_the_shares_within_them(random):
    groups, own = np.arange(12, dtype=np.int32) % 4, softmax(floats(random, 12))
    margins, novelty, mix = floats(random, 4), floats(random, 4) + 0.01, floats(random, 5)
    learnt = Learnt(None, Margins(None, None, novelty), groups, mix, None, None)
    before = np.bincount(groups, own)
    expected = scipy.special.softmax(mix @ signals(margins, before, novelty))
    revised, after = learnt.revise(own, margins, None)
    assert after == pytest.approx(expected, rel=1e-4)
    assert revised == pytest.approx(own * (expected / before)[groups], rel=1e-4)
    fit = np.float32(groups > 0)
    assert learnt.revise(own * fit, margins, fit)[1] == pytest.approx(
        [0, *expected[1:] / expected[1:].sum()], 1e-4
    )


@given(seeds)
def test_features_are_terms_of_length_one_then_concepts_and_topics(random):
    features, clues = Features(floats(random, 9), 5, 4, None), Clues(*(some(random, n, 3) for n in (9, 5, 4)))
    places, values = features.sparse(clues)
    by_terms = features.term_weights[clues.terms[0]] * clues.terms[1]
    assert places.tolist() == [*clues.terms[0], *clues.concepts[0] + 9, *clues.topics[0] + 14]
    assert values == pytest.approx(
        [*by_terms / np.linalg.norm(by_terms), *0.4 * clues.concepts[1], *0.35 * clues.topics[1] ** 0.5], 1e-5
    )


@given(seeds)
def test_what_concepts_say_is_shared_among_their_terms(random):
    (of_terms, by_term), (of_concepts, by_concept) = table(random, 20, 8), table(random, 8, 6)
    (terms, weights), (concepts, values) = some(random, 20, 10), some(random, 8, 5)
    shared = values * of_concepts[concepts, 2]
    through = weights * (of_terms[terms][:, concepts] @ shared**2)
    support = np.ones(10, np.float32)
    add_through_concepts(by_term.table, terms, weights, by_concept.table, concepts, values, 2, 3.0, support)
    assert support == pytest.approx(1 + 3 * shared.sum() * through / max(through.sum(), 1e-12), 1e-4)


def test_the_strongest_entries_are_parts_of_all_that_is_positive():
    assert strongest(np.float32([1, -5, 4, 0.5, 2.5]), 4, 0.1) == [(2, 0.5), (4, 0.3125), (0, 0.125)]
    assert strongest(np.float32([1, 1]), 4, 0.9) == [(0, 0.5)]
    assert strongest(np.float32([0, -1]), 4, 0.1) == []


@given(
    st.lists(st.sampled_from(["he", "'s", "'", " ", "!", "mum", "was", "é", "-", "7", "novel"])).map("".join)
)
def test_cues_are_counted_word_by_word(text):
    words, counts = re.findall(r"[a-z]+(?:'[a-z]+)?|!", text), np.zeros(len(style._CUES), np.int32)
    assert style._count_cues(code_points(text + "  "), style._LISTS, counts) == len(words)
    assert counts.tolist() == [sum(word in cues.split() for word in words) for cues in style._CUES.values()]
