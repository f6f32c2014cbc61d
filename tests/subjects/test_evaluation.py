from dataclasses import replace
from math import log2

import pytest

from pressmark.document import Document
from pressmark.subjects.build import build_classifier
from pressmark.subjects.reports.comparison import compare
from pressmark.subjects.reports.evaluation import evaluate
from pressmark.subjects.reports.metrics import auroc, calibration_error
from tests.subjects.invented import catalogue, vocabulary

TREE = ("p | | Physics", "o | p | Lens", "a | p | Echo", "g | | Geology", "v | g | Magma")


def book(name, words, *labels):
    return Document(name, toc=tuple(words.split()), subjects={"own": labels})


BOOKS = [
    book("right", "lens lens lens", "o"),
    book("second", "lens lens lens lens magma", "v", "a"),
    book("blank", "unheard", "v"),
    book("unlabelled", "echo"),
]


@pytest.fixture(scope="module")
def by_terms():
    return build_classifier(vocabulary(*TREE), method="terms")[0]


def test_the_measures(by_terms):
    result = evaluate(by_terms, BOOKS, "own", k=2)
    # The ranked answers are [o], [o, v] and [].
    expected = {
        "books": 3,
        "no_evidence": 1,
        "precision_at_1": 1 / 3,
        "precision": (1 + 1 / 2) / 3,
        "recall": (1 + 1 / 2) / 3,
        "f1": (1 + 1 / 2) / 3,
        "ndcg": (1 + (1 / log2(3)) / (1 + 1 / log2(3))) / 3,
    }
    assert {name: result[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert [level["precision_at_1"] for level in result["levels"]] == pytest.approx([2 / 3, 1 / 3], abs=1e-4)
    # With their ancestors, the answers are {p, o} and {p, o, g, v}, and the labels are 2 + 4 + 2.
    assert result["hierarchical"] == pytest.approx(
        {"precision": 5 / 6, "recall": 5 / 8, "f1": 10 / 14}, abs=1e-4
    )
    assert [(each["expected"]["id"], each["answered"]["id"]) for each in result["confusions"]] == [("v", "o")]
    assert {each["id"]: each["recall"] for each in result["subjects"]} == {"o": 1, "v": 0.5, "a": 0}
    accepted = {each["confidence"]: (each["accepted"], each["precision"]) for each in result["acceptance"]}
    assert (accepted[0.5], accepted[0.9]) == ((0.6667, 0.5), (0.3333, 1))


def test_auroc_and_calibration_error():
    assert auroc([0.9, 0.5, 0.5, 0.1], [True, True, False, False]) == 3.5 / 4
    assert auroc([0.9], [True]) is None
    assert calibration_error([0.95, 0.95, 0.25, 1.0], [True, False, False, True]) == pytest.approx(
        (0.9 + 0.25) / 4
    )


def test_it_says_which_books_were_trained_on_whatever_their_ids(taught):
    known = [replace(each, id="other") for each in catalogue(4, seed=1)]
    result = evaluate(taught, known + catalogue(4, seed=9), "own")
    assert result["trained_on"]["labelled"] == 4
    assert "4 of these 8" in result["warnings"][0]


def test_a_form_taken_from_the_labels_is_not_used(general):
    stated = Document(title="The siege of Stalingrad", form="fiction", subjects={"thema": ("F",)})
    derived = replace(stated, metadata={"from_subjects": ["form"]})
    assert [evaluate(general, [each], "thema")["precision_at_1"] for each in (stated, derived)] == [1, 0]


def test_a_comparison_lists_the_books_whose_main_subject_changes(by_terms):
    new, _ = build_classifier(vocabulary(*TREE[:-1], "v | g | Magma | unheard"), method="terms")
    result = compare(by_terms, new, BOOKS, scheme="own")
    assert [(each["id"], each["old"]["id"], each["new"]["id"]) for each in result["changes"]] == [
        ("blank", None, "v")
    ]
    assert (result["books"], result["accuracy"]["better"], result["accuracy"]["worse"]) == (4, 1, 0)
