"""Adding, replacing and deleting documents. Each real change gets the corpus's next revision."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, update

from pressmark.document import Document
from pressmark.formats.identity import same_book
from pressmark.formats.records import Record, Rejection
from pressmark.runtime.broker import DOCUMENTS_CHANGED, broker
from pressmark.runtime.storage.database import after_commit
from pressmark_corpus.store import overtaken, works
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.store.documents import as_sent, as_text, in_groups, no_such, with_ids
from pressmark_corpus.tables import corpora as corpora_table
from pressmark_corpus.tables import documents, resources

_BACKLOG = 100
"""A write of this many documents or more is a backlog, and not arrivals."""

NO_TEXT = "The document has no text: give it a title, contents, a description or another text field."


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    """`updated` counts the `changed` and the `unchanged`, and `changed` includes the `replaced`."""
    rejections: list[Rejection] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    """Positions and messages."""

    def count(self, position: int, old: Document | None, new: Document) -> bool:
        """Counts a document that is to be stored, or rejects it. Says whether it may be stored."""
        if not characters(new):
            self.rejections.append(Rejection(position, NO_TEXT))
            return False
        if old is None:
            self.counts["added"] += 1
        else:
            self.counts["updated"] += 1
            self.counts["unchanged" if as_text(old) == as_text(new) else "changed"] += 1
            self.counts["replaced"] += not same_book(old, new)
        return True


def put(db: Connection, corpus: Corpus, records: Sequence[Record]) -> Outcome:
    """Stores whole documents under their ids, whatever had them. Of two with one id the later stands."""
    rows = {row.id: row for row in with_ids(db, corpus, {str(each.document.id) for each in records})}
    before = {name: as_sent(row) for name, row in rows.items()}
    outcome = Outcome()
    written: dict[str, Document] = {}
    for record in records:
        name = str(record.document.id)
        if outcome.count(record.position, written.get(name) or before.get(name), record.document):
            written[name] = record.document
    overtaken.keep(db, corpus, {name: before.get(name) for name in written})
    store(db, corpus, rows, before, written)
    return outcome


def remove(db: Connection, corpus: Corpus, name: str) -> None:
    """While imports are unfinished, a document that is not there yet is no error: they will not add it."""
    rows = {row.id: row for row in with_ids(db, corpus, [name])}
    if not rows and overtaken.last_import(db, corpus) is None:
        raise no_such(corpus, name)
    before = {row.id: as_sent(row) for row in rows.values()}
    overtaken.keep(db, corpus, {name: before.get(name)})
    store(db, corpus, rows, before, {name: None})


def store(
    db: Connection,
    corpus: Corpus,
    rows: Mapping[str, Row[Any]],
    before: Mapping[str, Document],
    written: Mapping[str, Document | None],
    *,
    is_part: bool = False,
) -> None:
    """Saves new states, None for a deletion. `rows` holds the present ones, and `before` those as sent.

    A few documents are arrivals, unless they are a later part of a file.
    """
    sent = {name: new for name, new in written.items() if _differ(before.get(name), new)}
    shown = works.share(db, corpus, before, sent)
    siblings = {row.id: row for row in with_ids(db, corpus, shown.keys() - sent.keys() - rows.keys())}
    _save(db, corpus, {**rows, **siblings}, shown, is_arrival=len(sent) < _BACKLOG and not is_part)


def characters(document: Document) -> int:
    return sum(len(passage.text.strip()) for passage in document.passages())


def _differ(old: Document | None, new: Document | None) -> bool:
    return as_text(old) != as_text(new) if old and new else old is not new


def _save(
    db: Connection,
    corpus: Corpus,
    rows: Mapping[str, Row[Any]],
    shown: Mapping[str, works.Shown | None],
    is_arrival: bool,
) -> None:
    revision, count, size = corpus.revision, corpus.documents, corpus.characters
    last = resources.counters.last_used(db, corpora_table.c.revision, corpus.number, revision)
    new_rows = []
    for name, each in shown.items():
        body = as_text(each and each.document)
        sent = as_text(each.sent) if each and each.sent is not each.document else None
        old = rows.get(name)
        if old and (old.body, old.sent) == (body, sent):
            continue
        length = characters(each.document) if each else 0
        revision = max(revision, last) + 1
        count += bool(each) - bool(old)
        size += length - (old.characters if old else 0)
        row = {"corpus": corpus.number, "id": name, "revision": revision, "characters": length}
        new_rows.append({**row, "body": body, "sent": sent, "is_arrival": is_arrival})
    if not new_rows:
        return
    for names in in_groups(row["id"] for row in new_rows):
        db.execute(delete(documents).where(documents.c.corpus == corpus.number, documents.c.id.in_(names)))
    db.execute(insert(documents), new_rows)
    counters = {"revision": revision, "documents": count, "characters": size, "changed_at": time.time()}
    db.execute(update(corpora_table).where(corpora_table.c.number == corpus.number).values(**counters))
    after_commit(db, lambda: broker().announce(DOCUMENTS_CHANGED))
