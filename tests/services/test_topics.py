import math

import numpy as np
import pytest

from pressmark.errors import InputError
from pressmark_training import sizing
from tests.harness.api import fresh
from tests.harness.books import THEMES, themed_books

BOOKS = list(themed_books(80))


@pytest.fixture(scope="module")
def corpus(api):
    return api.corpus([*BOOKS, {"id": "blank", "title": "Of the"}])


@pytest.fixture(scope="module")
def model(api, corpus):
    return train(api, corpus)


def train(api, corpus):
    return api.build("models", corpus=corpus, topics=4, seed=1, iterations=100)


def theme_of(word):
    return next(theme for theme, words in THEMES.items() if word in words.split())


def test_the_list_the_map_and_the_overview_tell_of_the_same_topics(api, sample):
    path = f"/v1/models/{sample.model}"
    topics, overview = api.items(f"{path}/topics", limit=5), api.get(f"{path}/overview")
    assert overview["model"] == f"{sample.model}@1"
    assert [topic["topic"] for topic in topics] == list(range(12))
    assert sum(topic["share"] for topic in topics) == pytest.approx(1)
    places = api.get(f"{path}/map")["topics"]
    for topic, place, drawn in zip(topics, places, overview["topics"], strict=True):
        assert place.items() <= topic.items()
        assert place.items() <= drawn.items()
        terms = api.get(f"{path}/topics/{topic['topic']}/terms", limit=10)["items"]
        assert topic["terms"] == [term["term"] for term in terms]
    salient = api.get(f"{path}/salient-terms", limit=15)
    rest = api.get(f"{path}/salient-terms", limit=15, cursor=salient["next_cursor"])
    listed = [term["term"] for term in salient["items"] + rest["items"]]
    assert listed == [overview["terms"][place]["term"] for place in overview["salient"]]


@pytest.mark.parametrize("weight", [0, 0.37, 0.6, 1])
def test_the_overview_redraws_the_slider_without_a_request(api, sample, weight):
    topic = api.get(f"/v1/models/{sample.model}/overview")["topics"][3]
    pairs = zip(topic["probabilities"], topic["lifts"], strict=True)
    drawn = sorted((weight * math.log(p) + (1 - weight) * math.log(lift) for p, lift in pairs), reverse=True)
    asked = api.get(f"/v1/models/{sample.model}/topics/3/terms", relevance=weight)["items"]
    assert drawn[:30] == pytest.approx([term["relevance"] for term in asked], abs=1e-5)


@pytest.mark.parametrize("order", ["relevance", "lift", "frex"])
def test_terms_come_in_the_order_asked_for(api, sample, order):
    scores = [t[order] for t in api.get(f"/v1/models/{sample.model}/topics/0/terms", order=order)["items"]]
    assert scores == sorted(scores, reverse=True)


def test_a_term_lights_up_its_topic_and_the_topic_opens_its_books(api, corpus, model):
    spread = api.get(f"/v1/models/{model}/term-spread", term="Volcanoes")
    assert spread["term"] == "volcano"
    assert spread["shares"][0] > 0.9
    books = api.get(f"/v1/models/{model}/topics/{spread['topics'][0]}/books", limit=20)
    assert books["corpus"] == corpus
    expected = {(book["id"], book["title"]) for book in BOOKS if book["subjects"]["theme"] == ["volcanoes"]}
    assert {(book["id"], book["title"]) for book in books["items"]} == expected
    api.get(f"/v1/models/{model}/term-spread", 404, term="quasar")
    for route in ("", "/books", "/terms"):
        api.get(f"/v1/models/{model}/topics/4{route}", 404)


def test_an_update_takes_in_new_books_and_keeps_the_topics_and_their_names(api):
    corpus = api.corpus(BOOKS)
    model = train(api, corpus)
    path = f"/v1/models/{model}"
    themes = [theme_of(topic["terms"][0]) for topic in api.items(f"{path}/topics")]
    assert api.put(f"{path}/topics/2/name", {"name": " <b>Mine</b> "})["name"] == "<b>Mine</b>"
    for name in ("", "  ", "two\nlines", "x" * 201):
        api.put(f"{path}/topics/2/name", {"name": name}, 422)
    api.put(f"{path}/topics/4/name", {"name": "None such"}, 404)

    new = [{"id": f"new{n}", "title": "magma", "toc": ["lava", "lahar", "crater", "lahar"]} for n in range(8)]
    api.post(f"/v1/corpora/{corpus}/documents", {"documents": new})
    updated = api.result(api.post(f"{path}/updates", {}, 202))
    assert (updated["reference"], updated["updated_from"]) == (f"{model}@2", f"{model}@1")
    assert updated["documents"] == 88
    topics = api.items(f"{path}/topics")
    assert [theme_of(topic["terms"][0]) for topic in topics] == themes
    assert [topic["name"] for topic in topics] == [None, None, "<b>Mine</b>", None]
    assert api.get(f"{path}/term-spread", term="lahar")["topics"][0] == themes.index("volcanoes")

    assert api.delete(f"{path}/topics/2/name")["name"] is None
    assert api.get(f"{path}@1/topics/2")["name"] == "<b>Mine</b>"
    api.put(f"{path}/topics/2/name", {"name": "Again"})
    assert api.get(f"{path}@1/topics/2")["name"] == "<b>Mine</b>"
    assert "2, such as" in api.delete(path, 409)["detail"]
    assert len(api.delete(f"{path}?discard_names=true")["deleted"]) == 2


def names_by_theme(api, model):
    return {theme_of(each["terms"][0]): each["name"] for each in api.items(f"/v1/models/{model}/topics")}


def test_a_stale_name_or_removal_is_refused(api, corpus):
    path = f"/v1/models/{train(api, corpus)}/topics/1"
    seen = api.get(path)["sequence"]
    first = api.put(f"{path}/name", {"name": "Ann's", "sequence": seen})
    refusal = api.put(f"{path}/name", {"name": "Bo's", "sequence": seen}, 409)
    assert (refusal["current"]["name"], refusal["current"]["sequence"]) == ("Ann's", first["sequence"])
    api.delete(f"{path}/name?sequence={seen}", 409)
    assert api.get(path)["name"] == "Ann's"
    assert api.delete(f"{path}/name?sequence={first['sequence']}")["name"] is None
    api.put(f"{path}/name", {"name": "Bo's", "sequence": seen}, 409)


def test_a_name_given_to_an_earlier_version_reaches_its_updates(api, corpus):
    path = f"/v1/models/{train(api, corpus)}"
    for _ in range(2):
        api.result(api.post(f"{path}/updates", {"iterations": 2}, 202))
    api.put(f"{path}/topics/1/name", {"name": "Newer"})
    for topic in (0, 1):
        api.put(f"{path}@1/topics/{topic}/name", {"name": "Late"})
    assert [each["name"] for each in api.items(f"{path}/topics")] == ["Late", "Newer", None, None]
    api.result(api.post(f"{path}@1/updates", {"iterations": 2}, 202))
    assert [each["name"] for each in api.items(f"{path}/topics")] == ["Late", "Newer", None, None]
    api.delete(f"{path}@2")


def test_a_new_training_keeps_the_names_of_the_topics_that_it_finds_again_and_lists_the_others(api, corpus):
    model = train(api, corpus)
    path = f"/v1/models/{model}"
    for topic in api.items(f"{path}/topics"):
        api.put(f"{path}/topics/{topic['topic']}/name", {"name": theme_of(topic["terms"][0]).upper()})
    seen = api.get(f"{path}/topics/0")["sequence"]
    fewer = api.corpus(book for book in BOOKS if book["subjects"]["theme"] != ["volcanoes"])
    asked = {"id": model, "corpus": fewer, "topics": 3, "seed": 2, "iterations": 100}
    (left,) = api.result(api.post("/v1/models", asked, 202))["names_left_behind"]
    assert (left["model"], left["name"]) == (f"{model}@1", "VOLCANOES")
    assert names_by_theme(api, model) == {theme: theme.upper() for theme in THEMES if theme != "volcanoes"}
    api.put(f"{path}/topics/0/name", {"name": "Meant for the old topic", "sequence": seen}, 409)
    assert "1, such as 'VOLCANOES'" in api.delete(f"{path}@1", 409)["detail"]


def test_deleted_books_are_listed_nowhere(api):
    corpus = api.corpus(BOOKS)
    model = train(api, corpus)
    path, asked = f"/v1/models/{model}/topics/0/books", {"model": model, "document": BOOKS[1], "limit": 5}

    def listed():
        similar = api.post("/v1/embeddings/similar", asked)["books"]
        return [[book["id"] for book in books] for books in (api.get(path, limit=5)["items"], similar)]

    gone = {name for names in listed() for name in names}
    for name in gone:
        api.delete(f"/v1/corpora/{corpus}/documents/{name}")
    for names in listed():
        assert len(set(names) - gone) == 5
    assert not gone & {book["id"] for book in api.items(path, limit=7)}
    api.post("/v1/embeddings/similar", {"model": model, "id": gone.pop()}, 404)
    api.delete(f"/v1/corpora/{corpus}")
    assert listed() == [[], []]


def test_an_update_is_refused_a_corpus_that_it_cannot_use(api, model):
    path = f"/v1/models/{model}/updates"
    assert "'de'" in api.post(path, {"corpus": api.corpus(BOOKS[:1], language="de")}, 422)["detail"]
    api.post(path, {"corpus": api.corpus()}, 422)
    api.post(path, {"corpus": fresh()}, 404)
    api.post(path, {"topics": 9}, 422)


def test_a_search_finds_the_planted_number_of_topics(api):
    corpus = api.corpus(themed_books(120))
    asked = {"corpus": corpus, "topics": [4, 2], "seeds": [1, 2], "iterations": 60}
    job = api.post("/v1/model-searches", asked, 202)
    result = api.result(job)
    assert [(trial["topics"], trial["seed"]) for trial in result["trials"]] == [
        (2, 1),
        (2, 2),
        (4, 1),
        (4, 2),
    ]
    assert result["recommendation"]["topics"] == 4
    (listed,) = api.items("/v1/model-searches", corpus=corpus)
    assert (listed["job"], listed["stale"], listed["revision"]) == (job["id"], False, 120)
    assert api.get(f"/v1/model-searches/{job['id']}") == result
    api.post("/v1/model-searches", {"corpus": api.corpus(BOOKS[:9])}, 422)
    api.post("/v1/model-searches", {**asked, "topics": [4, 1]}, 422)


def test_searches_and_updates_that_cannot_fit_are_refused(monkeypatch):
    corpus = {"documents": 50_000, "characters": 40_000_000}
    asked = {"analysis": {"biwords": True, "max_terms": 200_000}}
    monkeypatch.setattr(sizing, "usable_memory", lambda: 1_500_000_000)
    sizing.check_training(corpus, asked)
    sizing.check_search(corpus, {**asked, "topics": [100, 300]})
    for search in (asked, {**asked, "topics": [100, 600]}):
        with pytest.raises(InputError, match=r"Trying 600 topics .* GB"):
            sizing.check_search(corpus, search)
    sizing.check_training(corpus, {**asked, "topics": 400})
    with pytest.raises(InputError, match=r"Updating 400 topics .* GB"):
        sizing.check_update(corpus, {**asked, "topics": 400, "terms": 200_000, "tokens": 5_000_000})


def test_similar_books_share_the_theme(api, model):
    for asked in ({"id": "b000001"}, {"document": BOOKS[1]}):
        found = api.post("/v1/embeddings/similar", {"model": model, "limit": 25, **asked})
        assert (found["model"], found["status"]) == (f"{model}@1", "ok")
        others = {(book["id"], book["title"]) for book in BOOKS[5::4]}
        assert {(book["id"], book["title"]) for book in found["books"][:19]} == others
        distances = np.array([book["distance"] for book in found["books"]])
        assert distances[18] < 0.3 < distances[19]
        assert (np.diff(distances) >= 0).all()


def test_similar_books_need_one_book_with_evidence(api, model):
    path = "/v1/embeddings/similar"
    for asked in ({"id": "blank"}, {"document": {"title": "quasar"}}):
        found = api.post(path, {"model": model, **asked})
        assert (found["status"], found["books"]) == ("no_evidence", [])
    api.post(path, {"model": model, "id": "absent"}, 404)
    api.post(path, {"model": model}, 422)
    api.post(path, {"model": model, "id": "blank", "document": BOOKS[0]}, 422)
