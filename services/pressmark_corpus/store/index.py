"""The search index: for each word, the revisions of the documents that hold it.

It is written in segments of neighbouring revisions, so that adding books only ever appends. Workers keep it
close behind the corpus, and a search indexes the rest first. A replaced document's revision is simply no
longer current; a segment is written anew once most of it has gone that way.
"""

import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, Row, delete, func, insert, select, update

from pressmark.document import Document
from pressmark.keywords import index, query
from pressmark.keywords.postings import postings_of
from pressmark.runtime.storage.database import insert_many
from pressmark.text.analyser import Analyser
from pressmark_corpus.store import corpora
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.store.documents import at_revisions, changes, live, parse, still_current
from pressmark_corpus.tables import corpora as corpora_table
from pressmark_corpus.tables import documents, postings, resources, segments

_SEGMENT_REVISIONS = 8000
_SEGMENT_CHARACTERS = 16_000_000
_SMALL_SEGMENT = 200
"""A last segment with fewer revisions is written again with the next ones, so that segments stay few."""


class _Segment(NamedTuple):
    start: int
    stop: int
    documents: int
    offsets: dict[str, bytes]
    """For each key, its documents' revisions less `start`, as little-endian uint32."""


def search(corpus_id: str, text: str, field: str = "q") -> frozenset[int]:
    """The revisions of the documents that match, of all those acknowledged before the call."""
    corpus = corpora.get(corpus_id)
    query.parse(text, Analyser.from_json(corpus.analyser), field=field)  # a broken query costs no indexing
    return _search(corpus_id, corpus.number, corpus.revision, corpus.changed_at, text)


@lru_cache(maxsize=16)
def _search(corpus_id: str, number: int, revision: int, changed_at: float, text: str) -> frozenset[int]:
    """Cached, since each page of a result asks again. The time tells revisions apart after a restore."""
    while (corpus := corpora.get(corpus_id)).number == number and corpus.indexed_revision < revision:
        _extend(corpus)
    with resources.database.read() as db:
        corpus = corpora.find(db, corpus_id)
        analyser = Analyser.from_json(corpus.analyser)
        indexed = live(corpus, "revision").where(documents.c.revision <= corpus.indexed_revision)
        found = index.search(
            query.parse(text, analyser),
            lambda key: _postings(db, corpus, key),
            lambda: set(db.scalars(indexed)),
            lambda revisions: at_revisions(db, corpus, revisions),
            analyser,
        )
        return still_current(db, corpus, found)


def tend() -> bool:
    """Writes one segment that is due, if there is any."""
    columns = corpora_table.c
    behind = columns.revision - columns.indexed_revision >= _SMALL_SEGMENT
    with resources.database.read() as db:
        corpus = db.execute(select(corpora_table).where(columns.id.is_not(None), behind)).first()
    if corpus:
        _extend(corpus)
    return corpus is not None or _compact()


def load_kernels() -> None:
    postings_of([], Analyser())


def _postings(db: Connection, corpus: Corpus, key: str) -> set[int]:
    starts = select(segments.c.start).where(segments.c.corpus == corpus.number)
    filed = (postings.c.corpus == corpus.number, postings.c.segment.in_(starts), postings.c.key == key)
    return {
        start + offset
        for start, packed in db.execute(select(postings.c.segment, postings.c.revisions).where(*filed))
        for (offset,) in struct.iter_unpack("<I", packed)
    }


def _extend(corpus: Corpus) -> None:
    with resources.database.read() as db:
        newest = select(segments).where(segments.c.corpus == corpus.number).order_by(segments.c.start.desc())
        last = db.execute(newest.limit(1)).first()
        is_open = last and last.stop == corpus.indexed_revision and last.stop - last.start < _SMALL_SEGMENT
        start = last.start if last and is_open else corpus.indexed_revision
        later = (documents.c.corpus == corpus.number, documents.c.revision > corpus.indexed_revision)
        first = db.scalar(select(func.min(documents.c.revision)).where(*later)) or 0
        if first > start + _SEGMENT_REVISIONS:  # revisions leap after a restored backup
            start = first - 1
        stop = min(corpus.revision, start + _SEGMENT_REVISIONS)
        segment = _analyse(db, corpus, start, stop, corpus.indexed_revision)
    with resources.database.write() as db:
        # Whoever got here first has done the same work.
        columns = corpora_table.c
        as_read = (columns.number == corpus.number, columns.indexed_revision == corpus.indexed_revision)
        if db.execute(update(corpora_table).where(*as_read).values(indexed_revision=segment.stop)).rowcount:
            _write(db, corpus, segment)


def _compact() -> bool:
    columns = corpora_table.c
    with resources.database.read() as db:
        filed = select(func.sum(segments.c.documents)).where(segments.c.corpus == columns.number)
        bloated = filed.scalar_subquery() > 2 * columns.documents
        corpus = db.execute(select(corpora_table).where(columns.id.is_not(None), bloated)).first()
        stale = corpus and _stale_segment(db, corpus)
        if not corpus or not stale:
            return False
        segment = _analyse(db, corpus, stale.start, stale.stop, stale.stop)
    with resources.database.write() as db:
        same = (segments.c.corpus == corpus.number, segments.c.start == stale.start)
        if db.scalar(select(segments.c.stop).where(*same)) == stale.stop:
            _write(db, corpus, segment)
    return True


def _stale_segment(db: Connection, corpus: Corpus) -> Row[Any] | None:
    inside = (documents.c.revision > segments.c.start, documents.c.revision <= segments.c.stop)
    current = live(corpus, "revision").where(*inside).with_only_columns(func.count()).scalar_subquery()
    stale = select(segments).where(segments.c.corpus == corpus.number, segments.c.documents > 2 * current)
    return db.execute(stale.limit(1)).first()


def _analyse(db: Connection, corpus: Corpus, start: int, stop: int, at_least: int) -> _Segment:
    """Long documents may end the segment before `stop`, though only beyond the revision `at_least`."""
    offsets: list[int] = []

    def books() -> Iterator[Document]:
        nonlocal stop
        size = 0
        for row in changes(db, corpus, start):
            if row.revision > stop:
                break
            if row.body:
                offsets.append(row.revision - start)
                size += len(row.body)
                yield parse(row.body)
            if size > _SEGMENT_CHARACTERS and row.revision > at_least:
                stop = row.revision

    found = postings_of(books(), Analyser.from_json(corpus.analyser))
    by_place = np.array(offsets, "<u4")
    return _Segment(start, stop, len(offsets), {key: by_place[at].tobytes() for key, at in found.items()})


def _write(db: Connection, corpus: Corpus, segment: _Segment) -> None:
    start, stop, count, offsets = segment
    db.execute(delete(postings).where(postings.c.corpus == corpus.number, postings.c.segment == start))
    db.execute(delete(segments).where(segments.c.corpus == corpus.number, segments.c.start == start))
    if not count:
        return
    db.execute(insert(segments).values(corpus=corpus.number, start=start, stop=stop, documents=count))
    insert_many(db, postings, [(corpus.number, start, *filed) for filed in sorted(offsets.items())])
