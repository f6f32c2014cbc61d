"""Aliases of books, writes that overtook an import, and the sequence of picks."""

import json
import re

from alembic import op
from sqlalchemy import Boolean, Column, Index, Integer, String, Table, Text, insert, text

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.formats.identity import content_id

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("corpus_keyword_rounds", Column("sequence", Integer, nullable=False, server_default="0"))
    op.create_table(
        "corpus_overtaken",
        Column("number", Integer, primary_key=True),
        Column("corpus", Integer, nullable=False),
        Column("document", String, nullable=False),
        Column("last_import", Integer, nullable=False),
        Column("isbn", String),
        Column("sent", Text),
        Index("corpus_overtaken_by_document", "corpus", "document"),
    )
    aliases = op.create_table(
        "corpus_aliases",
        Column("corpus", Integer, primary_key=True),
        Column("alias", String, primary_key=True),
        Column("document", String, nullable=False),
        Column("is_claim", Boolean, nullable=False),
        Index("corpus_aliases_by_document", "corpus", "document"),
    )
    _alias_hashed_ids(aliases)


def _alias_hashed_ids(aliases: Table) -> None:
    """A book whose id is a hash of its whole record also answers to today's hash, which leaves prices out."""
    db, newest = op.get_bind(), {}
    hashed = text(
        "SELECT corpus, id, coalesce(sent, body) FROM corpus_documents"
        " WHERE length(id) = 20 AND characters > 0 ORDER BY revision"
    )
    for corpus, name, body in db.execute(hashed.execution_options(yield_per=200)):
        if re.fullmatch("[0-9a-f]+", name):
            newest[corpus, content_id(Document.from_json(json.loads(body)))] = name
    rows = (
        {"corpus": corpus, "alias": alias, "document": name, "is_claim": False}
        for (corpus, alias), name in newest.items()
    )
    for some in batches(rows, 2000, lambda _: 0, 0):
        db.execute(insert(aliases), some)
