"""Verdicts, ids and cursors through an upgrade, and feeds through a restored backup."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from pressmark.document import Document
from pressmark.formats.identity import former_id
from tests.harness.api import Api
from tests.harness.subscriptions import Subscription, book, ids
from tests.harness.suite import REPOSITORY, Suite

pytestmark = pytest.mark.one_machine

ARRIVALS = "/v1/subscriptions/arrivals"
POEMS = Document(title="Poems", metadata={"Author": "Ash", "Price": "5.00"})
ODES = Document(title="Odes", audience="adult")
ODES_IN_ONIX = """<ONIXMessage release="3.0"><Header/><Product><DescriptiveDetail>
<TitleDetail><TitleElement><TitleElementLevel>01</TitleElementLevel><TitleText>Odes</TitleText></TitleElement>
</TitleDetail><Contributor><PersonName>{}</PersonName></Contributor>
</DescriptiveDetail></Product></ONIXMessage>"""


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """A folder in the first stored format, two of whose books have the hash of their record for an id."""
    folder = tmp_path_factory.mktemp("upgraded")
    shutil.unpack_archive(REPOSITORY / "tests/stored/0.1.0/data.tar.xz", folder / "data")
    with closing(sqlite3.connect(folder / "data/records/corpus.sqlite")) as db, db:
        for old, document in (("b000023", POEMS), ("b000022", ODES)):
            body = json.dumps({"id": (name := former_id(document)), **document.to_json()})
            db.execute("UPDATE corpus_documents SET id = ?, body = ? WHERE id = ?", (name, body, old))
    with Suite(folder) as suite:
        yield suite


def test_an_earlier_releases_verdicts_ids_and_cursors_hold(upgraded):
    api = upgraded.api
    (verdict,) = api.items(f"{ARRIVALS}/verdicts")
    assert (verdict["document"], ids(verdict), verdict["given_by"]) == ("b000000", ["chess"], None)
    assert [each["document"] for each in api.items(f"{ARRIVALS}/results", cursor="change-1-25")] == [
        "b000000"
    ]
    on_chess = [each for each in api.items(f"{ARRIVALS}/results") if ids(each)[:1] == ["chess"]]
    assert api.items(f"{ARRIVALS}/results", subject="chess") == on_chess != []
    assert api.get(ARRIVALS)["accept_confidence"] is None
    drawn = api.call("PATCH", ARRIVALS, json={"check_share": 1})
    assert drawn["precision"]["waiting"] == drawn["counts"]["accepted"]
    api.delete(ARRIVALS, 409)
    api.post(f"{ARRIVALS}/feedback", {"document": "b000000", "subjects": ["baking"]})
    assert ids(api.delete(f"{ARRIVALS}/feedback/b000000")) == ["chess"]
    report = api.result(api.upload("/v1/corpora/books/imports", b"Title,Author,Price\nPoems,Ash,9.00\n"))
    assert (report["added"], report["changed"]) == (0, 1)


def test_an_earlier_releases_results_are_exported_as_classify_answers(upgraded):
    api = upgraded.api
    subscription = api.get(ARRIVALS)
    scheme = subscription["vocabulary"].partition("@")[0]
    report = api.result(
        api.post(f"{ARRIVALS}/exports", {"format": "json", "scheme": scheme, "unreviewed": True})
    )
    rows = [each for each in json.loads(api.download(report["url"])) if each["state"] != "confirmed"]
    books = {each["id"]: each for each in api.items("/v1/corpora/books/documents")}
    # The fixture has taken two books' ids away behind the subscription's back.
    assert [ids(each) for each in rows if each["document"] not in books] == [[], []]
    rows = [each for each in rows if each["document"] in books]
    direct = api.classify(subscription["classifier"], *(books[each["document"]] for each in rows))
    assert len(rows) > 20
    assert [(each["state"], ids(each), each["facets"]) for each in rows] == [
        (each["state"], ids(each), each["facets"]) for each in direct
    ]


def test_a_record_that_reads_differently_now_adds_no_book(upgraded):
    api = upgraded.api
    files = (ODES_IN_ONIX.format(author).encode() for author in ("Ash", "Ash", "Birch"))
    assert [api.result(api.upload("/v1/corpora/books/imports", each))["added"] for each in files] == [0, 0, 1]


def test_feeds_refuse_a_cursor_from_a_lost_timeline_and_never_count_back(upgraded, tmp_path):
    api = upgraded.api
    subscription = Subscription(api, "house", [book("kept", "chess")])
    corpus = f"/v1/corpora/{subscription.corpus}"

    def cursors():
        return subscription.caught_up().page()["resume_cursor"], api.get(corpus)["revision"]

    def refuses(results_cursor, revision):
        problems = (
            subscription.page(422, cursor=results_cursor),
            api.get(f"{corpus}/changes", 422, cursor=revision),
        )
        return all("start again" in each["detail"] for each in problems)

    kept = cursors()
    upgraded.run("backup", tmp_path / "backup")
    subscription.add(book("lost", "baking"))
    lost, highest = [cursors()], subscription.result("lost")
    for _ in range(2):
        upgraded.run("restore", tmp_path / "backup", "--replace")
        assert all(refuses(*each) for each in lost)
        subscription.add(*(book(name, "sailing") for name in "abc"))
        later = subscription.results(cursor=kept[0])
        assert [each["document"] for each in later] == list("abc")
        assert [each["id"] for each in api.items(f"{corpus}/changes", cursor=kept[1])] == list("abc")
        assert all(later[0][name] > highest[name] for name in ("sequence", "revision"))
        assert all(refuses(*each) for each in lost)
        found = api.items(f"{corpus}/documents", q=f"{later[0]['title']} OR pawn")
        assert [each["id"] for each in found] == ["a", "b", "c", "kept"]
        lost, highest = [*lost, cursors()], later[-1]


def test_the_history_names_the_keys(upgraded):
    """It comes last, since the suite needs keys from here on."""
    ash, birch = (
        Api(upgraded.url, upgraded.run("keys", "create", name, "--scope", "write"))
        for name in ("ash", "birch")
    )
    body = {"document": "b000001", "subjects": ["chess"]}
    first, second = (each.post(f"{ARRIVALS}/feedback", body) for each in (ash, birch))
    assert (first["confirmed_by"], second["confirmed_by"]) == ("ash", "birch")
    assert "birch" in ash.delete(f"{ARRIVALS}/feedback/b000001?sequence={first['sequence']}", 409)["detail"]
    assert ash.delete(f"{ARRIVALS}/feedback/b000001")["confirmed_by"] == "ash"
    history = ash.items(f"{ARRIVALS}/verdicts", document="b000001")
    assert [(each["given_by"], each["withdrawn_by"]) for each in history] == [("ash", None), ("birch", "ash")]
    ash.http.close()
    birch.http.close()
