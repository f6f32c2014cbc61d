"""A corpus's term counts. They are most of a keyword search's work, so they are kept until it changes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib import import_module

from sqlalchemy import select

from pressmark import artefact
from pressmark.document import Document
from pressmark.runtime.errors import NotFoundError
from pressmark.runtime.jobs.attempt import StoppingError, stopping
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags
from pressmark_corpus.store import corpora, documents
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.tables import corpora as corpora_table
from pressmark_corpus.tables import resources

_AHEAD_CHARACTERS = (5_000_000, 100_000_000)
"""A smaller corpus is counted in a moment, and a larger one costs too much to count unasked."""
_FIRST_QUIET_SECONDS = 5
_LATER_QUIET_SECONDS = 600
"""Long, so that a trickle of arrivals does not keep a worker counting."""


def bags_of(corpus_id: str, progress: Callable[[int, int], None]) -> tuple[Corpus, Bags]:
    """The corpus as it is now, and its counts. `progress` gets the books read and their number."""
    with _counting(corpus_id):
        return _read_or_count(corpus_id, progress)


@lru_cache(maxsize=16)
def _counting(_corpus_id: str) -> threading.Lock:
    """A search that finds its corpus being counted waits for those counts, rather than count beside them."""
    return threading.Lock()


def _read_or_count(corpus_id: str, progress: Callable[[int, int], None]) -> tuple[Corpus, Bags]:
    from pressmark.keywords.counts import keyword_bags  # brings in scipy

    blobs = resources.blobs
    with resources.database.read() as db:
        corpus = corpora.find(db, corpus_id)
        folder = corpora.derived(corpus.number)
        key = f"{folder}/{corpus.changed_at}/bags"
        if blobs.exists(key):
            # A count of a later revision may be clearing it away.
            with suppress(FileNotFoundError, artefact.ArtefactError):
                return corpus, Bags.from_artefact(artefact.read("bags", blobs.path(key)))

        def books() -> Iterator[Document]:
            for done, row in enumerate(documents.in_id_order(db, corpus)):
                progress(done, corpus.documents)
                yield documents.parse(row.body)

        bags = keyword_bags(books(), Analyser.from_json(corpus.analyser))
    with suppress(FileNotFoundError), blobs.writing(key) as path:
        artefact.write(bags.to_artefact(), "bags", path)
    older = [f"{folder}/{name}" for name in blobs.list(folder) if float(name) < corpus.changed_at]
    with resources.database.write() as db:
        is_there = db.scalar(select(corpora_table.c.id).where(corpora_table.c.number == corpus.number))
        resources.discard(db, *(older if is_there else [folder]))
    return corpus, bags


def count_ahead() -> None:
    """Counts the large corpora that have gone quiet, so that their first search need not."""
    columns = corpora_table.c
    large = select(corpora_table).where(
        columns.id.is_not(None), columns.characters.between(*_AHEAD_CHARACTERS)
    )
    with resources.database.read() as db:
        found = db.execute(large).all()
    if found:
        import_module("pressmark.keywords.discovery")  # which takes a second
    for corpus in found:
        kept = resources.blobs.list(corpora.derived(corpus.number))
        quiet = _LATER_QUIET_SECONDS if kept else _FIRST_QUIET_SECONDS
        if str(corpus.changed_at) not in kept and time.time() > corpus.changed_at + quiet:
            with suppress(NotFoundError, StoppingError):
                bags_of(corpus.id, _unless_stopping)


def _unless_stopping(_done: int, _total: int) -> None:
    if stopping.is_set():
        raise StoppingError
