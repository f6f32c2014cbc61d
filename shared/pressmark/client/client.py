"""The API's calls as methods."""

import heapq
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, Unpack

import httpx

from pressmark import SERVICES
from pressmark.batches import batches
from pressmark.client.files import OnProgress, StrPath, Upload, replacing
from pressmark.client.job import Job
from pressmark.client.shapes import Classification, Collection, Embedding, Json, Options, Status
from pressmark.client.transport import ApiError, Transport, route
from pressmark.errors import InputError

DEFAULT_URL = "http://127.0.0.1:8000"
_DISCARDING = {"subscriptions": "discard_verdicts", "models": "discard_names"}
_BATCH_DOCUMENTS = 1000
_BATCH_BYTES = 2 << 20


class Client:
    """A running suite. Slow calls give a `Job` at once, and lists are fetched as they are read.

    `**fields` go into the request as they are, apart from those that are None.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float = 120,
        patience: float = 120,
    ) -> None:
        """The defaults are PRESSMARK_URL and PRESSMARK_API_KEY. `patience` bounds a Retry-After."""
        url = _checked_url(url or os.environ.get("PRESSMARK_URL") or DEFAULT_URL)
        key = (api_key or os.environ.get("PRESSMARK_API_KEY", "")).strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("The API key holds characters that no key has.")
        self.transport = Transport(url, api_key=key, timeout=timeout, attempts=5, patience=patience)
        """For the routes that have no method here."""

    def close(self) -> None:
        self.transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # What the suite holds

    def each(self, collection: Collection) -> Iterator[Json]:
        return self.transport.pages(route(collection))

    def get(self, collection: Collection, reference: str) -> Json:
        return self._call("GET", route(collection, reference))

    def find(self, collection: Collection, reference: str) -> Json | None:
        try:
            return self.get(collection, reference)
        except ApiError as error:
            if error.status == httpx.codes.NOT_FOUND and error.problem:
                return None
            raise

    def versions(self, collection: Collection, name: str) -> Iterator[Json]:
        return self.transport.pages(route(collection, name, "versions"))

    def delete(self, collection: Collection, reference: str, *, discard: bool = False) -> list[str]:
        """Deletes a thing, and lists what is gone. A bare name means every version.

        A subscription with verdicts, or a model with topic names, is deleted only with `discard`.
        """
        params = {_DISCARDING[collection]: True} if discard and collection in _DISCARDING else {}
        return list(self._call("DELETE", route(collection, reference), params=params)["deleted"])

    def job(self, job: str) -> Job:
        return Job(self.transport, self._call("GET", route("jobs", job)))

    def jobs(self, *, status: Status | None = None, kind: str | None = None) -> Iterator[Job]:
        """Newest first."""
        lists = (self.transport.pages(route(each, "jobs"), status=status, kind=kind) for each in SERVICES)
        merged = heapq.merge(*lists, key=lambda job: job["id"].partition("-")[2], reverse=True)
        return (Job(self.transport, job) for job in merged)

    # Books

    def create_corpus(self, name: str, *, language: str | None = None) -> Json:
        return self._post(route("corpora"), id=name, language=language)

    def import_file(
        self,
        corpus: str,
        file: StrPath,
        *,
        columns: Mapping[str, str] | None = None,
        replace: bool = False,
        on_progress: OnProgress | None = None,
    ) -> Job:
        """A record whose id another book has is rejected, unless `replace` is set."""
        mapping = json.dumps(dict(columns)) if columns else None
        return self._upload(
            route("corpora", corpus, "imports"), file, on_progress, columns=mapping, replace=replace or None
        )

    def add_documents(self, corpus: str, documents: Iterable[Mapping[str, Any]]) -> Json:
        """Any number. Positions in `rejected` count through them all."""
        counts = ("added", "updated", "unchanged", "replaced")
        total: Json = {**dict.fromkeys(counts, 0), "rejected": []}
        sent = 0
        for batch in _batches(documents):
            answer = self._post(route("corpora", corpus, "documents"), documents=batch)
            for name in counts:
                total[name] += answer[name]
            total["rejected"] += [
                {**each, "position": sent + each["position"]} for each in answer["rejected"]
            ]
            sent += len(batch)
        return total

    def documents(self, corpus: str, q: str | None = None) -> Iterator[Json]:
        return self.transport.pages(route("corpora", corpus, "documents"), q=q)

    # Vocabularies, models and classifiers

    def upload_vocabulary(
        self, name: str, file: StrPath, *, on_progress: OnProgress | None = None, **fields: Any
    ) -> Job:
        return self._upload(route("vocabularies"), file, on_progress, id=name, **fields)

    def upload_crosswalk(
        self, vocabulary: str, file: StrPath, scheme: str, *, on_progress: OnProgress | None = None
    ) -> Job:
        return self._upload(route("vocabularies", vocabulary, "crosswalks"), file, on_progress, scheme=scheme)

    def download_vocabulary(
        self, vocabulary: str, target: StrPath, format: Literal["csv", "skos"] = "csv"
    ) -> None:
        with replacing(target) as draft:
            self.transport.download(route("vocabularies", vocabulary, "export"), draft, format=format)

    def train(self, name: str, corpus: str, **fields: Any) -> Job:
        return self._start(route("models"), id=name, corpus=corpus, **fields)

    def update_model(self, model: str, **fields: Any) -> Job:
        """Makes the next version from the corpus as it is now. Topics keep their numbers and names."""
        return self._start(route("models", model, "updates"), **fields)

    def name_topic(self, model: str, topic: int, name: str | None, *, sequence: int | None = None) -> Json:
        """None removes the name. With the `sequence` last seen, a change that was made since raises a 409."""
        path = route("models", model, "topics", topic, "name")
        if name is None:
            return self._call("DELETE", path, params={"sequence": sequence})
        return self._call("PUT", path, json=_given({"name": name, "sequence": sequence}))

    def build_classifier(self, name: str, vocabulary: str, **fields: Any) -> Job:
        return self._start(route("classifiers"), id=name, vocabulary=vocabulary, **fields)

    def evaluate(self, classifier: str, corpus: str, scheme: str, **fields: Any) -> Job:
        return self._start(
            route("classifiers", classifier, "evaluations"), corpus=corpus, scheme=scheme, **fields
        )

    # Audits

    def audit(self, classifier: str, corpus: str, scheme: str, **fields: Any) -> Job:
        """Holds the books' codes of a scheme against their text. The job's file is a workbook."""
        return self._start(route("classifiers", classifier, "audits"), corpus=corpus, scheme=scheme, **fields)

    def findings(self, audit: str, *verdicts: str) -> Iterator[Json]:
        """Those of the audit with this job id, the surest conflicts first. Without `verdicts`, all."""
        return self.transport.pages(route("reports", audit, "findings"), verdict=list(verdicts) or None)

    def review_findings(self, audit: str, subscription: str, **fields: Any) -> Job:
        return self._start(route("reports", audit, "reviews"), subscription=subscription, **fields)

    def correct_records(
        self, audit: str, file: StrPath, *, on_progress: OnProgress | None = None, **fields: Any
    ) -> Job:
        """`file` is ONIX or MARC, and the job's file is that one with the audit's corrections."""
        return self._upload(route("reports", audit, "corrections"), file, on_progress, **fields)

    # Answers

    def classify(
        self, documents: Iterable[Mapping[str, Any]], classifier: str = "general", **options: Unpack[Options]
    ) -> list[Classification]:
        """Any number, in their order, all by one version of the classifier."""
        results: list[Classification] = []
        for batch in _batches(documents):
            answer = self._post(route("classifiers", classifier, "classify"), documents=batch, **options)
            classifier = answer["classifier"]
            results += (each | {"classifier": classifier} for each in answer["results"])
        return results

    def classify_corpus(
        self, corpus: str, classifier: str = "general", *, q: str | None = None, **options: Unpack[Options]
    ) -> Job:
        return self._start(route("classifiers", classifier, "bulk"), corpus=corpus, q=q, **options)

    def embed(self, documents: Iterable[Mapping[str, Any]], model: str) -> list[Embedding]:
        results: list[Embedding] = []
        for batch in _batches(documents):
            answer = self._post(route("embeddings"), model=model, documents=batch)
            model = answer["model"]
            results += (each | {"model": model} for each in answer["results"])
        return results

    def embed_corpus(self, corpus: str, model: str, *, q: str | None = None) -> Job:
        return self._start(route("embeddings", "bulk"), model=model, corpus=corpus, q=q)

    # Subscriptions

    def subscribe(self, name: str, corpus: str, classifier: str = "general", **fields: Any) -> Json:
        return self._post(route("subscriptions"), id=name, corpus=corpus, classifier=classifier, **fields)

    def change_subscription(self, subscription: str, **fields: Any) -> Json:
        return self._call("PATCH", route("subscriptions", subscription), json=_given(fields))

    def results(self, subscription: str, **filters: Any) -> Iterator[Json]:
        return self.transport.pages(route("subscriptions", subscription, "results"), **filters)

    def confirm(self, subscription: str, document: str, subjects: Sequence[str], **fields: Any) -> Json:
        """Gives a verdict, in the vocabulary's ids or in the codes of `scheme`, with Thema's `qualifiers`.

        With the `sequence` last seen, a change that was made since raises a 409.
        """
        path = route("subscriptions", subscription, "feedback")
        return self._post(path, document=document, subjects=subjects, **fields)

    def withdraw(
        self, subscription: str, document: str, *, every: bool = False, sequence: int | None = None
    ) -> Json:
        """Withdraws the book's latest verdict, or with `every` all of them."""
        path = route("subscriptions", subscription, "feedback", document)
        return self._call("DELETE", path, params={"all": every, "sequence": sequence})

    def verdicts(self, subscription: str, document: str | None = None) -> Iterator[Json]:
        return self.transport.pages(route("subscriptions", subscription, "verdicts"), document=document)

    def export_verdicts(self, subscription: str, format: str = "jsonl") -> Job:
        return self._start(route("subscriptions", subscription, "verdict-exports"), format=format)

    def import_verdicts(self, subscription: str, file: StrPath) -> Job:
        return self._upload(route("subscriptions", subscription, "verdict-imports"), file, None)

    def carry_verdicts(self, subscription: str, source: str) -> Job:
        """Copies the verdicts of the subscription `source`."""
        return self._start(route("subscriptions", subscription, "verdict-imports"), subscription=source)

    def export_table(self, subscription: str, format: str, **fields: Any) -> Job:
        return self._start(route("subscriptions", subscription, "exports"), format=format, **fields)

    def export_records(
        self, subscription: str, file: StrPath, *, on_progress: OnProgress | None = None, **fields: Any
    ) -> Job:
        """`file` is ONIX or MARC, and the job's file is that one with subjects added."""
        return self._upload(route("subscriptions", subscription, "exports"), file, on_progress, **fields)

    def _call(self, method: str, path: str, **request: Any) -> Json:
        answer: Json = self.transport.call(method, path, **request)
        return answer

    def _post(self, path: str, /, **body: Any) -> Json:
        return self._call("POST", path, json=_given(body))

    def _start(self, path: str, /, **body: Any) -> Job:
        return Job(self.transport, self._post(path, **body))

    def _upload(self, path: str, file: StrPath, on_progress: OnProgress | None, /, **form: Any) -> Job:
        name = Path(file).name.encode(errors="replace").decode()
        with Upload(Path(file), on_progress) as content:
            return Job(
                self.transport, self._call("POST", path, files={"file": (name, content)}, data=_given(form))
            )


def _given(fields: Mapping[str, Any]) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _batches(documents: Iterable[Mapping[str, Any]]) -> Iterator[list[Json]]:
    if isinstance(documents, Mapping | str):
        raise TypeError('Give a list of books, such as [{"title": "Fire Beneath the Ice"}].')
    return batches(map(dict, documents), _BATCH_DOCUMENTS, lambda book: len(json.dumps(book)), _BATCH_BYTES)


def _checked_url(url: str) -> str:
    try:
        parsed = httpx.URL(url.strip())
    except (httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise InputError(f"{url!r} is not a suite's address. One looks like {DEFAULT_URL}.")
    return str(parsed).rstrip("/").removesuffix("/v1")
