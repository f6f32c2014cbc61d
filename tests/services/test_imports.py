"""Which book a record means, what a file changes, and the order of changes."""

import pytest

from pressmark.document import Document
from pressmark.formats.identity import former_id
from tests.formats import builders
from tests.harness.api import eventually
from tests.harness.subscriptions import Subscription, isbn

LAVA = {"id": "1", "title": "Lava fields", "isbn": isbn(1), "description": "Of basalt.", "toc": ["Vents"]}
BREAD = {"id": "2", "title": "Daily bread", "isbn": isbn(2), "subjects": {"thema": ["WBVS"]}}


def table(*lines):
    return "".join(f"{line}\n" for line in lines).encode()


def start(api, corpus, file, **fields):
    return api.upload(f"/v1/corpora/{corpus}/imports", file, 202, **fields)


def load(api, corpus, file, **fields):
    return api.result(start(api, corpus, file, **fields))


def books(api, corpus, **query):
    return {each["id"]: each for each in api.items(f"/v1/corpora/{corpus}/documents", **query)}


def counts(report):
    names = ("added", "changed", "unchanged", "replaced", "deleted", "not_found", "conflicts")
    return {name: report[name] for name in names if report[name]}


def withdrawal(reference, number, *content):
    return builders.product(*content, reference=reference, notification="05", isbn=isbn(number))


def backlog(*last_rows):
    """A file that keeps a worker busy while the test makes its next calls."""
    return table("id,title,isbn", *(f"filler-{n},Filler {n}," for n in range(5000)), *last_rows)


def test_another_book_under_a_stored_id_is_rejected_unless_it_is_to_replace(api):
    corpus = api.corpus([LAVA, BREAD])
    file = table("id,title,isbn", f"1,Knots,{isbn(3)}", f"2,Openings,{isbn(4)}")
    report = load(api, corpus, file)
    assert (counts(report), [each["position"] for each in report["rejected"]]) == ({"conflicts": 2}, [2, 3])
    assert all(words in report["rejected"][0]["reason"] for words in ("Lava fields", "Knots", "replace"))
    assert books(api, corpus) == {"1": LAVA, "2": BREAD}

    assert counts(load(api, corpus, file, replace="true")) == {"changed": 2, "replaced": 2}
    assert books(api, corpus)["1"] == {"id": "1", "title": "Knots", "isbn": isbn(3)}
    assert api.post(f"/v1/corpora/{corpus}/documents", {"documents": [LAVA]})["replaced"] == 1


def test_two_books_with_one_id_in_one_file_are_kept_apart_too(api):
    corpus = api.corpus()
    report = load(api, corpus, table("id,title,isbn", f"1,Knots,{isbn(3)}", f"1,Openings,{isbn(4)}"))
    assert (counts(report), report["repeats"], report["warnings"]) == ({"added": 1, "conflicts": 1}, [], [])
    assert books(api, corpus)["1"]["title"] == "Knots"


def test_a_corrected_title_or_isbn_is_an_update_of_only_the_tables_columns(api):
    corpus = api.corpus([LAVA, BREAD])
    report = load(api, corpus, table("id,title,isbn", f"1,Basalt,{isbn(1)}", f"2,Daily bread,{isbn(9)}"))
    assert counts(report) == {"changed": 2}
    assert books(api, corpus) == {"1": {**LAVA, "title": "Basalt"}, "2": {**BREAD, "isbn": isbn(9)}}


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_subscriptions_own_export_changes_nothing(api, format):
    subscription = Subscription(api, "general", [LAVA, BREAD])
    _, file = subscription.export(format=format)
    assert counts(load(api, subscription.corpus, file)) == {"unchanged": 2}
    assert books(api, subscription.corpus) == {"1": LAVA, "2": BREAD}
    api.delete(subscription.path)


def test_a_placeholder_isbn_is_no_id_and_no_link(api):
    rows = ("Knots,0000000000,On ropes.", "Openings,0000000000,", "Rye,0000000000,")
    stored = books(api, api.corpus(file=table("title,isbn,description", *rows))).values()
    assert {each["title"]: each.get("description") for each in stored} == {
        "Knots": "On ropes.",
        "Openings": None,
        "Rye": None,
    }


def test_books_without_ids_are_known_by_title_and_author_not_by_price(api):
    corpus = api.corpus(file=table("Title,Author,Price", "Poems,Ash,5.00", "Poems,Birch,6.00"))
    assert counts(load(api, corpus, table("Title,Author,Price", "Poems,Ash,7.50", "Poems,Birch,8.50"))) == {
        "changed": 2
    }
    records = b"".join(builders.marc(f"100 1 $a{author}", "245 10$aPoems") for author in ("Ash", "Birch"))
    assert len(books(api, api.corpus(file=records))) == 2


def test_a_deletion_finds_its_book_by_id_or_isbn_and_never_takes_another(api):
    by_isbn = {"id": isbn(3), "title": "Knots"}
    volumes = [{"id": f"v{n}", "title": f"Annals {n}", "isbn": isbn(4)} for n in (1, 2)]
    corpus = api.corpus([LAVA, BREAD, by_isbn, *volumes, {"id": "m1", "title": "Rye"}])
    feed = builders.onix(
        withdrawal("1", 7, builders.detail(title="Another book")),
        withdrawal("press-2", 2),
        withdrawal("press-3", 3),
        withdrawal("press-4", 4, builders.detail(title="Annals 2")),
        withdrawal("press-8", 8),
    )
    report = load(api, corpus, feed)
    assert (counts(report), [each["position"] for each in report["warnings"]]) == (
        {"deleted": 3, "not_found": 2},
        [1, 5],
    )
    assert counts(load(api, corpus, builders.marc("001 m1", "245 10$aRye", status="d"))) == {"deleted": 1}
    assert books(api, corpus).keys() == {"1", "v1"}


def test_books_keep_the_ids_that_the_last_release_gave_them(api):
    poems = Document(title="Poems", metadata={"Author": "Ash", "Price": "5.00"})
    stored = [{**poems.to_json(), "id": former_id(poems)}, {"id": "n/a", "title": "Openings"}]
    corpus = api.corpus(stored)
    assert counts(load(api, corpus, table("Title,Author,Price", "Poems,Ash,5.00"))) == {"unchanged": 1}
    assert counts(load(api, corpus, table("Title,Author,Price", "Poems,Ash,9.00"))) == {"changed": 1}
    assert counts(load(api, corpus, table("id,title", "n/a,Knots", "n/a,Openings"))) == {
        "added": 1,
        "unchanged": 1,
    }
    assert books(api, corpus)["n/a"]["title"] == "Openings"


def test_imports_take_effect_in_the_order_posted(api):
    corpus = api.corpus()
    older = start(api, corpus, backlog("x,Old title,", "y,Doomed,"))
    load(api, corpus, builders.marc("001 x", "245 10$aNew title") + builders.marc("001 y", status="d"))
    assert api.job(older)["status"] == "succeeded"
    assert {name: each["title"] for name, each in books(api, corpus, id=["x", "y"]).items()} == {
        "x": "New title"
    }


def test_earlier_imports_do_not_undo_a_call_and_later_ones_follow_it(api):
    corpus = api.corpus([LAVA, BREAD])
    path = f"/v1/corpora/{corpus}/documents"
    first = start(api, corpus, backlog("x,Old title,", "y,Doomed,", "z,First,", "2,Old bread,"))
    second = start(api, corpus, builders.onix(withdrawal("press-1", 1)))
    cancelled = start(api, corpus, table("id,title", "w,Unwanted"))
    api.post(
        path, {"documents": [{"id": "x", "title": "Posted"}, {"id": "z", "title": "Posted"}, LAVA, BREAD]}
    )
    api.delete(f"{path}/y")
    api.post(f"/v1/jobs/{cancelled['id']}/cancel")
    last = start(api, corpus, table("id,description", "z,Added last."))
    assert [counts(api.result(job)) for job in (first, second, last)] == [
        {"added": 5003, "changed": 1},
        {"deleted": 1},
        {"changed": 1},
    ]
    assert books(api, corpus, id=list("12xyz")) == {
        "1": LAVA,
        "2": BREAD,
        "x": {"id": "x", "title": "Posted"},
        "z": {"id": "z", "title": "Posted", "description": "Added last."},
    }
    api.delete(f"{path}/y", 404)


def test_every_list_refuses_a_cursor_that_it_did_not_give(api):
    subscription = Subscription(api, "general", [LAVA])
    corpus = f"/v1/corpora/{subscription.corpus}"
    lists = [
        *("/v1/corpora", "/v1/subscriptions", "/v1/vocabularies", "/v1/vocabularies/general/subjects"),
        *(f"{corpus}/{name}" for name in ("documents", "changes", "keyword-searches")),
        *(f"{subscription.path}/{name}" for name in ("results", "verdicts", "deliveries")),
    ]
    for path in lists:
        assert api.get(path, 422, cursor="zzz")["errors"][0]["field"] == "cursor"
    assert "start again" in api.get(f"{corpus}/changes", 422, cursor=2)["detail"]
    api.delete(subscription.path)


def test_only_an_empty_corpus_changes_its_language(api):
    corpus = api.corpus()
    assert api.call("PATCH", f"/v1/corpora/{corpus}", json={"language": "de"})["language"] == "de"
    load(api, corpus, table("id,title", "1,Alte Häuser"))
    assert books(api, corpus, q="Haus").keys() == {"1"}
    api.call("PATCH", f"/v1/corpora/{corpus}", 409, json={"language": "en"})


def test_a_cancelled_import_says_what_it_kept(api):
    corpus = api.corpus()
    job = start(api, corpus, backlog())
    eventually(lambda: api.get(f"/v1/corpora/{corpus}")["documents"])
    api.http.post(f"/v1/jobs/{job['id']}/cancel")
    assert api.ended(job)["progress"]["kept"]["added"] == api.get(f"/v1/corpora/{corpus}")["documents"]
