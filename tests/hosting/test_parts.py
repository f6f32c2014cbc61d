"""The four services as separate processes, with a broker and workers that were started alone."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from pressmark import SERVICES
from tests.harness.api import eventually, fresh
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.suite import Part, Server, free_port

pytestmark = pytest.mark.deployment

BOOK = {"title": "Lava and magma"}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    ports = {name: free_port() for name in SERVICES}
    settings = {
        f"PRESSMARK_{name.upper()}_URL": f"http://127.0.0.1:{ports[name]}" for name in ("corpus", "training")
    }
    settings |= {"PRESSMARK_HTTP_WORKERS": "1", "PRESSMARK_LEASE_SECONDS": "1"}
    with ExitStack() as running:
        running.enter_context(Part(folder, "broker"))
        running.enter_context(Part(folder, "worker", **settings))
        running.enter_context(Part(folder, "worker", "training.models", **settings))
        servers = {name: Server(folder, "run", name, port=ports[name], **settings) for name in SERVICES}
        yield SimpleNamespace(**{name: running.enter_context(server) for name, server in servers.items()})


@pytest.fixture(scope="module")
def made(parts):
    corpus = parts.corpus.api.corpus(themed_books(2000, words=60))
    vocabulary = parts.corpus.api.vocabulary(THEME_VOCABULARY)
    model = parts.training.api.build("models", corpus=corpus, topics=4, iterations=50)
    classifier = parts.classification.api.build("classifiers", vocabulary=vocabulary, model=model)
    return SimpleNamespace(corpus=corpus, model=model, classifier=classifier)


def test_a_book_goes_through_all_four(parts, made):
    embedded = parts.embedding.api.post("/v1/embeddings", {"model": made.model, "documents": [BOOK]})
    assert len(embedded["results"][0]["topics"]) == 4
    assert parts.classification.api.classify(made.classifier, BOOK)[0]["subjects"][0]["id"] == "volcanoes"
    parts.embedding.api.get("/v1/corpora", 404)


def test_a_job_that_outlasts_its_lease_runs_once_with_two_workers(parts, made):
    api = parts.training.api
    job = api.post("/v1/models", {"id": fresh(), "corpus": made.corpus, "iterations": 100_000})
    # Long enough for the other worker to take it several times over, were the lease not renewed.
    for _ in range(8):
        done = api.job(job)["progress"]["done"]
        eventually(lambda done=done: api.job(job)["progress"]["done"] != done)
    api.post(f"/v1/jobs/{job['id']}/cancel")
    assert api.ended(job)["attempts"] == 1


def test_what_is_loaded_answers_while_the_services_behind_it_are_away(parts, made):
    body = {"model": made.model, "documents": [BOOK]}
    before = parts.embedding.api.post("/v1/embeddings", body)
    parts.corpus.stop()
    parts.training.stop()
    assert parts.embedding.api.post("/v1/embeddings", body) == before
    assert parts.classification.api.classify(made.classifier, BOOK)[0]["subjects"]
    refused = parts.classification.api.http.post("/v1/classifiers", json={"id": "c", "vocabulary": "general"})
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
