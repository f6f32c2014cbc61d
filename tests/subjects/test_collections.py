import json

import pytest

from pressmark.document import Document
from pressmark.subjects.build import build_classifier
from pressmark.subjects.reports.coverage import coverage
from pressmark.subjects.reports.profiles import compare_profiles, profile
from pressmark.subjects.reports.survey import Survey, survey_books
from tests.subjects.invented import JARGON, SCIENCES, catalogue, vocabulary

BOOKS = [
    Document("long", toc=("lens", "lens", "lens", "Unheard")),
    Document("short", toc=("magma",)),
    Document("none", toc=("Nothingness",)),
]


@pytest.fixture(scope="module")
def classifier():
    rows = (
        "p | | Physics",
        "o | p | Lens | laser",
        "g | | Magma | basalt;lava",
        "c | | Cookery",
        "b | c | Bread",
    )
    return build_classifier(vocabulary(*rows), method="terms")[0]


def test_a_profile_weighs_books_by_their_known_tokens(classifier):
    found = profile(classifier, survey_books(classifier, BOOKS), depth=1)
    assert [(each["id"], each["share"], each["books"]) for each in found["subjects"]] == [
        ("p", 0.75, 1),
        ("g", 0.25, 1),
    ]
    assert (found["books"], found["classified"]) == (3, 2)


def test_two_profiles_side_by_side(classifier):
    surveys = (survey_books(classifier, books) for books in (BOOKS, BOOKS[1:]))
    found = compare_profiles(classifier, *surveys, depth=1)["subjects"]
    assert {each["id"]: each["shares"] for each in found} == {"p": [0.75, 0], "g": [0.25, 1]}


def test_coverage_both_ways(classifier):
    found = coverage(classifier, survey_books(classifier, BOOKS))
    assert (found["corpus_coverage"], found["vocabulary_coverage"]) == pytest.approx((4 / 6, 2 / 8), abs=1e-4)
    by_subject = {each["id"]: each["coverage"] for each in found["subjects"]}
    assert by_subject == pytest.approx({"p": 1 / 3, "o": 1 / 2, "g": 1 / 3, "c": 0, "b": 0}, abs=1e-4)
    worst = [(each["id"], each["unknown_terms"]) for each in found["worst_books"]]
    assert worst == [("none", ["Nothingness"]), ("long", ["Unheard"]), ("short", [])]
    assert ([each["id"] for each in found["untouched_subjects"]], found["untouched_count"]) == (["c"], 2)


def test_the_surveys_of_chunks_add_up_to_the_whole(sciences):
    books = catalogue(130, seed=3)
    whole, merged = survey_books(sciences, books), Survey.empty(sciences)
    for chunk in (books[:7], [], books[7:]):
        merged.merge(Survey.from_json(json.loads(json.dumps(survey_books(sciences, chunk).to_json()))))
    assert profile(sciences, merged) == profile(sciences, whole)
    assert coverage(sciences, merged) == coverage(sciences, whole)


def test_topics_that_no_subject_explains(model):
    rows = (
        f"{each.id} | | {each.label} | {';'.join(each.terms)}"
        for each in SCIENCES.subjects
        if each.id != "soups"
    )
    classifier, _ = build_classifier(vocabulary(*rows), method="terms")
    unexplained = coverage(classifier, Survey.empty(classifier), model)["unexplained_topics"]
    assert unexplained[0]["terms"][0] in [*JARGON["soups"], "broth", "chowder", "stew", "bisque"]
    assert len(unexplained) < model.topics / 2
