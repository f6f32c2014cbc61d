"""The books of one run and their results, in a temporary database, so that memory does not grow with them."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

import orjson

from pressmark.document import Document
from pressmark.formats.works import share_evidence, work_keys

_MAX_FORMATS = 50
"""How many records of one work lend their evidence, as in a corpus."""
_TABLES = """
    CREATE TABLE books (file INTEGER, position INTEGER, id TEXT, body BLOB);
    CREATE INDEX books_by_id ON books (id);
    CREATE TABLE works (key TEXT, book INTEGER, PRIMARY KEY (key, book)) WITHOUT ROWID;
    CREATE TABLE results (position INTEGER, body BLOB);
    CREATE INDEX results_by_position ON results (position);
    CREATE TABLE rejections (body BLOB);
"""


class Shelf:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.book_count = self.rejection_count = 0

    def add_book(self, book: Document, file: int = 0, position: int = 0) -> None:
        self.book_count += 1
        body = orjson.dumps(
            replace(book, subjects={}, metadata={}).to_json() | {"keys": sorted(work_keys(book))}
        )
        row = self._db.execute(
            "INSERT INTO books VALUES (?, ?, ?, ?)", (file, position, book.id, body)
        ).lastrowid
        self._db.executemany("INSERT INTO works VALUES (?, ?)", ((key, row) for key in work_keys(book)))

    def books(self) -> Iterator[tuple[int, int, Document]]:
        """Each with its file, its position, and what it borrows from the other formats of its work."""
        for row, file, position, body in self._db.execute("SELECT rowid, file, position, body FROM books"):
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

    def add_result(self, result: Mapping[str, Any]) -> None:
        self._db.execute("INSERT INTO results VALUES (?, ?)", (result.get("position"), orjson.dumps(result)))

    def results(self) -> Iterator[dict[str, Any]]:
        return self._bodies("SELECT body FROM results ORDER BY rowid")

    def result_at(self, position: int) -> dict[str, Any] | None:
        return next(self._bodies("SELECT body FROM results WHERE position = ?", position), None)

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
def temporary_shelf() -> Iterator[Shelf]:
    # Without a name, SQLite uses a file that has no name either, so even a killed run leaves nothing.
    with closing(sqlite3.connect("")) as db:
        db.executescript(_TABLES)
        try:
            yield Shelf(db)
        except sqlite3.OperationalError as error:
            raise OSError(
                f"The temporary folder cannot hold the books ({error}). Set TMPDIR to another."
            ) from error
