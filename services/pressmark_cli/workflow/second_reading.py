"""`--llm`: having answers read again by the language model, in this process or in a suite."""

import hashlib
import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pressmark.client import Client
from pressmark.client.job import Job, JobError
from pressmark.client.transport import route
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.assigned import Asked, Assigner, Json
from pressmark.subjects.answers.options import Options
from pressmark_cli.terminal.text import counted, note
from pressmark_cli.workflow.general import general_classifier

if TYPE_CHECKING:
    from pressmark.subjects.classifier import Classifier

Results = Iterable[tuple[Document, Json]]


def model_here(mode: str) -> "Callable[[Classifier, Options, Results], Iterator[Json]]":
    """Has results read again by the model that this process's settings name, with a ledger of its own."""
    from pressmark.llm.reader import SecondReader
    from pressmark.runtime.settings import settings
    from pressmark.runtime.storage.database import Database
    from pressmark_classification.llm.batch import Batch
    from pressmark_classification.llm.ledger import model_name, open_ledger
    from pressmark_classification.tables import llm_calls, llm_usage

    model = model_name()
    database = Database.in_file(_ledger_file(str(settings().llm_url)))
    with database.write() as db:
        for table in (llm_calls, llm_usage):
            table.create(db, checkfirst=True)
    batch = Batch(open_ledger(database), mode)
    return lambda classifier, options, results: batch.reread(
        SecondReader(classifier, options, model), results
    )


def reading_here(assigner: Assigner, mode: str) -> Assigner:
    """`assigner` is the built-in classifier's."""
    reread, classifier = model_here(mode), general_classifier()

    def answer(books: list[Document], asked: Asked) -> Sequence[Mapping[str, Any]]:
        return list(
            reread(classifier, Options(**asked), zip(books, assigner.answer(books, asked), strict=True))
        )

    return replace(assigner, answer=answer)


def reading_in_suite(client: Client, assigner: Assigner, mode: str) -> Assigner:
    """By the suite's model. Only a job waits for that, so the books pass through a corpus of their own."""

    def answer(books: list[Document], asked: Asked) -> Sequence[Mapping[str, Any]]:
        corpus, job = client.create_corpus(f"second-reading-{secrets.token_hex(6)}")["id"], None
        try:
            numbered = (replace(book, id=f"{number:06d}").to_json() for number, book in enumerate(books))
            for rejection in client.add_documents(corpus, numbered)["rejected"]:
                raise InputError(rejection["reason"])
            job = client.classify_corpus(corpus, assigner.name, **asked)
            return [{**result, "id": book.id} for book, result in zip(books, job.results(), strict=True)]
        finally:
            if job:
                _forget(client, job)
            client.delete("corpora", corpus)

    options = {scheme: {**asked, "llm": mode} for scheme, asked in assigner.options.items()}
    return replace(assigner, options=options, answer=answer)


def failure_of(result: Json) -> list[str]:
    """Why the model did not read this book, if it was to."""
    return [result["llm"]["reason"]] if result.get("llm", {}).get("status") == "failed" else []


def note_unread(books_by_cause: Mapping[str, int]) -> None:
    for cause, books in books_by_cause.items():
        note(f"{counted(books, 'book')} got no second reading. {cause}")


def _forget(client: Client, job: Job) -> None:
    job.cancel()
    with suppress(JobError):
        job.wait()
    client.transport.call("DELETE", route("jobs", job.id))


def _ledger_file(url: str) -> Path:
    """One for each server. It is not in the cache, which holds nothing that comes from books."""
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state", "pressmark")
    state.mkdir(0o700, parents=True, exist_ok=True)
    return state / f"llm-{hashlib.sha256(url.encode()).hexdigest()[:16]}.sqlite"
