"""Each kernel, and each function over arrays, against a slow and obvious twin."""

from collections import Counter

import numpy as np
import pytest
import scipy.special
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from pressmark.subjects import term_weights
from pressmark.subjects.answers.evidence import strongest
from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.byte_matrix import ByteMatrix
from pressmark.subjects.arrays.dense import each_times, softmax
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.linear.features import Features, Inputs
from pressmark.subjects.linear.model import LinearModel
from pressmark.subjects.parameters import default_parameters
from pressmark.subjects.ranking.regression import Choice, Outcome, fit_choices, fit_outcomes
from pressmark.subjects.ranking.supervised import Supervised
from pressmark.subjects.reading import Terms
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark.subjects.vocabulary.terms import spellings
from pressmark.text.analyser import Analyser
from pressmark.text.keys import keys_of
from pressmark.text.scanning import scan
from pressmark.text.words import SPELT
from tests.text.strategies import books

ENGLISH, PARAMETERS = Analyser(), default_parameters()
seeds = st.integers(0, 1000).map(np.random.default_rng)


def floats(random, size):
    return random.random(size, np.float32)


def table(random, rows, columns):
    dense = floats(random, (rows, columns)) * (random.random((rows, columns)) < 0.3)
    return dense, Rows.of(sparse.csr_array(dense))


@settings(max_examples=200)
@given(books)
def test_terms_and_spellings_are_weighed_by_their_fields(book):
    expected, weights = Counter(), PARAMETERS.field_weights
    for weight in set(weights.values()):
        passages = [each for each in book.passages() if weights[each.field] == weight]
        terms = [term for each in passages for term in ENGLISH.terms(each.text, each.field)]
        spelt = [term for each in passages for term in spellings(each.text, ENGLISH)]
        for term in terms + [term for term in spelt if term.partition(SPELT)[0] in terms]:
            expected[term] += weight
    tokens = scan(book, ENGLISH)
    firsts = [tokens.terms().index(term.partition(SPELT)[0]) for term in expected]
    wanted = zip(keys_of(list(expected)).tolist(), expected.values(), firsts, strict=True)
    found = term_weights.weighted_terms(tokens, PARAMETERS)
    assert sorted(zip(*(each.tolist() for each in found), strict=True)) == sorted(wanted)
    counted = term_weights.counted_terms(tokens)
    assert list(zip(tokens.terms(counted.tokens), counted.values, strict=True)) == [
        *Counter(tokens.terms()).items()
    ]


@given(seeds, st.integers(1, 70), st.sampled_from([1, 30, 1000]))
def test_softmax(random, size, spread):
    logits = (floats(random, (3, size)) - 0.5) * spread
    assert softmax(logits) == pytest.approx(
        scipy.special.softmax(logits.astype(float), axis=1), rel=2e-5, abs=1e-25
    )


@given(seeds)
def test_sparse_rows_multiply_as_dense_ones_do(random):
    (left, rows), (right, other), vector = table(random, 5, 20), table(random, 20, 7), floats(random, 20)
    assert rows.times(other) == pytest.approx(left @ right, rel=1e-5)
    assert rows.dot(vector) == pytest.approx(left @ vector, rel=1e-5)
    assert other.column(np.int32([3, -1, 25, 0]), 2).tolist() == [right[3, 2], 0, 0, right[0, 2]]
    scaled = left * vector
    lengths = np.maximum(np.linalg.norm(scaled, axis=1, keepdims=True), 1e-15)
    assert rows.unit(vector).to_scipy().toarray() == pytest.approx(scaled / lengths, rel=1e-5)
    kept = np.where(left >= np.sort(left)[:, [-3]], left, 0)
    assert Rows.greatest(left, 3).to_scipy().toarray().tolist() == kept.tolist()


@given(seeds)
def test_a_dense_product_does_not_depend_on_the_other_rows(random):
    vectors, matrix = floats(random, (9, 48)), floats(random, (48, 101))
    assert each_times(vectors, matrix)[7].tolist() == each_times(vectors[7:8], matrix)[0].tolist()


@given(seeds)
def test_a_product_in_bytes_is_within_half_a_level_and_ignores_the_other_rows(random):
    height, width = random.integers(1, 50), random.integers(0, 200)
    vectors = random.normal(size=(9, height)).astype(np.float32)
    matrix = (random.normal(size=(height, width)) * random.integers(0, 9, width)).astype(np.float32)
    products = ByteMatrix(matrix).after(vectors)
    bound = np.outer(abs(vectors).sum(axis=1), abs(matrix).max(axis=0)) / 254
    assert (abs(products - vectors.astype(float) @ matrix) <= 1.01 * bound).all()
    assert products[7].tolist() == ByteMatrix(matrix).after(vectors[7:8])[0].tolist()


@given(seeds)
def test_a_product_above_a_bound_leaves_the_small_entries_out(random):
    left, (right, rows) = floats(random, (3, 12)), table(random, 12, 5)
    total = np.ones((3, 5), np.float32)
    kernels.add_product_above(left, 0.5, rows.table, total)
    assert total == pytest.approx(1 + (left * (left > 0.5)) @ right, rel=1e-5)


@given(seeds)
def test_a_column_is_read_from_rows_of_any_length(random):
    dense = floats(random, (20, 70)) * (random.random((20, 70)) < random.random((20, 1)) ** 2)
    rows, wanted = Rows.of(dense), random.integers(-1, 20, 30, np.int32)
    for column in range(70):
        assert rows.column(wanted, column).tolist() == (dense[wanted, column] * (wanted >= 0)).tolist()


@given(seeds)
def test_means_along_paths_and_sums_over_branches(random):
    parents = [None, None, *(random.integers(child) for child in range(2, 30))]
    vocabulary = Vocabulary(
        Subject(f"s{n}", f"S{n}", parents=() if up is None else (f"s{up}",)) for n, up in enumerate(parents)
    )
    values, shape = floats(random, (2, 30)), Hierarchy(vocabulary).shape
    on_path = np.array([[member in vocabulary.path(each) for member in range(30)] for each in range(30)])
    greatest_below = [kernels.greatest_below(shape.links, values[0], top) for top in range(30)]
    assert greatest_below == [values[0, on_path[:, top]].max() for top in range(30)]
    assert shape.add_up(values) == pytest.approx(values @ on_path, rel=1e-5)
    assert shape.path_means(values.copy()) == pytest.approx(
        values @ on_path.T / on_path.sum(axis=1), rel=1e-5
    )


def linear_model(random):
    """With one book: its inputs, and its features as a dense row."""
    (concepts, of_concepts), (topics, of_topics) = table(random, 1, 5), table(random, 1, 4)
    features = Features(
        Lexicon("abc"), floats(random, 3) + 0.1, 5, 4, floats(random, 2), PARAMETERS.shelf_model
    )
    terms = Terms(
        np.array([0, 3]), keys_of(["c", "unknown", "a"]), np.float32([1, 5, 2]), np.int32([0, 1, 2])
    )
    inputs, by_terms = (
        Inputs(terms, of_concepts, of_topics, floats(random, (1, 2))),
        features.term_weights * [2, 0, 1],
    )
    row = [*by_terms / np.linalg.norm(by_terms), *0.4 * concepts[0], *0.35 * topics[0] ** 0.5]
    row += [*1.2 * (inputs.vectors[0] - features.mean_vector)]
    dense, weights = table(random, 12, 3)
    vector_weights = np.float32([[127] * 3, random.integers(-127, 128, 3)]) / 127  # exact in one byte
    return (
        LinearModel(features, weights, vector_weights),
        inputs,
        np.array(row),
        np.vstack([dense, vector_weights]),
    )


@given(seeds)
def test_training_and_serving_see_the_same_features(random):
    model, inputs, row, weights = linear_model(random)
    rows, vectors = model.features.matrices([inputs])
    assert [*rows.toarray()[0], *vectors[0]] == pytest.approx(row, abs=1e-6)
    assert model.margins(inputs).values[0] == pytest.approx(row @ weights, abs=1e-5)


@given(seeds)
def test_labels_revise_the_groups_and_leave_the_shares_within_them(random):
    model, inputs, row, weights = linear_model(random)
    groups, own, novelty = (
        np.arange(12, dtype=np.int32) % 4,
        softmax(floats(random, (1, 12))),
        floats(random, 4) + 0.01,
    )
    supervised = Supervised(
        model, groups, novelty, novelty, None, {"margin": 2, "share": 0.5, "new": 1}, {}, PARAMETERS
    )
    before = np.bincount(groups, own[0])
    expected = scipy.special.softmax(2 * np.append(row @ weights, 0) + 0.5 * np.log(before) + novelty)
    revision = supervised.revise(inputs, own)
    assert revision.group_shares[0] == pytest.approx(expected, rel=1e-4)
    assert revision.shares[0] == pytest.approx(own[0] * (expected / before)[groups], rel=1e-4)


def test_the_regressions_find_planted_weights():
    random, planted, start = np.random.default_rng(0), np.array([2.0, -1.0]), {"a": 0.0, "b": 0.0}
    choices, outcomes = [], []
    for features in random.normal(size=(3000, 5, 2)).astype(np.float32):
        chosen = random.choice(5, p=scipy.special.softmax(features @ planted))
        choices.append(Choice(np.roll(features, -chosen, axis=0), np.zeros(5), 1))
        outcomes.append(
            Outcome(
                dict(zip("ab", features[0], strict=True)),
                random.random() < scipy.special.expit(features[0] @ planted),
            )
        )
    assert list(fit_choices(choices, start, 0.1).values()) == pytest.approx(planted, abs=0.15)
    assert list(fit_outcomes(outcomes, start, 0.1).values()) == pytest.approx(planted, abs=0.2)
    assert fit_outcomes(outcomes, start, 0.1, positive=["b"])["b"] == 0


def test_the_strongest_entries_are_parts_of_all_that_is_positive():
    assert strongest(np.float32([1, -5, 4, 0.125, 2.875]), 4) == [(2, 0.5), (4, 0.359375), (0, 0.125)]
    assert strongest(np.float32([0, -1]), 4) == []
