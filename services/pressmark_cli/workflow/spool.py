"""The books of one run and their results, in a temporary database, so that memory does not grow with them."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

import orjson

from pressmark.document import FROM_SUBJECTS, Document
from pressmark.formats.works import share_evidence, work_keys

_MAX_FORMATS = 50
"""How many records of one work lend their evidence, as in a corpus."""
_TABLES = """
    CREATE TABLE books (file INTEGER, position INTEGER, id TEXT, body BLOB);
    CREATE INDEX books_by_id ON books (id);
    CREATE TABLE works (key TEXT, book INTEGER, PRIMARY KEY (key, book)) WITHOUT ROWID;
    CREATE TABLE answers (id TEXT, scheme TEXT, body BLOB, PRIMARY KEY (id, scheme)) WITHOUT ROWID;
    CREATE TABLE results (file INTEGER, position INTEGER, body BLOB);
    CREATE INDEX results_by_place ON results (file, position);
    CREATE TABLE rejections (body BLOB);
"""


class Spool:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.book_count = self.rejection_count = 0

    def add_book(self, book: Document, file: int = 0, position: int = 0) -> None:
        self.book_count += 1
        self._insert(book, file, position)

    def add_lender(self, book: Document) -> None:
        """Adds a book that is not classified, and only lends evidence to the other formats of its work."""
        self._insert(book, None, None)

    def work_keys(self) -> Iterator[str]:
        return (key for (key,) in self._db.execute("SELECT DISTINCT key FROM works"))

    def _insert(self, book: Document, file: int | None, position: int | None) -> None:
        # Of the metadata, an answer depends only on which values were inferred from the record's codes.
        inferred = [name for name in ("form", "audience", "age_range") if book.is_inferred(name)]
        kept = replace(book, metadata={FROM_SUBJECTS: inferred} if inferred else {})
        body = orjson.dumps(kept.to_json() | {"keys": sorted(work_keys(book))})
        row = self._db.execute(
            "INSERT INTO books VALUES (?, ?, ?, ?)", (file, position, book.id, body)
        ).lastrowid
        self._db.executemany("INSERT INTO works VALUES (?, ?)", ((key, row) for key in work_keys(book)))

    def books(self) -> Iterator[tuple[int, int, Document]]:
        """Each book's file and position, and the book with what it borrows from its work's other formats."""
        query = "SELECT rowid, file, position, body FROM books WHERE file IS NOT NULL"
        for row, file, position, body in self._db.execute(query):
            book, keys = _parsed(body)
            yield file, position, share_evidence(book, self._formats(keys, row))

    def _formats(self, keys: list[str], without: int) -> Iterator[Document]:
        query = (
            "SELECT body FROM works JOIN books ON books.rowid = book WHERE key = ? AND book != ? "
            "ORDER BY book LIMIT ?"
        )
        for key in keys:
            yield from (_parsed(body)[0] for (body,) in self._db.execute(query, (key, without, _MAX_FORMATS)))

    def book_named(self, name: str) -> Document:
        found = self._db.execute("SELECT body FROM books WHERE id = ?", (name,)).fetchone()
        return _parsed(found[0])[0] if found else Document(name)

    def add_answer(self, scheme: str, answer: Mapping[str, Any]) -> None:
        """Keeps a corpus's answer in one scheme, until the book's answers in the others are there too."""
        self._db.execute("INSERT INTO answers VALUES (?, ?, ?)", (answer["id"], scheme, orjson.dumps(answer)))

    def answer(self, book: str, scheme: str) -> dict[str, Any] | None:
        return next(self._bodies("SELECT body FROM answers WHERE id = ? AND scheme = ?", book, scheme), None)

    def add_result(self, result: Mapping[str, Any], file: int = 0) -> None:
        row = (file, result.get("position"), orjson.dumps(result))
        self._db.execute("INSERT INTO results VALUES (?, ?, ?)", row)

    def results(self) -> Iterator[dict[str, Any]]:
        return self._bodies("SELECT body FROM results ORDER BY rowid")

    def result_at(self, file: int, position: int) -> dict[str, Any] | None:
        query = "SELECT body FROM results WHERE file = ? AND position = ?"
        return next(self._bodies(query, file, position), None)

    def add_rejection(self, rejection: Mapping[str, Any]) -> None:
        self.rejection_count += 1
        self._db.execute("INSERT INTO rejections VALUES (?)", (orjson.dumps(rejection),))

    def rejections(self) -> Iterator[dict[str, Any]]:
        return self._bodies("SELECT body FROM rejections ORDER BY rowid")

    def _bodies(self, query: str, *values: object) -> Iterator[dict[str, Any]]:
        return (orjson.loads(body) for (body,) in self._db.execute(query, values))


def _parsed(body: bytes) -> tuple[Document, list[str]]:
    values = orjson.loads(body)
    keys = values.pop("keys")
    return Document.from_json(values), keys


@contextmanager
def temporary_spool() -> Iterator[Spool]:
    # Without a name, SQLite uses a file that has no name either, so even a killed run leaves nothing.
    with closing(sqlite3.connect("")) as db:
        db.executescript(_TABLES)
        try:
            yield Spool(db)
        except sqlite3.OperationalError as error:
            raise OSError(
                f"The temporary folder cannot hold the books ({error}). Set TMPDIR to another."
            ) from error
