"""Classifying files or a corpus, here or in a suite, onto a shelf."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.books import read_books
from pressmark.formats.records import Deletion, Record, Rejection, Update
from pressmark.formats.subject_tables import other_scheme
from pressmark.subjects.answers.options import Options
from pressmark.subjects.answers.results import Answer, Classification, Flag
from pressmark_cli.terminal.progress import bar, finished
from pressmark_cli.workflow.shelf import Shelf

if TYPE_CHECKING:
    from pressmark.client import Client

_BATCH_BOOKS = 500
_BATCH_CHARACTERS = 1 << 20


@dataclass(frozen=True)
class Judge:
    """A classifier, wherever it is, and what it is asked."""

    name: str
    own_scheme: str
    scheme_version: str | None
    options: Mapping[str, Any]
    """Its `scheme` is None where the answers are the vocabulary's own subjects."""
    classify: Callable[[list[Document]], Sequence[Mapping[str, Any]]]

    @property
    def scheme(self) -> str:
        return self.options["scheme"] or self.own_scheme


def judge_here(options: Mapping[str, Any]) -> Judge:
    from pressmark_cli.workflow.general import general_classifier

    classifier, name = general_classifier(), "general"
    options = {**options, "scheme": other_scheme(name, options["scheme"], classifier.schemes)}
    asked = Options(**options)
    classifier.check(asked)
    return Judge(
        name,
        name,
        None,
        options,
        lambda books: [each.to_json() for each in classifier.classify(books, asked)],
    )


def judge_in_suite(client: "Client", classifier: str, options: Mapping[str, Any]) -> Judge:
    version = client.get("classifiers", classifier)
    name, own = version["reference"], version["scheme"] or version["vocabulary"].partition("@")[0]
    asked: Any = {**options, "scheme": other_scheme(own, options["scheme"], version["mappings"])}
    return Judge(
        name,
        own,
        version["scheme_version"],
        asked,
        lambda books: client.classify(map(Document.to_json, books), name, **asked),
    )


@dataclass
class Run:
    judge: Judge
    shelf: Shelf
    accept_confidence: float
    states: Counter[str] = field(default_factory=Counter)

    def classify_files(self, files: Sequence[Path], columns: Mapping[str, str]) -> None:
        """All are read before any is classified: a work's formats share evidence wherever they stand."""
        names = [str(file).encode(errors="replace").decode() for file in files]
        places = [{"file": name} if len(files) > 1 else {} for name in names]
        for number, file in enumerate(files):
            try:
                self._read(file, number, places[number], columns)
            except InputError as error:
                if len(files) == 1:
                    raise
                self.shelf.add_rejection({**places[number], "position": 1, "reason": str(error)})
        if not self.shelf.book_count:
            reason = next(
                (f" Position {each['position']}: {each['reason']}" for each in self.shelf.rejections()), ""
            )
            raise InputError(f"There is no record that can be used.{reason}")
        with bar("Classifying") as show:
            for batch in batches(self.shelf.books(), _BATCH_BOOKS, _size, _BATCH_CHARACTERS):
                results = self.judge.classify([book for _, _, book in batch])
                for (number, position, book), result in zip(batch, results, strict=True):
                    self._keep(book, {**places[number], "position": position, **result})
                show(self.states.total(), self.shelf.book_count, "")

    def classify_corpus(self, client: "Client", corpus: str, query: str | None) -> None:
        job = client.classify_corpus(corpus, self.judge.name, q=query, **self.judge.options)
        total = finished(job, "Classifying")["documents"]
        with bar("Fetching") as show:
            for book in client.documents(corpus, query):
                self.shelf.add_book(Document(book["id"], book.get("title"), isbn=book.get("isbn")))
                show(self.shelf.book_count, total, "titles")
            for result in job.results():
                self._keep(self.shelf.book_named(result["id"]), result)
                show(self.states.total(), total, "results")

    def _read(self, file: Path, number: int, place: Mapping[str, str], columns: Mapping[str, str]) -> None:
        with bar(f"Reading {file.name}") as show:
            for item in read_books(
                file, columns=columns, on_progress=lambda done, size: show(done, size, "")
            ):
                if isinstance(item, Update):
                    item = item.as_record() or item
                if isinstance(item, Record):
                    self.shelf.add_book(item.document, number, item.position)
                elif not isinstance(item, Deletion):
                    partial = (
                        "The record updates some blocks and has no title, so only a corpus can apply it."
                    )
                    reason = item.reason if isinstance(item, Rejection) else partial
                    self.shelf.add_rejection({**place, "position": item.position, "reason": reason})

    def _keep(self, book: Document, result: Mapping[str, Any]) -> None:
        accepted = {each.id for each in _classification(result).accepted(self.accept_confidence)}
        state = "accepted" if accepted else "needs_review"
        self.states[state] += 1
        subjects = [{**each, "accepted": each["id"] in accepted} for each in result["subjects"]]
        kept = {
            "id": book.id,
            "title": book.title,
            "isbn": book.isbn,
            "state": state,
            **result,
            "subjects": subjects,
        }
        kept.pop("classifier", None)
        self.shelf.add_result(kept)


def _size(shelved: tuple[int, int, Document]) -> int:
    return sum(len(passage.text) for passage in shelved[2].passages())


def _classification(result: Mapping[str, Any]) -> Classification:
    """As much of it as acceptance looks at."""
    answers = (
        Answer(each["id"], each["label"], (), each["score"], each["confidence"])
        for each in result["subjects"]
    )
    flags = (Flag(each["code"], each["message"]) for each in result["warnings"])
    return Classification(result["id"], result["status"], tuple(flags), result["coverage"], tuple(answers))
