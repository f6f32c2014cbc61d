import pytest

from pressmark.document import Document
from pressmark.llm.client import Reply
from pressmark.llm.reader import SecondReader, is_wanted
from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.vocabulary.model import Subject, Vocabulary

SUBJECTS = [
    Subject("earth", "Earth", mappings={"thema": ("RB",)}),
    Subject(
        "volcanoes", "Volcanoes", ("earth",), ("lava", "magma", "eruption"), mappings={"thema": ("RBC",)}
    ),
    Subject("glaciers", "Glaciers", ("earth",), ("ice", "moraine"), note="Not sea ice"),
    Subject("food", "Food", assignable=False),
    Subject("baking", "Baking", ("food",), ("bread", "dough"), mappings={"thema": ("WBVS",)}),
]
LAVA = Document(
    "1", "Volcanoes", toc=("Lava", "Magma", "The eruption", "Lava and magma", "Volcanoes of lava")
)


@pytest.fixture(scope="module")
def classifier():
    return build_classifier(Vocabulary(SUBJECTS))[0]


def reread(classifier, *chosen, book=LAVA, calls=None, **asked):
    def ask(key, prompt):
        if calls is not None:
            calls.append((key, prompt()))
        return Reply(chosen, "Why.")

    options = Options(**{"accept_confidence": 1, **asked})
    (ours,) = classifier.classify([book], options)
    return SecondReader(classifier, options, "small").reread(book, ours.to_json(), ask)


def shown(result):
    return [(subject["id"], subject["accepted"]) for subject in result["subjects"]]


def test_agreement_accepts_the_main_subject_alone(classifier):
    result = reread(classifier, "volcanoes", "baking")
    assert (result["state"], shown(result)[:2]) == ("accepted", [("volcanoes", True), ("baking", False)])
    assert result["llm"] == {
        "model": "small",
        "status": "agrees",
        "subjects": ["volcanoes", "baking"],
        "reason": "Why.",
    }


@pytest.mark.parametrize("limit", [None, 1])
def test_a_difference_sends_even_a_sure_book_to_review_with_both(classifier, limit):
    result = reread(classifier, "baking", accept_confidence=0, limit=limit)
    assert (result["state"], result["llm"]["status"]) == ("needs_review", "differs")
    assert shown(result) == [("baking", False), ("volcanoes", False)]
    assert result["subjects"][0]["path"] == ["food", "baking"]


def test_a_model_that_finds_nothing_fitting_differs(classifier):
    result = reread(classifier, accept_confidence=0)
    assert (result["llm"]["status"], shown(result)) == ("differs", [("volcanoes", False)])


def test_a_warning_holds_a_book_back_though_both_agree(classifier):
    book = Document(
        "2",
        "Lava, Magma und der Ausbruch",
        description="Wie die Lava aus dem Berg kommt. " * 5,
        language="de",
    )
    result = reread(classifier, "volcanoes", book=book)
    assert (result["llm"]["status"], result["state"]) == ("agrees", "needs_review")


def test_a_book_without_evidence_gets_the_model_s_subject_for_review(classifier):
    result = reread(classifier, "baking", book=Document("3", "Zopf"))
    assert (result["status"], result["state"], shown(result)) == ("ok", "needs_review", [("baking", False)])


def test_one_reading_serves_every_scheme(classifier):
    calls = []
    assert shown(reread(classifier, "baking", calls=calls, scheme="thema"))[0] == ("WBVS", False)
    assert shown(reread(classifier, "volcanoes", calls=calls, scheme="thema"))[0] == ("RBC", True)
    reread(classifier, "baking", calls=calls)
    assert len({key for key, _ in calls}) == 1


@pytest.mark.parametrize(
    ("options", "offered"),
    [
        ({}, ["earth", "volcanoes", "glaciers", "baking"]),
        ({"depth": 1}, ["earth", "food"]),
        ({"within": ["earth"], "exclude": ["glaciers"]}, ["earth", "volcanoes"]),
    ],
)
def test_the_options_narrow_the_candidates(classifier, options, offered):
    reread(classifier, "earth", calls=(calls := []), **options)
    assert [prompt.ids for _, prompt in calls] == [offered]


def test_a_call_s_key_follows_the_text_and_the_subjects_but_not_the_classifier(classifier):
    def key(subjects=None, book=LAVA):
        used = build_classifier(Vocabulary(subjects))[0] if subjects else classifier
        reread(used, "earth", book=book, calls=(calls := []))
        assert calls[0][1].candidates["glaciers"] == "Earth / Glaciers (Not sea ice)"
        return calls[0][0]

    assert key() == key([*SUBJECTS[:-1], Subject("baking", "Baking", ("food",), ("yeast",))])
    assert key() == key(book=Document("other", LAVA.title, toc=LAVA.toc, metadata={"price": 3}))
    assert key() != key([*SUBJECTS[:-1], Subject("baking", "Brewing", ("food",))])
    assert key() != key(book=Document("1", "Volcanoes"))


def test_which_books_are_wanted():
    sure, unsure = {"state": "accepted"}, {"state": "needs_review"}
    wanted = [is_wanted(mode, LAVA, result) for mode in ("off", "unsure", "all") for result in (sure, unsure)]
    assert wanted == [False, False, False, True, True, True]
