"""Corpora."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, tuple_, update

from pressmark.runtime.clock import timestamp
from pressmark.runtime.errors import ConflictError, NameTakenError, NotFoundError, StaleCursorError
from pressmark.runtime.jobs.store import Jobs
from pressmark.text.analyser import Analyser
from pressmark_corpus import tables
from pressmark_corpus.tables import corpora, resources

Corpus = Row[Any]

_CLEARED_AT_ONCE = 5000


def create(db: Connection, corpus_id: str, language: str) -> Corpus:
    if db.scalar(select(corpora.c.number).where(corpora.c.id == corpus_id)):
        raise NameTakenError(f"There is a corpus {corpus_id!r} already. Choose another id.", field="id")
    counters = {"revision": 0, "indexed_revision": 0, "documents": 0, "characters": 0}
    # The analyser is stored whole, so that the index and the queries agree in every later release.
    analyser = Analyser(language).to_json()
    times = dict.fromkeys(("created_at", "changed_at"), time.time())
    db.execute(insert(corpora).values(id=corpus_id, analyser=analyser, **times, **counters))
    return find(db, corpus_id)


def set_language(db: Connection, corpus: Corpus, language: str) -> None:
    if corpus.documents or Jobs(resources).unfinished(db, thing(corpus.id)):
        raise ConflictError(
            f"The corpus {corpus.id!r} has books, or an import under way, so its language is fixed. "
            "Create another corpus for the new language.",
            field="language",
        )
    changed = {"analyser": Analyser(language).to_json(), "changed_at": time.time()}
    db.execute(update(corpora).where(corpora.c.number == corpus.number).values(**changed))


def find(db: Connection, corpus_id: str) -> Corpus:
    corpus = db.execute(select(corpora).where(corpora.c.id == corpus_id)).first()
    if corpus is None:
        raise NotFoundError(f"There is no corpus {corpus_id!r}. POST /v1/corpora makes one.")
    return corpus


def get(corpus_id: str) -> Corpus:
    with resources.database.read() as db:
        return find(db, corpus_id)


def after(db: Connection, cursor: str, limit: int) -> Sequence[Corpus]:
    return db.execute(select(corpora).where(corpora.c.id > cursor).order_by(corpora.c.id).limit(limit)).all()


def check_cursor(db: Connection, corpus: Corpus, revision: int) -> None:
    """Refuses a revision that the corpus has not reached, or that a restored backup has undone."""
    if revision > corpus.revision:
        raise StaleCursorError(
            "The cursor is ahead of the corpus, as after a restored backup. Leave it out to start again.",
            field="cursor",
        )
    resources.counters.refuse_if_lost(db, corpora.c.revision, corpus.number, revision)


def thing(corpus_id: str) -> str:
    return f"corpora/{corpus_id}"


def derived(number: int) -> str:
    """The prefix of the blobs that are made from a corpus, and can be made again."""
    return f"derived/{number}"


def retire(db: Connection, corpus_id: str) -> None:
    """The corpus is gone at once. `clear_some` frees its rows, without keeping other writers waiting."""
    corpus = find(db, corpus_id)
    resources.holds.refuse_if_held(db, thing(corpus_id))
    db.execute(update(corpora).where(corpora.c.number == corpus.number).values(id=None))
    resources.discard(db, derived(corpus.number))


def clear_some() -> bool:
    with resources.database.read() as db:
        number = db.scalar(select(corpora.c.number).where(corpora.c.id.is_(None)))
    if number is None:
        return False
    with resources.database.write() as db:
        for table in tables.metadata.tables.values():
            if "corpus" in table.c:
                some = select(*table.primary_key).where(table.c.corpus == number).limit(_CLEARED_AT_ONCE)
                if db.execute(delete(table).where(tuple_(*table.primary_key).in_(some))).rowcount:
                    return True
        db.execute(delete(corpora).where(corpora.c.number == number))
    return True


def corpus_json(corpus: Corpus) -> dict[str, Any]:
    return {
        "id": corpus.id,
        "language": corpus.analyser["language"],
        "documents": corpus.documents,
        "characters": corpus.characters,
        "revision": corpus.revision,
        "created_at": timestamp(corpus.created_at),
        "changed_at": timestamp(corpus.changed_at),
    }
