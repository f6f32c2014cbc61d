"""Real things for generated requests to name, so that they get past "not found"."""

import json

from tests.harness.api import eventually
from tests.harness.books import THEME_VOCABULARY, themed_books

NAME = "real"
BOOK = "b000000"
BOOKS = "\n".join(map(json.dumps, themed_books(120))).encode()


class World:
    """There is a corpus, a vocabulary, a model, a classifier and a subscription, each called NAME."""

    def __init__(self, api, receiver):
        self.receiver = receiver
        api.post("/v1/corpora", {"id": NAME})
        api.result(api.upload(f"/v1/corpora/{NAME}/imports", BOOKS))
        api.vocabulary(THEME_VOCABULARY, id=NAME)
        api.build("models", id=NAME, corpus=NAME, topics=4, iterations=20, seed=1)
        api.build("classifiers", id=NAME, vocabulary=NAME, model=NAME)
        api.post(
            "/v1/subscriptions", {"id": NAME, "corpus": NAME, "classifier": NAME, "webhook_url": receiver.url}
        )
        books, classifier = {"corpus": NAME}, f"/v1/classifiers/{NAME}"
        jobs = {
            "search": api.post(f"/v1/corpora/{NAME}/keyword-searches", {"reference": "magma"}),
            "corpus": api.post(f"/v1/corpora/{NAME}/exports", {}),
            "training": api.post("/v1/model-searches", {**books, "topics": [2, 4], "iterations": 10}),
            "embedding": api.post("/v1/embeddings/bulk", {**books, "model": NAME}),
            "classification": api.post(f"{classifier}/bulk", books),
            "survey": api.post(f"{classifier}/coverage", books),
            "evaluation": api.post(f"{classifier}/evaluations", {**books, "scheme": "theme"}),
            "audit": api.post(f"{classifier}/audits", {**books, "scheme": "theme"}),
            "comparison": api.post(f"{classifier}/comparisons", {**books, "baseline": "general"}),
            "enrichment": api.post(f"{classifier}/enrichments", books),
        }
        self._files = {
            name: api.result(job).get("url", "none").rpartition("/")[2] for name, job in jobs.items()
        }
        self._jobs = {name: job["id"] for name, job in jobs.items()}
        api.put(f"/v1/corpora/{NAME}/keyword-searches/{self._jobs['search']}/picks", {"include": ["lava"]})
        api.post(f"/v1/corpora/{NAME}/documents", {"documents": [{"id": "late", "title": "Lava and basalt"}]})
        for book in (BOOK, "late"):
            eventually(lambda book=book: api.get(f"/v1/subscriptions/{NAME}/results", document=book)["items"])
        api.post(f"/v1/subscriptions/{NAME}/feedback", {"document": BOOK, "subjects": ["volcanoes"]})

    def in_path(self, service, path):
        reports = {"evaluation": "evaluation", "comparison": "comparison", "changes": "comparison"}
        reports |= dict.fromkeys(("enrichment", "proposals"), "enrichment")
        reports |= dict.fromkeys(("audit", "findings", "reviews", "corrections"), "audit")
        job = reports.get(path.rpartition("/")[2], "survey") if path.startswith("/v1/reports/") else service
        return {
            **dict.fromkeys(("corpus", "reference", "subscription", "project", "holder"), NAME),
            "job": self._jobs[job],
            "name": self._files[job],
            "search": self._jobs["search"],
            "document": BOOK,
            "subject": "volcanoes",
            "topic": 1,
        }

    def in_fields(self):
        return {
            **dict.fromkeys(("corpus", "vocabulary", "model", "classifier", "baseline"), NAME),
            "other": self._jobs["survey"],
            "term": "magma",
            "version": 1,
        }
