"""Corpora, their documents, their search index and their keyword rounds."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Double, Index, Integer, LargeBinary, String, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "corpus_corpora",
        Column("number", Integer, primary_key=True),
        Column("id", String, unique=True),
        Column("analyser", JSON, nullable=False),
        Column("revision", BigInteger, nullable=False),
        Column("indexed_revision", BigInteger, nullable=False),
        Column("documents", BigInteger, nullable=False),
        Column("characters", BigInteger, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("changed_at", Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "corpus_documents",
        Column("corpus", Integer, primary_key=True),
        Column("id", String, primary_key=True),
        Column("revision", BigInteger, nullable=False),
        Column("characters", Integer, nullable=False),
        Column("body", Text),
        Column("sent", Text),
        Index("corpus_documents_by_revision", "corpus", "revision", "characters", "id"),
    )
    op.create_table(
        "corpus_work_keys",
        Column("corpus", Integer, primary_key=True),
        Column("key", String, primary_key=True),
        Column("document", String, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "corpus_segments",
        Column("corpus", Integer, primary_key=True),
        Column("start", BigInteger, primary_key=True),
        Column("stop", BigInteger, nullable=False),
        Column("documents", Integer, nullable=False),
    )
    op.create_table(
        "corpus_postings",
        Column("corpus", Integer, primary_key=True),
        Column("segment", BigInteger, primary_key=True),
        Column("key", String, primary_key=True),
        Column("revisions", LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "corpus_keyword_rounds",
        Column("corpus", Integer, primary_key=True),
        Column("id", String, primary_key=True),
        Column("summary", JSON, nullable=False),
        Column("picks", JSON),
        Column("findings", JSON, nullable=False),
    )
