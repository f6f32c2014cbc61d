from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import LinearSVC

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.answers.options import Options
from pressmark.subjects.arrays.rows import each_row
from pressmark.subjects.build import build_classifier
from pressmark.subjects.linear import svm
from pressmark.subjects.parameters import default_parameters
from pressmark.subjects.reports.evaluation import evaluate
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from tests.subjects.invented import JARGON, SCIENCES, catalogue, classify, ids


def test_labelled_books_teach_their_words(taught):
    best = classify(taught, Document(toc=tuple(JARGON["acoustics"]))).subjects[0]
    assert best.id == "acoustics"
    assert {term.term for term in best.evidence.terms} <= set(JARGON["acoustics"])


def test_a_subject_without_examples_is_found_through_the_vocabulary(taught):
    assert ids(taught, "Bread, dough and pastry")[0] == "baking"


def test_answers_stop_where_the_labels_do():
    roots = {each.id: (each.parents or (each.id,)) for each in SCIENCES.subjects}
    books = [
        replace(book, subjects={"own": roots[book.subjects["own"][0]]}) for book in catalogue(90, seed=1)
    ]
    classifier, _ = build_classifier(SCIENCES, labelled=books, scheme="own")
    assert ids(classifier, "Lasers and lenses") == ["physics"]
    assert ids(classifier, "Lasers and lenses", depth=2)[0] == "optics"


def test_confidence_falls_to_what_noisy_labels_allow():
    def noisy(size, seed):
        chance = np.random.default_rng(seed)
        return [
            replace(book, subjects={"own": (str(chance.choice(list(JARGON))),)})
            if chance.random() < 0.4
            else book
            for book in catalogue(size, seed)
        ]

    classifier, _ = build_classifier(SCIENCES, labelled=noisy(500, 1), scheme="own")
    result = evaluate(classifier, noisy(400, 2), "own")
    assert result["answers"]["main_precision"] < 0.75
    assert result["confidence"]["calibration_error"] < 0.1


def test_brackets_are_accepted_and_unknown_labels_counted():
    labels = ["<optics>", "optics", "Geology", "alchemy", "alchemy"]
    books = [Document(title=f"Lens {n}", subjects={"own": (label,)}) for n, label in enumerate(labels)]
    report = build_classifier(SCIENCES, labelled=books, scheme="own")[1]
    assert report["labels"]["used_books"] == 3
    assert report["labels"]["unknown"] == [{"label": "alchemy", "books": 2}]
    assert "'alchemy' (2)" in report["warnings"][0]


@pytest.mark.parametrize(("scheme", "message"), [("own", "such as 'alchemy'"), ("lcc", "labels of: own")])
def test_no_usable_label_is_a_refusal(scheme, message):
    with pytest.raises(InputError, match=message):
        build_classifier(
            SCIENCES, labelled=[Document(title="Gold", subjects={"own": ("alchemy",)})], scheme=scheme
        )


def test_one_labelled_book_is_enough():
    assert ids(build_classifier(SCIENCES, labelled=catalogue(1, 1), scheme="own")[0], "Magma")[0] == "geology"


def test_margins_rank_books_as_a_library_svm_does_whatever_the_order_of_columns():
    chance = np.random.default_rng(0)
    dense = (chance.random((80, 12)) * (chance.random((80, 12)) < 0.5)).astype(np.float32)
    own = dense[:, 0] + dense[:, 5] > 0.8
    backwards = sparse.csr_array(dense[:, ::-1])
    parts = (backwards.data, 11 - backwards.indices.astype(np.int64), backwards.indptr.astype(np.int64))
    weights, _ = svm.train_margins(
        sparse.csr_array(parts),
        np.empty((80, 0), np.float32),
        sparse.csr_array(own[None].astype(np.float32)),
        default_parameters().shelf_model,
        lambda _: None,
    )
    margins = [weights.sum(*row)[0] for row in each_row(sparse.csr_array(dense))]
    theirs = LinearSVC(C=0.25, random_state=0).fit(dense, own).decision_function(dense)
    assert np.corrcoef(margins, theirs)[0, 1] > 0.95


def test_a_large_branch_without_labels_does_not_collect_every_books_doubt():
    shelves = [Subject(f"law-{number}", f"Statute {number}", ("law",)) for number in range(3000)]
    vocabulary = Vocabulary([*SCIENCES.subjects, Subject("law", "Law"), *shelves])
    chance = np.random.default_rng(0)
    noisy = [
        replace(book, subjects={"own": (str(chance.choice(list(JARGON))),)})
        if chance.random() < 0.6
        else book
        for book in catalogue(600, seed=1)
    ]
    classifier, _ = build_classifier(vocabulary, labelled=noisy, scheme="own")
    groups = classifier.scorer.supervised.groups
    assert len(set(groups[-3001:])) == 1
    results = classifier.classify(catalogue(50, seed=2), Options(depth=1, limit=1))
    assert "law" not in {result.subjects[0].id for result in results}
