from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.keywords.accepting import coverage_change, with_terms
from pressmark.keywords.counts import keyword_bags, term_counts
from pressmark.keywords.enrichment import EnrichmentOptions, propose_terms
from pressmark.keywords.placing import NOWHERE, Placements, settle
from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark.text.analyser import Analyser
from tests.keywords.catalogue import THEMES, Catalogue, invented_books, invented_library

ENGLISH = Analyser()
BOOKS = invented_library()
NAMED = [book for theme in THEMES for book in invented_books(theme, 30, named=30)]
VOCABULARY = Vocabulary(
    [
        Subject("volcanoes", "Volcanoes", terms=("lava",)),
        Subject("pastimes", "Pastimes"),
        Subject("baking", "Baking", ("pastimes",)),
        Subject("chess", "Chess", ("pastimes",)),
        Subject("outdoors", "Outdoors"),
        Subject("sailing", "Sailing", ("outdoors", "pastimes")),
        Subject("gardens", "Gardens", ("outdoors",)),
    ]
)
COUNTS = term_counts(keyword_bags(BOOKS, ENGLISH))
TRUE_SUBJECTS = np.array([VOCABULARY.index[book.id.split("-")[0]] for book in BOOKS])


def classifier_of(vocabulary):
    return build_classifier(vocabulary, method="terms")[0]


def propose(books=BOOKS, **options):
    return propose_terms(classifier_of(VOCABULARY), iter(books), EnrichmentOptions(**options))


def pairs(proposals):
    return [(each.subject, each.term) for each in proposals]


def test_each_missing_word_is_proposed_once_for_its_narrowest_subject():
    proposals = propose()
    missing = [(theme, word) for theme, words in THEMES.items() for word in words.split() if word != "lava"]
    assert sorted(pairs(proposals)) == sorted(missing)
    assert [each.score for each in proposals] == sorted((each.score for each in proposals), reverse=True)


def test_the_evidence_is_true():
    catalogue, proposals = Catalogue(NAMED), propose(NAMED)
    assert proposals
    for each in proposals:
        holders = catalogue.find(f'"{each.term}"')
        assert (each.books, each.other_books, each.subject_books) == (len(holders), 0, 30)
        assert set() < set(each.examples) <= holders


def test_one_subject_takes_the_words_of_its_whole_branch():
    words = {*THEMES["sailing"].split(), *THEMES["gardens"].split()}
    assert set(pairs(propose(NAMED, subject="outdoors"))) == {("outdoors", word) for word in words}
    assert len(propose(subject="outdoors", limit=3)) == 3


def test_labels_and_foreign_books_teach_nothing():
    labelled = [replace(book, subjects={"own": ("chess",)}) for book in BOOKS]
    foreign = invented_books("volcanoes", 9, named=9, prefix="de", extra=("Vulkanausbruch",))
    foreign = [replace(book, language="de") for book in foreign]
    assert pairs(propose(labelled + foreign)) == pairs(propose())


def test_a_phrase_is_not_proposed_if_it_would_bring_a_common_word():
    books = [replace(book, toc=(*book.toc, "Pillow methods")) for book in BOOKS[:40]] + BOOKS[40:]
    assert [each.term for each in propose(books) if "Pillow" in each.term] == ["Pillow"]


@pytest.mark.parametrize("books", [[], [Document(title="the")], [Document(title="Chess")], BOOKS[:15]])
def test_without_books_to_contrast_nothing_is_proposed(books):
    assert propose(books) == []


@pytest.mark.parametrize("option", [{"subject": "x"}, {"limit": 0}, {"min_books": 0}, {"min_specificity": 2}])
def test_bad_options_are_named(option):
    with pytest.raises(InputError) as caught:
        propose(**option)
    assert caught.value.field in option


def test_a_misplaced_book_moves_unless_the_classifier_is_sure():
    placed, confidences = TRUE_SUBJECTS.copy(), np.full(len(BOOKS), 0.3)
    placed[[0, 1, 50]] = VOCABULARY.index["chess"]
    confidences[1] = 0.9
    expected = TRUE_SUBJECTS.copy()
    expected[1] = placed[1]
    assert settle(COUNTS, Placements(placed, confidences), VOCABULARY).tolist() == expected.tolist()


def test_a_book_that_moves_to_a_shallower_branch_stops_there():
    placed = np.where(TRUE_SUBJECTS == 0, 0, NOWHERE)
    placed[0] = VOCABULARY.index["chess"]
    assert settle(COUNTS, Placements(placed, np.zeros(len(BOOKS))), VOCABULARY)[0] == 0


@given(st.integers(0, 2**32))
def test_settling_places_the_same_books_and_none_deeper(seed):
    chance = np.random.default_rng(seed)
    placed = chance.integers(NOWHERE, len(VOCABULARY), len(BOOKS))
    settled = settle(COUNTS, Placements(placed, chance.random(len(BOOKS))), VOCABULARY)
    depths = np.array([*VOCABULARY.depths, 0])
    assert np.array_equal(settled == NOWHERE, placed == NOWHERE)
    assert (depths[settled] <= depths[placed]).all()


def test_accepted_terms_classify_books_that_had_no_evidence():
    enriched = with_terms(VOCABULARY, pairs(propose()), ENGLISH)
    book = [Document(title="Gambits and endgames")]
    assert classifier_of(VOCABULARY).classify(book)[0].status == "no_evidence"
    assert classifier_of(enriched).classify(book, Options(depth=2))[0].subjects[0].id == "chess"


def test_accepting_adds_a_term_once_and_leaves_the_old_vocabulary():
    accepted = [("volcanoes", term) for term in ("LAVA", " ash  cloud", "Ash cloud", "volcanoes")]
    assert with_terms(VOCABULARY, accepted, ENGLISH).subjects[0].terms == ("lava", "ash cloud")
    assert VOCABULARY.subjects[0].terms == ("lava",)


@pytest.mark.parametrize("pair", [("x", "ash"), ("chess", "the"), ("chess", "a; b"), ("chess", "ab " * 99)])
def test_what_cannot_be_a_term_is_refused(pair):
    with pytest.raises(InputError) as caught:
        with_terms(VOCABULARY, [pair], ENGLISH)
    assert caught.value.field == "terms"


def test_the_change_in_coverage():
    books = [Document(toc=("lava", "ash")), Document(toc=("ash", "soot")), Document(title="soot")]
    after = with_terms(VOCABULARY, [("volcanoes", "ash")], ENGLISH)
    assert coverage_change(books, VOCABULARY, after, ENGLISH) == {
        "books": 3,
        "tokens": 5,
        "books_better_covered": 2,
        "before": {"coverage": 0.2, "uncovered_books": 2},
        "after": {"coverage": 0.6, "uncovered_books": 1},
    }
