"""A subscription as its client sees it, and books whose subjects are beyond doubt."""

from urllib.parse import quote

from tests.harness.api import eventually, fresh
from tests.harness.books import THEMES

_THEMA = {"volcanoes": "RBC", "baking": "WBVS", "sailing": "", "chess": "WDMG1"}


def themed_vocabulary(without=None, **terms):
    """One subject for each theme of `themed_books`. Only sailing has no Thema code."""
    lines = [
        f"{theme},,{theme.title()},{words.replace(' ', ';')},{_THEMA[theme]}"
        for theme, words in {**THEMES, **terms}.items()
        if theme != without
    ]
    return "\n".join(["id,parent,label,terms,map_thema", *lines]).encode()


def book(name, theme, **fields):
    words = THEMES[theme].split()
    return {"id": name, "title": f"The {words[0]}", "toc": [f"About the {word}" for word in words], **fields}


def isbn(number):
    """A valid ISBN, another for each number."""
    body = f"97899999{number:04d}"
    return body + str(-(sum(map(int, body[::2])) + 3 * sum(map(int, body[1::2]))) % 10)


def vague(name):
    return {"id": name, "title": "Of this and of that"}


def ids(result):
    return [subject["id"] for subject in result["subjects"]]


class Subscription:
    """Unless told otherwise, it accepts whatever has evidence and no warning."""

    def __init__(self, api, classifier, documents=(), corpus=None, **fields):
        self.api = api
        self.corpus = corpus or api.corpus(documents)
        body = {
            "id": fresh(),
            "corpus": self.corpus,
            "classifier": classifier,
            "accept_confidence": 0,
            **fields,
        }
        self.created = api.post("/v1/subscriptions", body, 201)
        self.id = self.created["id"]
        self.path = f"/v1/subscriptions/{self.id}"

    def get(self):
        return self.api.get(self.path)

    def change(self, status=None, **body):
        return self.api.call("PATCH", self.path, status, json=body)

    def add(self, *documents):
        return self.api.post(f"/v1/corpora/{self.corpus}/documents", {"documents": documents})

    def remove(self, document):
        self.api.delete(f"/v1/corpora/{self.corpus}/documents/{quote(document, safe='')}")

    def caught_up(self):
        revision = self.api.get(f"/v1/corpora/{self.corpus}")["revision"]
        eventually(lambda: self.get()["revision"] == revision)
        return self

    def page(self, status=None, **params):
        return self.api.get(f"{self.path}/results", status, **params)

    def results(self, **params):
        return self.caught_up().api.items(f"{self.path}/results", **params)

    def result(self, document):
        (found,) = self.results(document=document)
        return found

    def confirm(self, document, *subjects, status=200, **fields):
        body = {"document": document, "subjects": subjects, **fields}
        return self.api.post(f"{self.path}/feedback", body, status)

    def undo(self, document, status=200, **params):
        return self.api.call(
            "DELETE", f"{self.path}/feedback/{quote(document, safe='')}", status, params=params
        )

    def verdicts(self, **params):
        return self.api.items(f"{self.path}/verdicts", **params)

    def load(self, file, **fields):
        return self.api.result(self.api.upload(f"/v1/corpora/{self.corpus}/imports", file, 202, **fields))

    def reclassify(self):
        return self.api.result(self.api.post(f"{self.path}/reclassifications", status=202))

    def export(self, file=None, **fields):
        path = f"{self.path}/exports"
        job = self.api.upload(path, file, 202, **fields) if file else self.api.post(path, fields, 202)
        result = self.api.result(job)
        return result, self.api.download(result["url"])

    def deliveries(self, **params):
        return self.api.call("GET", f"{self.path}/deliveries", params={"limit": 1000, **params})["items"]

    def delivered(self):
        eventually(lambda: self.caught_up().get()["webhook"]["pending"] == 0)
        return self.deliveries()

    def replay(self, expecting=None, **body):
        return self.api.post(f"{self.path}/replays", body, expecting)
