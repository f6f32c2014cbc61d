"""A mark on the documents that came in a small write."""

from alembic import op
from sqlalchemy import Boolean, Column, false

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("corpus_documents", Column("is_arrival", Boolean, nullable=False, server_default=false()))
