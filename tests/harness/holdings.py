"""One of everything that a user can store, and all of it as the API shows it."""

from tests.harness.api import eventually
from tests.harness.books import THEME_VOCABULARY, themed_books

BOOKS = [{"id": "x", "title": "Lava and pumice"}, {"id": "y", "toc": ["Sourdough bread", "A yacht"]}]


def stock(api):
    api.corpus(
        [*themed_books(24, words=8), {"id": "Ünï/çode", "title": "Γραμμική lava", "metadata": {"a": None}}],
        id="books",
    )
    api.vocabulary(THEME_VOCABULARY, id="house")
    api.build("models", id="topics", corpus="books", topics=4, seed=1, iterations=50)
    api.put("/v1/models/topics/topics/0/name", {"name": "The first"})
    labels = {"corpus": "books", "scheme": "theme"}
    api.build("classifiers", id="house", vocabulary="house", model="topics", labels=labels)
    api.post("/v1/subscriptions", {"id": "arrivals", "corpus": "books", "classifier": "house"})
    catch_up(api)
    assert len(api.items("/v1/subscriptions/arrivals/results")) == 25
    api.post("/v1/subscriptions/arrivals/feedback", {"document": "b000000", "subjects": ["chess"]})
    api.result(api.post("/v1/corpora/books/keyword-searches", {"reference": "lava"}))
    api.result(api.post("/v1/classifiers/house/coverage", {"corpus": "books"}))


def catch_up(api):
    """A new arrival's result can be stored before the subscription's revision moves."""
    latest = api.get("/v1/corpora/books")["revision"]
    eventually(lambda: api.get("/v1/subscriptions/arrivals")["revision"] == latest)


def holdings(api):
    (survey,) = api.items("/v1/reports", kind="survey")
    (search,) = api.items("/v1/corpora/books/keyword-searches")
    lists = [
        "/v1/corpora",
        "/v1/corpora/books/documents",
        "/v1/corpora/books/changes",
        "/v1/vocabularies/house/subjects",
        "/v1/models",
        "/v1/models/topics/topics",
        "/v1/classifiers/house/versions",
        "/v1/subscriptions",
        "/v1/subscriptions/arrivals/results",
        f"/v1/reports/{survey['job']}/books",
    ]
    return {
        **{path: api.items(path) for path in lists},
        "search": api.items("/v1/corpora/books/documents", q="lava"),
        "round": api.get(f"/v1/corpora/books/keyword-searches/{search['id']}"),
        "embeddings": api.post("/v1/embeddings", {"model": "topics", "documents": BOOKS}),
        "subjects": api.classify("house", *BOOKS),
    }
