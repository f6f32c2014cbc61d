"""Keeping the order of changes when a call writes a document while earlier imports are still to end.

The call does not wait for them. It takes effect at once, and leaves a copy of the document as it was. The
earlier imports read and change that copy instead, so they report what they would have in their turn, and
the corpus ends as if the call had come after them.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from pressmark.document import Document
from pressmark.formats.isbn import isbn13
from pressmark.runtime.jobs.store import Jobs
from pressmark_corpus.store import corpora
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.store.documents import as_text, in_groups, parse
from pressmark_corpus.tables import overtaken, resources


class Copy(NamedTuple):
    number: int
    document: Document | None


def last_import(db: Connection, corpus: Corpus) -> int | None:
    """The order number of the corpus's last unfinished import. Call it before accepting any change.

    The numbers of imports that have ended are given out again, so it also frees the copies of them.
    """
    unfinished = Jobs(resources).unfinished(db, corpora.thing(corpus.id))
    ours = overtaken.c.corpus == corpus.number
    if not unfinished:
        db.execute(delete(overtaken).where(ours))
        return None
    last: int = unfinished[-1].order_number
    db.execute(update(overtaken).where(ours, overtaken.c.last_import > last).values(last_import=last))
    return last


def keep(db: Connection, corpus: Corpus, before: Mapping[str, Document | None]) -> None:
    """Leaves copies for the unfinished imports, if there are any, of documents that a call is writing."""
    last = last_import(db, corpus)
    if last is not None and (names := before.keys() - copies(db, corpus, last, before).keys()):
        rows = [{"document": name, **_values(before[name])} for name in names]
        db.execute(insert(overtaken).values(corpus=corpus.number, last_import=last), rows)


def copies(db: Connection, corpus: Corpus, turn: int, names: Iterable[str]) -> dict[str, Copy]:
    """For the import with this order number: the copy that the first call after it left of each document."""
    later = select(overtaken).where(overtaken.c.corpus == corpus.number, overtaken.c.last_import >= turn)
    if db.execute(later.limit(1)).first() is None:
        return {}
    return {
        row.document: Copy(row.number, parse(row.sent) if row.sent else None)
        for some in in_groups(names)
        for row in db.execute(later.where(overtaken.c.document.in_(some)).order_by(overtaken.c.number.desc()))
    }


def with_isbns(db: Connection, corpus: Corpus, isbns: Iterable[str]) -> set[str]:
    ours = select(overtaken.c.document).where(overtaken.c.corpus == corpus.number)
    return {name for some in in_groups(isbns) for name in db.scalars(ours.where(overtaken.c.isbn.in_(some)))}


def change(db: Connection, copy: Copy) -> None:
    db.execute(update(overtaken).where(overtaken.c.number == copy.number).values(**_values(copy.document)))


def forget(db: Connection, corpus: Corpus, turn: int) -> None:
    """Frees the copies that no import after this one reads."""
    db.execute(delete(overtaken).where(overtaken.c.corpus == corpus.number, overtaken.c.last_import <= turn))


def _values(document: Document | None) -> dict[str, str | None]:
    return {"isbn": isbn13(document.isbn or "") if document else None, "sent": as_text(document)}
