"""A verdict is never lost silently, never passes to another book, and never changes its meaning."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark_classification.store.meanings import keeps_meaning
from tests.formats import builders
from tests.harness.books import themed_books
from tests.harness.subscriptions import book, ids, isbn
from tests.services.subscriptions.test_exports import codes, onix_codes, product

HEADER = "id,label,terms,map_thema\n"


def standing(subscription):
    return {each["document"]: ids(each) for each in subscription.results(state="confirmed")}


def carry(api, subscription, source):
    path = f"{subscription.path}/verdict-imports"
    is_file = isinstance(source, bytes)
    return api.result(api.upload(path, source) if is_file else api.post(path, {"subscription": source.id}))


def exported(api, subscription, **body):
    return api.download(api.result(api.post(f"{subscription.path}/verdict-exports", body))["url"])


def test_a_verdict_or_an_undo_on_a_stale_view_is_refused_with_the_current_result(subscribe):
    subscription = subscribe(book("a", "chess"))
    seen = subscription.result("a")["sequence"]
    first = subscription.confirm("a", "baking", sequence=seen)
    assert subscription.confirm("a", "sailing", sequence=seen, status=409)["current"] == first
    second = subscription.confirm("a", "sailing", sequence=first["sequence"])
    assert subscription.undo("a", 409, sequence=first["sequence"])["current"] == second
    assert subscription.result("a") == second


def test_of_verdicts_sent_at_once_exactly_one_is_taken(api, subscribe):
    subscription = subscribe(book("a", "chess"))
    body = {"document": "a", "sequence": subscription.result("a")["sequence"]}

    def send(subject):
        return api.http.post(
            f"{subscription.path}/feedback", json={**body, "subjects": [subject]}
        ).status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(send, ["chess", "baking", "sailing", "volcanoes"])) == [200, 409, 409, 409]
    assert len(subscription.verdicts()) == 1


def test_undo_restores_the_verdict_before_and_the_history_keeps_all(subscribe):
    subscription = subscribe(book("a b", "chess"), book("b", "chess")).caught_up()
    for subjects in (["baking"], [], ["sailing"]):
        subscription.confirm("a b", *subjects)
    subscription.confirm("b", "baking")
    undone = [subscription.undo("a b") for _ in range(4)]
    assert [(each["state"], ids(each)) for each in undone] == [
        ("confirmed", []),
        ("confirmed", ["baking"]),
        *[("accepted", ["chess"])] * 2,
    ]
    history = subscription.verdicts(limit=1)
    assert [
        (each["document"], each["number"], ids(each), bool(each["withdrawn_at"])) for each in history
    ] == [
        ("a b", 1, ["baking"], True),
        ("a b", 2, [], True),
        ("a b", 3, ["sailing"], True),
        ("b", 1, ["baking"], False),
    ]
    assert subscription.verdicts(document="b") == history[3:]
    subscription.confirm("b", "sailing")
    assert ids(subscription.undo("b", all=True)) == ["chess"]


@pytest.mark.parametrize("name", ["βιβλίο-1", "Müller-1", "../../../../a?b#c"])
def test_any_id_takes_a_verdict_before_its_turn(subscribe, name):
    subscription = subscribe(*themed_books(300), book(name, "chess"))
    assert subscription.confirm(name, "baking")["state"] == "confirmed"
    assert [each["document"] for each in subscription.verdicts(document=name)] == [name]


def test_a_verdict_stays_with_its_book(subscribe):
    loaf, yacht = book("2", "baking", isbn=isbn(1)), book("2", "sailing", isbn=isbn(2))
    subscription = subscribe(loaf).caught_up()
    subscription.confirm("2", "volcanoes")
    for corrected in ({"title": "Crust and crumb"}, {"isbn": isbn(3)}, {"isbn": None}):
        subscription.add(loaf := {**loaf, **corrected})
        assert standing(subscription) == {"2": ["volcanoes"]}

    for other in (yacht, {**yacht, "isbn": None}):
        subscription.add(other)
        assert (subscription.result("2")["state"], ids(subscription.result("2"))) == ("accepted", ["sailing"])
    subscription.confirm("2", "chess")
    assert ids(subscription.undo("2")) == ids(subscription.undo("2")) == ["sailing"]
    assert [each["set_aside"] for each in subscription.verdicts()] == [True, False]

    subscription.add({**loaf, "isbn": isbn(3)})
    assert standing(subscription) == {"2": ["volcanoes"]}
    subscription.remove("2")
    subscription.caught_up().add(yacht)
    assert standing(subscription) == {}


def test_a_verdict_straight_after_a_replacement_is_on_the_new_book(subscribe):
    subscription = subscribe(book("2", "baking", isbn=isbn(1))).caught_up()
    subscription.add(book("2", "sailing", isbn=isbn(2)))
    assert subscription.confirm("2", "chess")["isbn"] == isbn(2)
    assert standing(subscription) == {"2": ["chess"]}


@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_export_gives_no_record_the_subjects_of_another_book_with_its_id(subscribe, is_deleted):
    subscription = subscribe(book("2", "baking", isbn=isbn(1))).caught_up()
    subscription.confirm("2", "chess")
    if is_deleted:
        subscription.remove("2")
    result, content = subscription.export(builders.onix(product("2", "volcanoes", isbn=isbn(2))))
    assert (onix_codes(content), result["not_in_corpus"]) == ({"2": ["volcanoes"]}, 1)


def test_a_subscription_with_verdicts_is_deleted_only_on_purpose(api, subscribe):
    subscription = subscribe(book("a", "chess"), book("b", "chess")).caught_up()
    subscription.confirm("a", "baking")
    subscription.confirm("b", "baking")
    subscription.remove("b")
    assert "2 books" in api.delete(subscription.path, 409)["detail"]
    assert standing(subscription) == {"a": ["baking"]}
    api.delete(f"{subscription.path}?discard_verdicts=true")
    api.get(subscription.path, 404)


@pytest.mark.parametrize("by_file", [False, True])
def test_verdicts_are_carried_to_the_same_books_with_their_history(api, subscribe, by_file):
    shared = [book("same", "chess"), book("own", "chess")]
    old = subscribe(*shared, book("1", "chess", isbn=isbn(1)), book("2", "chess")).caught_up()
    for name in ("same", "own", "1", "2"):
        old.confirm(name, "baking")
    old.confirm("same", "sailing")
    new = subscribe(*shared, book("renamed", "chess", isbn=isbn(1)), book("2", "volcanoes"))
    new.confirm("own", "volcanoes")
    source = exported(api, old) if by_file else old

    result = carry(api, new, source)
    assert (result["carried"], result["overruled"], result["not_found"]) == (3, 1, 1)
    assert {each["document"]: each["reason"] for each in result["left_out"]} == {
        "own": "overruled",
        "2": "not_found",
    }
    assert standing(new) == {"same": ["sailing"], "renamed": ["baking"], "own": ["volcanoes"]}
    assert new.verdicts(document="same") == old.verdicts(document="same")
    assert ids(new.undo("same")) == ["baking"]
    again = carry(api, new, source)
    assert (again["carried"], again["unchanged"], standing(new)["same"]) == (0, 3, ["baking"])


def test_exported_verdicts_are_whole_and_a_damaged_file_carries_none(api, subscribe):
    subscription = subscribe(book("a", "chess", title="=1+1")).caught_up()
    subscription.confirm("a", "baking", "sailing")
    lines = exported(api, subscription)
    assert list(map(json.loads, lines.splitlines())) == subscription.verdicts()
    table = exported(api, subscription, format="csv")
    (row,) = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    assert (row["title"], row["subjects"], row["labels"]) == ("'=1+1", "baking; sailing", "Baking; Sailing")
    other = subscribe(corpus=subscription.corpus)
    for file, line in ((lines + b'{"document": "a"}\n', "Line 2"), (table, "Line 1")):
        assert line in api.failure(api.upload(f"{other.path}/verdict-imports", file))
    assert other.verdicts() == []


def test_a_verdict_whose_subject_changed_or_went_goes_back_to_review_and_teaches_nothing(api, subscribe):
    vocabulary = api.vocabulary(
        f"{HEADER}1,Chess,pawn,WDMG1\n2,Optics,lens,PHJ\n3,Bread,,\n4,Boats,,\n".encode()
    )
    name = api.build("classifiers", vocabulary=vocabulary)
    books = [{"id": each, "title": "A lens"} for each in ("1", "2", "3", "unjudged")]
    subscription = subscribe(*books, classifier=name).caught_up()
    for each in "123":
        subscription.confirm(each, each)
    api.vocabulary(f"{HEADER}1,CHESS,pawn,WDMG1\n2,Volcanoes,lava,RBC\n4,Boats,,\n".encode(), id=vocabulary)
    assert (
        api.result(api.post("/v1/classifiers", {"id": name, "vocabulary": vocabulary}))["feedback"]["books"]
        == 1
    )

    subscription.change(classifier=f"{name}@2")
    assert standing(subscription) == {"1": ["1"]}
    for each, words in (("2", "now means Volcanoes"), ("3", "has left")):
        result = subscription.result(each)
        assert (result["state"], result["warnings"][0]["code"]) == ("needs_review", "verdict_outdated")
        assert words in result["warnings"][0]["message"]
    assert codes(subscription.export(format="json")[1]) == {"1": ["1"], "2": [], "3": [], "unjudged": []}
    assert b"RBC" not in subscription.export(format="json", scheme="thema")[1]
    assert subscription.confirm("2", "2")["subjects"][0]["label"] == "Volcanoes"
    assert subscription.undo("2")["state"] == "needs_review"

    subscription.change(classifier=f"{name}@1")
    assert standing(subscription) == {each: [each] for each in "123"}


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("Volcanos", "Volcanoes", True),
        ("History of art", "Art history", True),
        ("Cafés & bars", "Cafes and bars", True),
        ("Optics", "Optics and lasers", True),
        ("Light", "Optics", True),  # by its term
        ("Optics", "Volcanoes", False),
        ("Organic chemistry", "Inorganic chemistry", False),
        ("Microeconomics", "Macroeconomics", False),
        ("Austria", "Australia", False),
        ("World War I", "World War II", False),
        ("Art", "Martial art", False),
        ("Typical growth", "Atypical growth", False),
        ("C", "C++", False),
    ],
)
def test_a_label_may_be_mended_but_not_replaced(old, new, is_same):
    vocabulary = Vocabulary([Subject("2", new, terms=("light",))])
    assert keeps_meaning({"id": "2", "label": old}, vocabulary) == is_same
