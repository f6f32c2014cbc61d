"""Revoked keys that `keys clear` has hidden."""

from alembic import op
from sqlalchemy import Column, Double

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("api_keys", Column("cleared_at", Double))
