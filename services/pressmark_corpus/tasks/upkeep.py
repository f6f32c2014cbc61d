"""Keeping the search index up with the corpora, and clearing deleted corpora away."""

from pressmark.runtime.broker import DOCUMENTS_CHANGED
from pressmark.runtime.jobs.kinds import Chore, Queue
from pressmark_corpus.store import corpora, index

UPKEEP = Chore(
    Queue("corpus.upkeep"), lambda: corpora.clear_some() or index.tend(), DOCUMENTS_CHANGED, poll_seconds=30
)
