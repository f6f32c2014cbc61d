"""Classifying files or a corpus. Books and results wait in a spool until they are written."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.formats.assigned import Assigner, book_result
from pressmark_cli.terminal.progress import bar, finished
from pressmark_cli.workflow.reading import Reading
from pressmark_cli.workflow.second_reading import failure_of

if TYPE_CHECKING:
    from pressmark.client import Client

_BATCH_BOOKS = 500
_BATCH_CHARACTERS = 1 << 20


@dataclass
class Run(Reading):
    assigner: Assigner
    states: Counter[str] = field(default_factory=Counter)
    unread: Counter[str] = field(default_factory=Counter)
    """The books that the language model failed to read, by cause."""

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

    def _keep(
        self, book: Document, answers: Mapping[str, Mapping[str, Any]], number: int = 0, /, **place: Any
    ) -> None:
        result = {**book_result(book, answers), **place}
        self.states[result["state"]] += 1
        self.unread.update(failure_of(result))
        self.spool.add_result(result, number)


def _size(spooled: tuple[int, int, Document]) -> int:
    return sum(len(passage.text) for passage in spooled[2].passages())
