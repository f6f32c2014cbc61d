"""Training over the API, and embedding with the result."""

import csv
import io
import json

import numpy as np
import pytest

from tests.harness.api import eventually, fresh
from tests.harness.books import THEME_VOCABULARY, THEMES, themed_books

WORDS = {"biwords": False}


@pytest.fixture(scope="module")
def corpus(api):
    return api.corpus(themed_books(200))


@pytest.fixture(scope="module")
def model(api, corpus):
    return api.build("models", corpus=corpus, topics=4, seed=1, analysis=WORDS)


def embed(api, model, *documents):
    return api.post("/v1/embeddings", {"model": model, "documents": documents})["results"]


def test_planted_topics_are_found_and_shown_as_written(api, model):
    path = f"/v1/models/{model}/topics"
    topics = {
        frozenset(each["term"] for each in api.get(f"{path}/{k}/terms", limit=10)["items"]) for k in range(4)
    }
    assert topics == {frozenset(words.split()) for words in THEMES.values()}
    api.get(f"{path}/4/terms", 404)


def test_the_best_sample_of_the_trace_is_kept(api, model):
    summary, trace = api.get(f"/v1/models/{model}"), api.items(f"/v1/models/{model}/trace")
    best = max(trace, key=lambda point: point["log_likelihood_per_token"])
    assert best["log_likelihood_per_token"] == pytest.approx(summary["log_likelihood_per_token"])
    assert summary["tokens"] == 200 * 20


def test_a_seed_that_was_drawn_is_recorded_and_repeats_the_model(api, corpus):
    def train(**more):
        return api.get(f"/v1/models/{api.build('models', corpus=corpus, topics=7, iterations=20, **more)}")

    first = train(threads=1)
    assert train(seed=first["seed"], threads=2)["checksum"] == first["checksum"]
    assert train(seed=first["seed"] + 1)["checksum"] != first["checksum"]


def test_a_vocabulary_keeps_only_its_terms(api, corpus):
    model = api.build("models", corpus=corpus, topics=4, vocabulary=api.vocabulary(THEME_VOCABULARY))
    terms = {each["term"] for each in api.items(f"/v1/models/{model}/topics/0/terms", limit=5)}
    assert {"lava", "pawn"} < terms
    assert "pumice" not in terms


@pytest.mark.parametrize(("name", "labels", "axis"), [("phi", "terms", 0), ("theta", "ids", 1)])
def test_matrices_export_alike_in_both_formats(api, model, name, labels, axis):
    header, *rows = csv.reader(io.StringIO(api.download(f"/v1/models/{model}/{name}").decode()))
    arrays = np.load(io.BytesIO(api.download(f"/v1/models/{model}/{name}", format="npz")))
    assert header[1:] == ["topic_0", "topic_1", "topic_2", "topic_3"]
    assert [row[0] for row in rows] == arrays[labels].tolist()
    np.testing.assert_array_equal(np.array([row[1:] for row in rows], np.float32), arrays[name])
    np.testing.assert_allclose(arrays[name].sum(axis=axis), 1, rtol=1e-5)


def test_an_id_that_looks_like_a_formula_stays_text(api):
    model = api.build("models", corpus=api.corpus([{"id": '=1+1,"x"', "title": "Lava and magma"}]))
    _, row = csv.reader(io.StringIO(api.download(f"/v1/models/{model}/theta").decode()))
    assert row[0] == '\'=1+1,"x"'


def test_a_training_shows_progress_holds_its_corpus_and_can_be_cancelled(api):
    corpus, name = api.corpus(themed_books(1000)), fresh()
    running, second = (
        api.post("/v1/models", {"id": name, "corpus": corpus, "iterations": 100_000}) for _ in "12"
    )
    progress = eventually(lambda: (now := api.job(running)["progress"]).get("trace") and now)
    assert 0 < progress["done"] < progress["total"] == 100_000
    assert running["id"] in api.delete(f"/v1/corpora/{corpus}", 409)["detail"]
    api.result(api.upload(f"/v1/corpora/{corpus}/imports", b"An import does not wait for a training"))
    for job in (second, running):
        api.post(f"/v1/jobs/{job['id']}/cancel")
        assert api.ended(job)["status"] == "cancelled"
    api.get(f"/v1/models/{name}", 404)
    api.delete(f"/v1/corpora/{corpus}")


def test_a_corpus_without_terms_fails_with_the_cause(api):
    corpus = api.corpus([{"id": "a", "title": "The and of"}])
    assert "no terms" in api.failure(api.post("/v1/models", {"id": fresh(), "corpus": corpus}))


def test_a_book_embeds_alike_alone_and_in_a_batch(api, model):
    book = {"id": "x", "title": "Lava, magma and zzxqy"}
    (alone,) = embed(api, model, book)
    *_, empty, last = embed(api, model, *themed_books(300, seed=3), {"id": "e", "title": "zzxqy"}, book)
    assert last == alone
    assert (alone["tokens"], alone["known_tokens"], len(alone["topics"])) == (3, 2, 4)
    assert sum(alone["topics"]) == pytest.approx(1, abs=1e-5)
    assert (empty["status"], empty["topics"]) == ("no_evidence", [])
    terms = api.get(f"/v1/models/{model}/topics/{np.argmax(alone['topics'])}/terms", limit=10)["items"]
    assert "lava" in {each["term"] for each in terms}


def test_a_model_embeds_as_before_when_its_corpus_is_gone(api):
    corpus = api.corpus(themed_books(40))
    model = api.build("models", corpus=corpus)
    before = embed(api, model, {"title": "Lava"})
    api.delete(f"/v1/corpora/{corpus}")
    assert embed(api, model, {"title": "Lava"}) == before
    api.delete(f"/v1/models/{model}")
    api.post("/v1/embeddings", {"model": model, "documents": []}, 404)


def test_a_querys_books_are_embedded_by_a_job(api, corpus, model):
    result = api.result(api.post("/v1/embeddings/bulk", {"model": model, "corpus": corpus, "q": "lava"}))
    books = api.items(f"/v1/corpora/{corpus}/documents", q="lava")
    assert [json.loads(line) for line in api.download(result["url"]).splitlines()] == embed(
        api, model, *books
    )
