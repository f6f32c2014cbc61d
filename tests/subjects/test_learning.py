"""Learning from few or one-sided labels, and judging a new version against the current one."""

import random
from dataclasses import replace

import pytest

from pressmark.document import Document
from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from tests.subjects.invented import JARGON, SCIENCES, catalogue, ids, vocabulary

LEAVES = Options(limit=1, threshold=0)


def accuracy(classifier, books):
    results = classifier.classify(books, LEAVES)
    return sum(
        each.subjects[0].id in book.subjects["own"]
        for each, book in zip(results, books, strict=True)
        if each.subjects
    ) / len(books)


@pytest.mark.parametrize("with_catalogue", [True, False])
@pytest.mark.parametrize("count", [1, 3, 18, 200])
def test_verdicts_of_one_subject_leave_the_other_books_as_they_were(sciences, count, with_catalogue):
    books, others = catalogue(1200, seed=1), catalogue(120, seed=2)
    verdicts = [book for book in books if book.subjects["own"] == ("soups",)][:count]
    classifier, report = build_classifier(
        SCIENCES, labelled=verdicts, scheme="own", catalogue=books if with_catalogue else None
    )
    assert not report["labels"]["fair_sample"]
    assert accuracy(classifier, others) >= accuracy(sciences, others) > 0.8


@pytest.mark.parametrize("count", [3, 30])
def test_verdicts_on_the_least_sure_leave_the_other_books_as_they_were(sciences, count):
    books, others = catalogue(1200, seed=1), catalogue(120, seed=2)
    confidences = {
        each.id: each.subjects[0].confidence if each.subjects else 0
        for each in sciences.classify(books, LEAVES)
    }
    verdicts = sorted(books, key=lambda book: confidences[book.id])[:count]
    classifier, _ = build_classifier(SCIENCES, labelled=verdicts, scheme="own")
    assert accuracy(classifier, others) >= accuracy(sciences, others) > 0.8


def test_a_verdict_moves_its_book_and_that_books_look_alikes(sciences):
    book = Document(title="Hot springs for the kitchen", toc=("Geyser", "Steam vents", "Volcano eggs"))
    alike = Document(title="More hot springs for the kitchen", toc=("Geyser", "Steam vents", "Volcano hams"))
    taught, _ = build_classifier(
        SCIENCES, labelled=[replace(book, subjects={"own": ("soups",)})] * 3, scheme="own"
    )
    assert [ids(sciences, each)[0] == "soups" for each in (book, alike)] == [False, False]
    assert [ids(taught, each)[0] for each in (book, alike, "Volcanoes and their magma")] == [
        "soups",
        "soups",
        "geology",
    ]


def test_many_unlabelled_siblings_do_not_win_by_their_number():
    shelves = [Subject(f"law-{number}", f"Statute {number}", ("law",)) for number in range(400)]
    chance, leaves = random.Random(0), [*JARGON, "law-0"]
    noisy = [
        replace(book, subjects={"own": (chance.choice(leaves),)}) if chance.random() < 0.6 else book
        for book in catalogue(600, seed=1)
    ]
    classifier, _ = build_classifier(
        Vocabulary([*SCIENCES.subjects, Subject("law", "Law"), *shelves]), labelled=noisy, scheme="own"
    )
    assert sum(each.subjects[0].path[0] == "law" for each in classifier.classify(catalogue(60, seed=2))) <= 3


def test_a_version_that_crowds_the_books_is_objected_to(sciences):
    books = catalogue(120, seed=1)
    every_term = tuple(term for subject in SCIENCES.subjects for term in subject.terms)
    greedy = Vocabulary(
        Subject(
            s.id, s.label if s.id == "geology" else f"Shelf {n}", s.parents, every_term * (s.id == "geology")
        )
        for n, s in enumerate(SCIENCES.subjects)
    )
    settings = {"labelled": books[4:5], "scheme": "own", "catalogue": books, "current": sciences}
    assert build_classifier(SCIENCES, **settings)[1]["comparison"]["objections"] == []
    (objection,) = build_classifier(greedy, **settings)[1]["comparison"]["objections"]
    assert "'geology'" in objection


def test_a_version_that_is_worse_on_held_out_labels_is_objected_to(sciences):
    chance = random.Random(0)
    bare = Vocabulary(
        Subject(each.id, f"Shelf {n}", each.parents) for n, each in enumerate(SCIENCES.subjects)
    )
    # No word comes twice, so nothing can be learnt, and only a vocabulary with these words could be right.
    words = {
        leaf: [f"{stems[0]}{a}{b}o" for a in "bdfgkl" for b in "mnprt"] for leaf, stems in JARGON.items()
    }
    knowing = Vocabulary(replace(each, terms=tuple(words.get(each.id, ()))) for each in SCIENCES.subjects)
    books = [Document(title=word, subjects={"own": (leaf,)}) for leaf, some in words.items() for word in some]
    chance.shuffle(books)
    comparison = build_classifier(bare, labelled=books, scheme="own", current=build_classifier(knowing)[0])[
        1
    ]["comparison"]
    assert comparison["accuracy"]["current"] > 0.9 > 0.5 > comparison["accuracy"]["new"]
    assert "held-out labelled books" in comparison["objections"][0]


def test_a_vocabulary_in_another_language_than_the_model_is_warned_of(model):
    (warning,) = build_classifier(vocabulary("g | | Geologie", "k | | Kochen", language="de"), model=model)[
        1
    ]["warnings"]
    assert "'de'" in warning
    assert "'en'" in warning
