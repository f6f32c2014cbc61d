"""Classifying files or a corpus. Books and results wait in a spool until they are written."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.assigned import Assigner, book_result
from pressmark.formats.books import read_books
from pressmark.formats.records import Deletion, Record, Rejection, Update
from pressmark_cli.terminal.progress import bar, finished
from pressmark_cli.terminal.text import shown_path
from pressmark_cli.workflow.spool import Spool

if TYPE_CHECKING:
    from pressmark.client import Client

_BATCH_BOOKS = 500
_BATCH_CHARACTERS = 1 << 20
_PARTIAL = "The record updates some blocks and has no title, so only a corpus can apply it."


@dataclass
class Run:
    assigner: Assigner
    spool: Spool
    states: Counter[str] = field(default_factory=Counter)
    deletions: int = 0
    """How many records only withdraw a book."""
    unread: Counter[str] = field(default_factory=Counter)
    """The books that the language model failed to read, by cause."""
    _sources: list[dict[str, str]] = field(default_factory=list)
    """For each file, what its results and rejections say of it."""

    def read(self, files: Sequence[Path], columns: Mapping[str, str]) -> None:
        """Spools all the files' books, so that the formats of a work share evidence wherever they stand.

        Of several files, one that cannot be read is a rejection.
        """
        self._sources = [{"file": shown_path(file)} if len(files) > 1 else {} for file in files]
        for number, file in enumerate(files):
            try:
                self._read(file, number, columns)
            except (InputError, PermissionError) as error:
                if len(files) == 1:
                    raise
                self.spool.add_rejection({**self._sources[number], "position": 1, "reason": str(error)})

    def require_books(self) -> None:
        if not self.spool.book_count:
            reasons = (f" Position {each['position']}: {each['reason']}" for each in self.spool.rejections())
            raise InputError(f"There is no record that can be used.{next(reasons, '')}")

    def classify_books(self) -> None:
        with bar("Classifying") as show:
            for batch in batches(self.spool.books(), _BATCH_BOOKS, _size, _BATCH_CHARACTERS):
                found = self.assigner.classify([book for _, _, book in batch])
                for (file, position, book), answers in zip(batch, found, strict=True):
                    self._keep(book, answers, file, **self._sources[file], position=position)
                show(self.states.total(), self.spool.book_count, "")

    def classify_corpus(self, client: "Client", corpus: str, query: str | None) -> None:
        first, *others = self.assigner.schemes
        jobs = {
            scheme: client.classify_corpus(corpus, self.assigner.name, q=query, **asked)
            for scheme, asked in self.assigner.options.items()
        }
        total = max(finished(job, "Classifying")["documents"] for job in jobs.values())
        with bar("Fetching") as show:
            for book in client.documents(corpus, query):
                self.spool.add_book(Document(book["id"], book.get("title"), isbn=book.get("isbn")))
                show(self.spool.book_count, total, "titles")
            for scheme in others:
                for answer in jobs[scheme].results():
                    self.spool.add_answer(scheme, answer)
            for answer in jobs[first].results():
                # A book that was deleted between two of the jobs has no subjects in the later one's scheme.
                absent = {**answer, "subjects": []}
                more = {scheme: self.spool.answer(answer["id"], scheme) or absent for scheme in others}
                self._keep(self.spool.book_named(answer["id"]), {first: answer, **more})
                show(self.states.total(), total, "results")

    def results(self, state: str | None = None) -> Iterator[dict[str, Any]]:
        return (result for result in self.spool.results() if state in (None, result["state"]))

    def _read(self, file: Path, number: int, columns: Mapping[str, str]) -> None:
        with bar(f"Reading {file.name}") as show:
            for item in read_books(
                file, columns=columns, on_progress=lambda done, size: show(done, size, "")
            ):
                if isinstance(item, Update):
                    item = item.as_record() or item
                if isinstance(item, Record):
                    self.spool.add_book(item.document, number, item.position)
                elif isinstance(item, Deletion):
                    self.deletions += 1
                else:
                    reason = item.reason if isinstance(item, Rejection) else _PARTIAL
                    self.spool.add_rejection(
                        {**self._sources[number], "position": item.position, "reason": reason}
                    )

    def _keep(
        self, book: Document, answers: Mapping[str, Mapping[str, Any]], number: int = 0, /, **place: Any
    ) -> None:
        result = {**book_result(book, answers), **place}
        self.states[result["state"]] += 1
        if result.get("llm", {}).get("status") == "failed":
            self.unread[result["llm"]["reason"]] += 1
        self.spool.add_result(result, number)


def _size(spooled: tuple[int, int, Document]) -> int:
    return sum(len(passage.text) for passage in spooled[2].passages())
