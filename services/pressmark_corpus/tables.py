"""The corpus service's records."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    false,
)

from pressmark.runtime.resources import Resources
from pressmark.runtime.storage.counters import COUNTER

resources = Resources("corpus")
metadata = MetaData()

corpora = Table(
    "corpus_corpora",
    metadata,
    Column("number", Integer, primary_key=True),
    # Null once the corpus is deleted, until its documents have been cleared away.
    Column("id", String, unique=True),
    Column("analyser", JSON, nullable=False),
    Column("revision", BigInteger, nullable=False, info=COUNTER),
    Column("indexed_revision", BigInteger, nullable=False),
    Column("documents", BigInteger, nullable=False),
    Column("characters", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("changed_at", Double, nullable=False),
    sqlite_autoincrement=True,
)

documents = Table(
    "corpus_documents",
    metadata,
    Column("corpus", Integer, primary_key=True),
    Column("id", String, primary_key=True),
    # Each change has a revision of its own, so this also names one state of one document.
    Column("revision", BigInteger, nullable=False),
    # Zero for a deleted document, whose row stays so that the feed of changes can tell of it.
    Column("characters", Integer, nullable=False),
    Column("body", Text),
    # The document as it was sent, where `body` has evidence from other formats of the same work.
    Column("sent", Text),
    # Its latest change came in a small write, so subscriptions let it go ahead of a backlog.
    Column("is_arrival", Boolean, nullable=False, server_default=false()),
    Index("corpus_documents_by_revision", "corpus", "revision", "characters", "id"),
)

aliases = Table(
    "corpus_aliases",
    metadata,
    Column("corpus", Integer, primary_key=True),
    Column("alias", String, primary_key=True),
    Column("document", String, nullable=False),
    # A record with this id has taken the document for its own, so no other may.
    Column("is_claim", Boolean, nullable=False),
    Index("corpus_aliases_by_document", "corpus", "document"),
)

overtaken = Table(
    "corpus_overtaken",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("corpus", Integer, nullable=False),
    Column("document", String, nullable=False),
    # The order number of the last import that was accepted before the call which wrote the document.
    Column("last_import", Integer, nullable=False),
    Column("isbn", String),
    # The document as those imports see it. Null if they see none.
    Column("sent", Text),
    Index("corpus_overtaken_by_document", "corpus", "document"),
)

work_keys = Table(
    "corpus_work_keys",
    metadata,
    Column("corpus", Integer, primary_key=True),
    Column("key", String, primary_key=True),
    Column("document", String, primary_key=True),
    sqlite_with_rowid=False,
)

segments = Table(
    "corpus_segments",
    metadata,
    Column("corpus", Integer, primary_key=True),
    # The segment indexes the revisions above `start`, up to and including `stop`.
    Column("start", BigInteger, primary_key=True),
    Column("stop", BigInteger, nullable=False),
    Column("documents", Integer, nullable=False),
)

postings = Table(
    "corpus_postings",
    metadata,
    Column("corpus", Integer, primary_key=True),
    Column("segment", BigInteger, primary_key=True),
    Column("key", String, primary_key=True),
    # Little-endian uint32s: each a revision, less the segment's start.
    Column("revisions", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

rounds = Table(
    "corpus_keyword_rounds",
    metadata,
    Column("corpus", Integer, primary_key=True),
    # That of the job which made it, so rounds sort by age.
    Column("id", String, primary_key=True),
    Column("summary", JSON, nullable=False),
    Column("picks", JSON),
    Column("findings", JSON, nullable=False),
    # Raised by each change to the picks.
    Column("sequence", Integer, nullable=False, server_default="0"),
)
