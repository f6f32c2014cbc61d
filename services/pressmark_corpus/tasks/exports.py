"""A corpus, or a query's books, as a file that can be imported again."""

from collections.abc import Callable, Iterator
from pathlib import Path

from pressmark.document import Document
from pressmark.formats.books.columns import FIELDS, SUBJECTS
from pressmark.formats.results import Cell, TableFormat, write_table
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark_corpus.schemas.corpora import CorpusExportSchema
from pressmark_corpus.store import corpora, documents, index
from pressmark_corpus.tables import resources


def _export(attempt: Attempt) -> Done:
    corpus_id, query, format = (attempt.params[name] for name in ("target", "q", "format"))
    name = f"{corpus_id}.{format}"
    matching = index.search(corpus_id, query) if query else None
    with resources.database.read() as db, attempt.keeping(name) as path:
        corpus = corpora.find(db, corpus_id)
        only = None if matching is None else documents.still_current(db, corpus, matching)
        count = corpus.documents if only is None else len(only)

        def bodies() -> Iterator[str]:
            return attempt.counting((row.body for row in documents.in_id_order(db, corpus, only=only)), count)

        if format == "jsonl":
            with path.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{body}\n" for body in bodies())
        else:
            _write_table(lambda: map(documents.parse, bodies()), path, format)
    return Done({"corpus": corpus_id, "revision": corpus.revision, "documents": count, **attempt.offer(name)})


def _write_table(books: Callable[[], Iterator[Document]], path: Path, format: TableFormat) -> None:
    schemes = sorted({scheme for book in books() for scheme in book.subjects})

    def row(book: Document) -> list[Cell]:
        joined = {"toc": "\n".join(book.toc), "keywords": "; ".join(book.keywords)}
        labels = ["; ".join(book.subjects.get(scheme, ())) for scheme in schemes]
        return [*(joined.get(field, getattr(book, field)) for field in FIELDS), *labels]

    write_table([*FIELDS, *(SUBJECTS + scheme for scheme in schemes)], map(row, books()), path, format)


EXPORT = JobKind("export", Queue("corpus.exports"), _export, result=CorpusExportSchema)
