from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.vocabulary.checks import check_vocabulary
from pressmark.subjects.vocabulary.model import Vocabulary
from tests.subjects.invented import JARGON, SCIENCES, catalogue, classify, ids, scores, vocabulary


def built(*rows, **more):
    return build_classifier(vocabulary(*rows, **more))[0]


def test_short_and_odd_labels_match():
    classifier = built("ai | | AI", "cpp | | C++", "cs | | C#")
    assert [ids(classifier, text)[0] for text in ("AI for all", "Modern C++", "Modern C#")] == [
        "ai",
        "cpp",
        "cs",
    ]


def test_labels_that_are_empty_or_collide_are_reported():
    empty, colliding = check_vocabulary(vocabulary("x | | The", "a | | Animals", "b | | Animation"))
    assert "'The'" in empty
    assert "'Animals'" in colliding
    assert "'Animation'" in colliding


def test_spelling_tells_labels_of_one_stem_apart():
    classifier = built("animals | | Animals", "animation | | Animation")
    assert ids(classifier, "drawing for animation")[0] == "animation"
    assert ids(classifier, "caring for animals")[0] == "animals"


def test_words_of_every_branch_decide_nothing(sciences):
    assert ids(sciences, "Introduction to the theory of volcanoes") == ["geology"]


@pytest.mark.parametrize("threshold", [0.5, None])
def test_a_parent_answers_for_children_that_are_alike(sciences, threshold):
    assert ids(sciences, Document(toc=("Optics", "Acoustics", "Mechanics")), threshold=threshold) == [
        "physics"
    ]


def test_a_parent_that_may_not_be_assigned_gives_way_to_its_children():
    subjects = (replace(each, assignable=each.id != "physics") for each in SCIENCES.subjects)
    classifier, _ = build_classifier(Vocabulary(subjects))
    assert set(ids(classifier, Document(toc=("Optics", "Acoustics", "Mechanics")), threshold=0.05)) == {
        "optics",
        "acoustics",
        "mechanics",
    }


def test_a_book_on_two_subjects_gets_both(sciences):
    book = Document(toc=("Volcanoes", "Magma", "Basalt", "Earthquakes", "Bread", "Dough", "Yeast", "Pastry"))
    assert set(ids(sciences, book, depth=1)) == {"geology", "cookery"}


def test_words_that_the_vocabulary_lacks_are_understood():
    classifier = built("m | | Mathematics", "c | | Cooking", "l | | Law")
    result = classify(classifier, "Eigenvalues and determinants")
    assert (result.subjects[0].id, result.coverage) == ("m", 0)
    assert result.subjects[0].evidence.terms[0].term in ("Eigenvalues", "determinants")


def test_topics_carry_the_catalogues_own_jargon(sciences, model):
    book = Document(toc=tuple(JARGON["geology"]))
    assert classify(sciences, book).status == "no_evidence"
    best = classify(build_classifier(SCIENCES, model=model)[0], book).subjects[0]
    assert best.id == "geology"
    assert set(best.evidence.topics[0].terms) <= {
        *JARGON["geology"],
        "volcano",
        "magma",
        "earthquake",
        "basalt",
    }


def test_evidence_quotes_the_book(sciences):
    book = Document(title="A primer", toc=("Preface", "2. VOLCANOES of Iceland 17"))
    term = classify(sciences, book).subjects[0].evidence.terms[0]
    assert (term.term, term.field, term.entry, term.text) == ("VOLCANOES", "toc", 1, book.toc[1])


def test_books_without_evidence_keep_their_places(sciences):
    books = [Document(str(n), text) for n, text in enumerate(["", "of the and", "lasers", "xqzzy wvvk"])]
    results = sciences.classify(books)
    assert [(each.id, each.status, bool(each.subjects)) for each in results] == [
        (str(n), "ok" if n == 2 else "no_evidence", n == 2) for n in range(4)
    ]


def test_foreign_and_thin_books_are_never_accepted(general):
    german = classify(general, "Die Theorie der Laser und ihre Anwendung in der Optik", accept_confidence=0)
    thin = classify(general, "Notes", accept_confidence=0)
    assert "foreign_language" in [flag.code for flag in german.warnings]
    assert [flag.code for flag in thin.warnings] == ["little_evidence"]
    assert german.state == thin.state == "needs_review"


def test_within_and_exclude(sciences):
    book = "Lasers, lenses and mirrors, with one echo"
    assert ids(sciences, book)[0] == "optics"
    assert ids(sciences, book, exclude=["optics"], depth=2)[0] == "acoustics"
    assert set(scores(sciences, book, within=["cookery"], depth=2)) == {"baking", "soups"}
    with pytest.raises(InputError, match="Did you mean 'optics'"):
        sciences.check(Options(within=["optcs"]))


def test_other_languages_need_no_background():
    classifier = built("g | | Geologie | Vulkan;Gestein", "k | | Kochen | Suppe;Rezept", language="de")
    assert ids(classifier, "Vulkane und ihre Gesteine") == ["g"]


THESAURUS = vocabulary(
    "a | | Physics", "b | | Geology", "c | a b | Seismology | wave", "d | a c | Tsunami", "e | c | Echo"
)
WORDS = ["physics", "geology", "seismology", "wave", "tsunami", "echo", "laser", "bread", "dough", "yeast"]


@pytest.fixture(scope="module")
def several(model, taught):
    return build_classifier(THESAURUS)[0], build_classifier(SCIENCES, model=model)[0], taught


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8))
def test_shares_are_consistent(several, words):
    for classifier in several:
        subjects = classifier.vocabulary.subjects
        depths = range(1, classifier.vocabulary.depth + 1)
        levels = [scores(classifier, Document(toc=tuple(words)), depth=depth) for depth in depths]
        found = {name: score for level in levels for name, score in level.items()}
        assert all(sum(level.values()) <= 1 + 1e-5 for level in levels)
        assert all(0 <= score <= 1 for score in found.values())
        assert all(found.get(s.id, 0) <= found.get(p, 0) + 2e-6 for s in subjects for p in s.parents)


@pytest.mark.parametrize("settings", [{"method": "terms"}, {"method": "topics"}, {}, {"scheme": "own"}])
def test_answers_are_the_same_alone_in_a_batch_and_after_storing(model, reloaded, settings):
    labelled = catalogue(60, seed=1) if "scheme" in settings else None
    classifier, _ = build_classifier(SCIENCES, model=model, labelled=labelled, **settings)
    books = catalogue(70, seed=2)
    together = classifier.classify(books)
    assert all(each.subjects for each in together)
    assert [classifier.classify([book])[0] for book in books] == together
    assert reloaded(classifier).classify(books) == together


def test_a_stored_classifier_does_not_depend_on_a_later_vocabulary(sciences, reloaded):
    stored, before = reloaded(sciences), classify(sciences, "Magma and basalt")
    later, _ = build_classifier(Vocabulary(each for each in SCIENCES.subjects[::-1] if each.id != "geology"))
    assert "geology" not in ids(later, "Magma and basalt")
    assert classify(stored, "Magma and basalt") == before


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"method": "best"}, "method"),
        ({"method": "topics"}, "model"),
        ({"method": "terms", "encoder": object()}, "encoder"),
        ({"method": "terms", "labelled": [], "scheme": "own"}, "labels"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, field):
    with pytest.raises(InputError) as refusal:
        build_classifier(SCIENCES, **settings)
    assert refusal.value.field == field
