"""A fault in the classifier, which no real book is known to cause."""

from types import SimpleNamespace

import pytest

from pressmark.document import Document
from pressmark.subjects.results import Answer, Classification
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark_classification.store import suggestions as classifying

VOCABULARY = Vocabulary(
    [
        Subject("games", "Games", mappings={"thema": ("WD",), "ddc": ("790",)}),
        Subject("chess", "Chess", ("games",), mappings={"thema": ("WDMG1",)}),
    ]
)
SUBSCRIPTION = SimpleNamespace(
    llm="off",
    id="s",
    classifier="c@1",
    vocabulary="v@1",
    scheme=None,
    schemes=[],
    options={},
    accept_confidence=None,
)


def suggestions(monkeypatch, fails_on, *titles):
    def answer(book, options):
        if fails_on(book.title):
            raise ZeroDivisionError
        return Classification(None, "ok", (), 1, (Answer("chess", "Chess", ("games", "chess"), 1, 0.9),))

    classifier = SimpleNamespace(
        llm="off",
        with_headings=lambda books, schemes: books,
        score=iter,
        answer=answer,
        check=lambda options: None,
        vocabulary=VOCABULARY,
    )
    monkeypatch.setattr(classifying.loaded, "get", lambda reference: (reference, classifier))
    return classifying.for_books(SUBSCRIPTION, [Document(title=title) for title in titles])


def test_a_book_that_breaks_the_classifier_goes_to_review_alone(monkeypatch):
    first, broken, last = suggestions(monkeypatch, "bad".__eq__, "good", "bad", "good")
    assert (broken["subjects"], broken["warnings"][0]["code"]) == ([], "classification_failed")
    assert first == last
    assert first["subjects"][0]["mappings"] == {"thema": ["WDMG1"], "ddc": ["790"]}


def test_a_classifier_that_breaks_on_every_book_gives_no_results(monkeypatch):
    with pytest.raises(ZeroDivisionError):
        suggestions(monkeypatch, bool, "good", "good")
