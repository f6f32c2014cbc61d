import pytest

from tests.harness.api import eventually
from tests.harness.books import THEMES, themed_books

BOOKS = list(themed_books(240, words=8))
VOLCANIC = set(THEMES["volcanoes"].split())
REFERENCE = "title:(magma OR lava OR volcano)"


@pytest.fixture(scope="module")
def corpus(api):
    return api.corpus(BOOKS)


def search(api, corpus, **asked):
    """The path of the saved round."""
    path = f"/v1/corpora/{corpus}/keyword-searches"
    return f"{path}/{api.result(api.post(path, {'reference': REFERENCE, **asked}, 202))['id']}"


def found(api, corpus, query):
    return {book["id"] for book in api.items(f"/v1/corpora/{corpus}/documents", q=query)}


def holding(*words):
    return {book["id"] for book in BOOKS if not {book["title"], *book["toc"]}.isdisjoint(words)}


def test_a_round_finds_the_concepts_other_words_and_is_saved(api, corpus):
    job = api.post(f"/v1/corpora/{corpus}/keyword-searches", {"reference": REFERENCE, "limit": 10})
    result = api.result(job)
    path = f"/v1/corpora/{corpus}/keyword-searches/{job['id']}"
    api.delete(f"/v1/jobs/{job['id']}")
    assert api.get(path) == {**result, "stale": False, "picks": None}
    assert {keyword["term"] for keyword in result["target_keywords"]} == VOLCANIC
    assert VOLCANIC.isdisjoint(keyword["term"] for keyword in result["nontarget_keywords"])
    titles = {book["id"]: book["title"] for book in BOOKS}
    for keyword in result["reference_keywords"] + result["target_keywords"] + result["nontarget_keywords"]:
        books = found(api, corpus, f'"{keyword["term"]}"')
        assert len(books) == keyword["documents"]
        assert books >= set(keyword["examples"])
        assert all(result["titles"][each] == titles[each] for each in keyword["examples"])
    targets = api.items(f"{path}/targets", limit=20)
    assert len(targets) == result["target_size"]
    assert all(titles[book["id"]] == book["title"] for book in targets)


def test_picks_made_on_a_stale_view_are_refused_with_the_current_ones(api, corpus):
    path = search(api, corpus)
    seen = api.get(path)["sequence"]
    first = api.put(f"{path}/picks", {"include": ["lava"], "sequence": seen})
    refusal = api.put(f"{path}/picks", {"include": ["geyser"], "sequence": seen}, 409)
    api.delete(f"{path}/picks?sequence={seen}", 409)
    assert refusal["current"]["picks"] == first == api.get(path)["picks"]
    cleared = api.delete(f"{path}/picks?sequence={first['sequence']}")
    api.put(f"{path}/picks", {"include": ["geyser"], "sequence": first["sequence"]}, 409)
    api.put(f"{path}/picks", {"include": [], "exclude": ["pumice"], "sequence": cleared["sequence"]})
    assert api.get(path)["picks"]["exclude"] == ["pumice"]


def test_picks_become_a_query_that_starts_the_next_round(api, corpus):
    first = search(api, corpus, search="NOT title:basalt", limit=7)
    api.post(f"{first}/next", {}, 409)
    picks = api.put(f"{first}/picks", {"include": ["caldera", "geyser"], "exclude": ["pumice"]})
    outside = {book["id"] for book in BOOKS if book["title"] == "basalt"}
    expected = holding("caldera", "geyser") - holding("pumice") - outside
    assert (found(api, corpus, picks["query"]), picks["documents"]) == (expected, len(expected))
    for bad in ({"include": []}, {"include": ["the"]}, {"include": ["lava"], "exclude": [""]}):
        api.put(f"{first}/picks", bad, 422)
    assert api.get(first)["picks"] == picks

    second = api.result(api.post(f"{first}/next", {"metric": "chi_square"}, 202))
    assert second["reference_size"] == len(expected | found(api, corpus, REFERENCE))
    assert (second["options"]["limit"], second["options"]["metric"]) == (7, "chi_square")
    listed = api.items(f"/v1/corpora/{corpus}/keyword-searches", limit=1)
    assert [each["id"] for each in listed[:2]] == [second["id"], second["parent"]]
    api.delete(f"{first}/picks")
    assert api.get(first)["picks"] is None
    api.delete(first)
    api.get(first, 404)
    assert api.items(f"/v1/corpora/{corpus}/keyword-searches")[0]["id"] == second["id"]


@pytest.mark.one_machine
def test_a_rerun_shows_the_keywords_that_have_drifted_in(api, suite):
    derived = suite.data / "blobs" / "corpus" / "derived"
    others = set(derived.glob("*/*"))
    corpus = api.corpus(BOOKS)
    first = search(api, corpus)
    api.post(f"{first}/reruns", {}, 409)
    later = [
        {**book, "id": f"new-{book['id']}", "toc": [book["title"], *book["toc"]], "title": "Notes"}
        for book in themed_books(80, words=8, seed=1)
    ]
    for book in later[::4]:
        book["toc"].append("lahar")
    api.post(f"/v1/corpora/{corpus}/documents", {"documents": later})
    assert api.get(first)["stale"]
    rerun = api.result(api.post(f"{first}/reruns", {}, 202))
    assert (rerun["since"], rerun["search_size"], rerun["revision"]) == (240, 80, 320)
    assert [keyword["term"] for keyword in rerun["drift"]["entered"]] == ["lahar"]
    assert api.get(f"/v1/corpora/{corpus}/keyword-searches/{rerun['id']}")["drift"] == rerun["drift"]

    (counts,) = set(derived.glob("*/*")) - others
    api.delete(f"/v1/corpora/{corpus}")
    eventually(lambda: not counts.exists())


@pytest.mark.one_machine
def test_a_large_corpus_is_counted_before_its_first_search(api, suite):
    derived = suite.data / "blobs" / "corpus" / "derived"
    others = set(derived.glob("*/*/bags"))
    corpus = api.corpus({**book, "text": "-" * 50_000} for book in BOOKS[:101])
    (counts,) = eventually(lambda: set(derived.glob("*/*/bags")) - others)
    written = counts.stat().st_mtime_ns
    assert api.get(search(api, corpus))["reference_size"] == len(found(api, corpus, REFERENCE))
    assert counts.stat().st_mtime_ns == written


def test_empty_sets_are_explained_and_broken_queries_pointed_at(api, corpus):
    for asked, status in (
        ({"reference": "zeppelin"}, "empty_reference"),
        ({"search": REFERENCE}, "empty_search"),
    ):
        saved = api.get(search(api, corpus, **asked))
        assert (saved["status"], saved["target_keywords"]) == (status, [])
        assert saved["explanation"]
    path = f"/v1/corpora/{corpus}/keyword-searches"
    for field in ("reference", "search"):
        (fault,) = api.post(path, {"reference": "lava", field: "lava AND (magma"}, 422)["errors"]
        assert fault["field"] == field
        assert "character 10" in fault["message"]
    api.post(path, {"reference": "lava", "metric": "luck"}, 422)
    api.post(f"/v1/corpora/{api.corpus()}/keyword-searches", {"reference": "lava"}, 422)
    api.post("/v1/corpora/absent/keyword-searches", {"reference": "lava"}, 404)


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_an_exported_set_imports_as_the_same_books(api, format):
    book = {
        "id": "007",
        "title": "=Lava, “hot”",
        "toc": ["Magma meets meltwater", "Inside the caldera"],
        "description": "Über Vulkane.",
        "keywords": ["ice", "fire"],
        "form": "non-fiction",
        "subjects": {"thema": ["RBC", "RBGD"]},
    }
    corpus = api.corpus([book, *BOOKS[1:4]])
    result = api.result(api.post(f"/v1/corpora/{corpus}/exports", {"q": "lava", "format": format}, 202))
    assert (result["documents"], result["revision"]) == (1, 4)
    content, copy = api.download(result["url"]), api.corpus()
    api.result(api.upload(f"/v1/corpora/{copy}/imports", content))
    assert api.items(f"/v1/corpora/{copy}/documents") == [book]
    api.post(f"/v1/corpora/{corpus}/exports", {"q": "(lava", "format": format}, 422)


def test_a_rerun_counts_the_new_books_that_the_reference_query_finds(api):
    corpus = api.corpus(BOOKS)
    first, before = search(api, corpus), found(api, corpus, REFERENCE)
    api.post(
        f"/v1/corpora/{corpus}/documents",
        {"documents": [{**each, "id": f"new-{each['id']}"} for each in BOOKS[:60]]},
    )
    drift = api.result(api.post(f"{first}/reruns", {}, 202))["drift"]
    assert drift["new_references"] == len(found(api, corpus, REFERENCE) - before) > 0
