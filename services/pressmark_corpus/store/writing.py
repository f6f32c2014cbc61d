"""Adding, replacing and deleting documents. Each real change raises the corpus's revision by one."""

import json
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, update

from pressmark.document import Document
from pressmark.formats.records import Deletion, Record, Rejection, Update
from pressmark.runtime.broker import DOCUMENTS_CHANGED, broker
from pressmark.runtime.storage.database import after_commit
from pressmark_corpus.store import corpora, works
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.store.documents import in_groups, parse, with_ids
from pressmark_corpus.tables import corpora as corpora_table
from pressmark_corpus.tables import documents

Change = Record | Update | Deletion

NO_TEXT = "The document has no text: give it a title, contents, a description or another text field."


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    """`added`, `updated` and `deleted`; `unchanged` counts the updated ones that were the same as before."""
    rejections: list[Rejection] = field(default_factory=list)


def apply(db: Connection, corpus_id: str, changes: Sequence[Change]) -> Outcome:
    """In order, so that of two records with one id the later stands."""
    corpus = corpora.find(db, corpus_id)
    rows = {row.id: row for row in with_ids(db, corpus, {id_of(change) for change in changes})}
    before = {name: parse(row.sent or row.body) for name, row in rows.items()}
    after: dict[str, Document | None] = dict(before)
    outcome = Outcome()
    for change in changes:
        _step(change, after, outcome)

    sent = {name: new for name, new in after.items() if _text(new) != _text(before.get(name))}
    shown = works.share(db, corpus, before, sent)
    rows |= {row.id: row for row in with_ids(db, corpus, shown.keys() - rows.keys())}
    _store(db, corpus, rows, shown)
    return outcome


def id_of(change: Change) -> str:
    name = change.document.id if isinstance(change, Record) else change.id
    assert name is not None
    return name


def characters(document: Document) -> int:
    return sum(len(passage.text.strip()) for passage in document.passages())


def _step(change: Change, state: dict[str, Document | None], outcome: Outcome) -> None:
    name = id_of(change)
    old = state.get(name)
    if isinstance(change, Deletion):
        outcome.counts["deleted"] += old is not None
        state[name] = None
        return
    if isinstance(change, Record):
        new = change.document
    elif old is None and (whole := change.as_record()):
        new = whole.document
    elif old is None:
        reason = f"It updates the record {name!r}, which the corpus does not have. Send the whole record."
        outcome.rejections.append(Rejection(change.position, reason))
        return
    else:
        new = change.apply(old)
    if not characters(new):
        outcome.rejections.append(Rejection(change.position, NO_TEXT))
        return
    outcome.counts["updated" if old else "added"] += 1
    outcome.counts["unchanged"] += old is not None and _text(old) == _text(new)
    state[name] = new


def _text(document: Document | None) -> str | None:
    if document is None:
        return None
    return json.dumps(document.to_json(), ensure_ascii=False, separators=(",", ":"))


def _store(
    db: Connection, corpus: Corpus, rows: Mapping[str, Row[Any]], shown: Mapping[str, works.Shown | None]
) -> None:
    revision, count, size = corpus.revision, corpus.documents, corpus.characters
    new_rows = []
    for name, each in shown.items():
        body = _text(each and each.document)
        sent = _text(each.sent) if each and each.sent is not each.document else None
        old = rows.get(name)
        if old and (old.body, old.sent) == (body, sent):
            continue
        length = characters(each.document) if each else 0
        revision += 1
        count += bool(each) - bool(old)
        size += length - (old.characters if old else 0)
        row = {"corpus": corpus.number, "id": name, "revision": revision, "characters": length}
        new_rows.append({**row, "body": body, "sent": sent})
    if not new_rows:
        return
    for names in in_groups(row["id"] for row in new_rows):
        db.execute(delete(documents).where(documents.c.corpus == corpus.number, documents.c.id.in_(names)))
    db.execute(insert(documents), new_rows)
    counters = {"revision": revision, "documents": count, "characters": size, "changed_at": time.time()}
    db.execute(update(corpora_table).where(corpora_table.c.number == corpus.number).values(**counters))
    after_commit(db, lambda: broker().announce(DOCUMENTS_CHANGED))
