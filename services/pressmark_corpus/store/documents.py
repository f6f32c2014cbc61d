"""Reading a corpus's documents. Bodies stay JSON text wherever they are only passed on."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Connection, Row, Select, select

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.runtime.errors import NotFoundError
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.tables import documents

KEYS_AT_ONCE = 500
"""How many values go into one IN (...)."""


def parse(body: str) -> Document:
    return Document.from_json(json.loads(body))


def as_text(document: Document | None) -> str | None:
    if document is None:
        return None
    return json.dumps(document.to_json(), ensure_ascii=False, separators=(",", ":"))


def as_sent(row: Row[Any]) -> Document:
    """A row's document without what it borrows from other formats of its work."""
    return parse(row.sent or row.body)


def live(corpus: Corpus, *columns: str) -> Select[Any]:
    chosen = select(*(documents.c[name] for name in columns))
    return chosen.where(documents.c.corpus == corpus.number, documents.c.characters > 0)


def body_of(db: Connection, corpus: Corpus, document_id: str) -> str:
    body: str | None = db.scalar(live(corpus, "body").where(documents.c.id == document_id))
    if body is None:
        raise no_such(corpus, document_id)
    return body


def no_such(corpus: Corpus, document_id: str) -> NotFoundError:
    return NotFoundError(f"The corpus {corpus.id!r} has no document {document_id!r}.")


def in_id_order(
    db: Connection, corpus: Corpus, after: str = "", only: frozenset[int] | None = None
) -> Iterator[Row[Any]]:
    """Rows of id and body, read as they are asked for. `only` holds the revisions of those wanted."""
    later = documents.c.id > after
    if only is None:
        with db.execute(live(corpus, "id", "body").where(later).order_by(documents.c.id)) as rows:
            yield from rows
        return
    ids = sorted(row.id for row in _rows(db, corpus, "revision", only, ("id",)) if row.id > after)
    for some in in_groups(ids):
        wanted = documents.c.id.in_(some)
        with db.execute(live(corpus, "id", "body").where(wanted).order_by(documents.c.id)) as rows:
            yield from rows


def at_revisions(db: Connection, corpus: Corpus, revisions: Iterable[int]) -> Iterator[tuple[int, Document]]:
    """Those that have not been replaced since."""
    for row in _rows(db, corpus, "revision", revisions, ("revision", "body")):
        yield row.revision, parse(row.body)


def still_current(db: Connection, corpus: Corpus, revisions: Iterable[int]) -> frozenset[int]:
    return frozenset(row.revision for row in _rows(db, corpus, "revision", revisions, ("revision",)))


def ids_at(db: Connection, corpus: Corpus, revisions: Iterable[int]) -> set[str]:
    return {row.id for row in _rows(db, corpus, "revision", revisions, ("id",))}


def since(corpus: Corpus, revision: int) -> Select[Any]:
    """The ids of those added or changed after a revision."""
    return live(corpus, "id").where(documents.c.revision > revision)


def titles(db: Connection, corpus: Corpus, ids: Iterable[str]) -> dict[str, str | None]:
    """None for a book that has no title, or is no longer there."""
    wanted = dict.fromkeys(ids)
    rows = _rows(db, corpus, "id", wanted, ("id", "body"))
    return {**wanted, **{row.id: json.loads(row.body).get("title") for row in rows}}


def with_ids(db: Connection, corpus: Corpus, ids: Iterable[str]) -> Iterator[Row[Any]]:
    return _rows(db, corpus, "id", ids, ("id", "revision", "characters", "body", "sent"))


def changes(db: Connection, corpus: Corpus, revision: int, only_arrivals: bool = False) -> Iterator[Row[Any]]:
    """The last change to each document after a revision, oldest first. A deleted one has no body."""
    changed: Select[Any] = select(documents.c.id, documents.c.revision, documents.c.body)
    changed = changed.where(documents.c.corpus == corpus.number, documents.c.revision > revision)
    if only_arrivals:
        changed = changed.where(documents.c.is_arrival)
    with db.execute(changed.order_by(documents.c.revision)) as rows:
        yield from rows


def in_groups(keys: Iterable[Any]) -> Iterator[list[Any]]:
    return batches(keys, KEYS_AT_ONCE, lambda _: 0, 0)


def _rows(
    db: Connection, corpus: Corpus, key: str, values: Iterable[Any], columns: tuple[str, ...]
) -> Iterator[Row[Any]]:
    for some in in_groups(sorted(values)):
        with db.execute(live(corpus, *columns).where(documents.c[key].in_(some))) as rows:
            yield from rows
