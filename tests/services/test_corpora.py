import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests.harness.api import fresh
from tests.harness.books import themed_books


def lines(*books):
    return "".join(f"{json.dumps(book)}\n" for book in books).encode()


def ids(api, corpus, **query):
    return [book["id"] for book in api.items(f"/v1/corpora/{corpus}/documents", **query)]


def test_documents_are_added_replaced_listed_and_deleted(api):
    path = f"/v1/corpora/{api.corpus()}"
    first = [{"id": "b", "title": "Lava"}, {"id": "a", "title": "Bread", "metadata": {"price": 7}}]
    assert api.post(f"{path}/documents", {"documents": first})["added"] == 2
    again = api.post(f"{path}/documents", {"documents": [{"id": "b", "toc": ["Magma"]}, first[1]]})
    assert (again["added"], again["updated"], again["unchanged"], again["revision"]) == (0, 2, 1, 3)
    assert api.items(f"{path}/documents", limit=1) == [first[1], {"id": "b", "toc": ["Magma"]}]
    api.delete(f"{path}/documents/a")
    api.get(f"{path}/documents/a", 404)
    assert api.get(path)["documents"] == 1
    changes = api.items(f"{path}/changes", cursor=2)
    assert [(each["id"], each["revision"], bool(each["document"])) for each in changes] == [
        ("b", 3, True),
        ("a", 4, False),
    ]


def test_a_deleted_corpus_leaves_nothing_to_its_namesake(api):
    corpus = api.corpus([{"id": "a", "title": "Lava"}])
    assert ids(api, corpus, q="lava") == ["a"]
    api.post("/v1/corpora", {"id": corpus}, 409)
    api.delete(f"/v1/corpora/{corpus}")
    api.get(f"/v1/corpora/{corpus}", 404)
    api.corpus([{"id": "b", "title": "Bread"}], id=corpus)
    assert (ids(api, corpus), ids(api, corpus, q="lava")) == (["b"], [])


@pytest.mark.parametrize("name", ["10.1000/a/b", "/x//y/", "ü ?#%2F", "..", "' OR 1=1 --"])
def test_any_id_finds_its_document(api, name):
    corpus = api.corpus([{"id": name, "title": "Lava"}, {"id": "other", "title": "Bread"}])
    path = f"/v1/corpora/{corpus}/documents/{quote(name, safe='').replace('.', '%2E')}"
    assert api.get(path)["id"] == name
    api.delete(path)
    assert ids(api, corpus) == ["other"]


def test_bad_documents_are_reported_by_position_and_the_rest_kept(api):
    corpus = api.corpus()
    books = [
        {"id": "a", "title": "Lava"},
        {"id": "b", "toc": "x"},
        7,
        {"title": "No id"},
        {"id": "c"},
        {"id": "d", "title": "Ash"},
    ]
    answer = api.post(f"/v1/corpora/{corpus}/documents", {"documents": books})
    assert [each["position"] for each in answer["rejected"]] == [2, 3, 4, 5]
    assert answer["rejected"][0]["reason"].startswith("toc")
    assert ids(api, corpus) == ["a", "d"]


def test_an_import_keeps_good_records_and_a_second_adds_nothing(api):
    corpus = api.corpus()
    file = (
        lines({"id": "a", "title": "Lava"})
        + b"{broken\n"
        + lines({"title": "Ash"}, {"id": "a", "title": "Magma"})
    )
    first = api.result(api.upload(f"/v1/corpora/{corpus}/imports", gzip.compress(file)))
    assert (first["imported"], first["added"]) == (3, 2)
    assert [each["position"] for each in first["rejected"]] == [2]
    assert first["repeats"] == [{"position": 4, "id": "a", "first_position": 1}]
    before = api.get(f"/v1/corpora/{corpus}")
    assert api.result(api.upload(f"/v1/corpora/{corpus}/imports", file))["added"] == 0
    assert api.get(f"/v1/corpora/{corpus}") == before


@pytest.mark.parametrize(("file", "cause"), [(b"", "empty"), (b'{"id": "a"}\n{"id": "b"}\n', "Position 1")])
def test_an_import_of_nothing_usable_fails(api, file, cause):
    corpus = api.corpus()
    assert cause in api.failure(api.upload(f"/v1/corpora/{corpus}/imports", file))
    assert api.get(f"/v1/corpora/{corpus}")["revision"] == 0


def test_formats_of_a_work_share_evidence_whichever_comes_first(api):
    ebook = {"id": "e", "title": "Fire", "metadata": {"work": ["w1"]}}
    corpus = api.corpus([ebook])
    path = f"/v1/corpora/{corpus}/documents"
    api.post(path, {"documents": [{**ebook, "id": "h", "toc": ["Magma"]}]})
    assert api.get(f"{path}/e")["toc"] == ["Magma"]
    api.delete(f"{path}/h")
    assert api.get(f"{path}/e") == ebook


def test_search_follows_every_change(api):
    books = list(themed_books(900, words=4))
    corpus = api.corpus(books)
    path = f"/v1/corpora/{corpus}/documents"

    def words(book):
        return {book["title"], *book["toc"]}

    for _ in range(3):
        assert ids(api, corpus, q="lava AND NOT magma", limit=40) == [
            b["id"] for b in books if words(b) & {"lava", "magma"} == {"lava"}
        ]
        assert ids(api, corpus, q="title:Pawns OR yeast") == [
            b["id"] for b in books if b["title"] == "pawn" or "yeast" in words(b)
        ]
        books = [{**new, "id": old["id"]} for old, new in zip(books, books[1:] + books[:1], strict=True)]
        api.post(path, {"documents": books})


def test_a_broken_query_names_its_field(api, sample):
    problem = api.get(f"/v1/corpora/{sample.corpus}/documents", 422, q="(lava AND")
    assert problem["errors"][0]["field"] == "q"


def test_writers_side_by_side_get_revisions_without_gaps(api):
    corpus = api.corpus()

    def add(number):
        api.post(f"/v1/corpora/{corpus}/documents", {"documents": [{"id": str(number), "title": "Lava"}]})

    with ThreadPoolExecutor(8) as writers:
        list(writers.map(add, range(40)))
    assert [each["revision"] for each in api.items(f"/v1/corpora/{corpus}/changes")] == list(range(1, 41))


def test_a_call_sent_again_with_its_key_creates_nothing(api):
    name, key, upload_key = fresh(), {"Idempotency-Key": fresh()}, {"Idempotency-Key": fresh()}
    first = api.post("/v1/corpora", {"id": name}, 201, headers=key)
    assert api.post("/v1/corpora", {"id": name}, 201, headers=key) == first
    assert "another request" in api.post("/v1/corpora", {"id": fresh()}, 422, headers=key)["detail"]
    jobs = [
        api.upload(f"/v1/corpora/{name}/imports", lines({"title": "Lava"}), headers=upload_key) for _ in "12"
    ]
    assert jobs[0]["id"] == jobs[1]["id"]
