"""API keys."""

from alembic import op
from sqlalchemy import Column, Double, Integer, String

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "api_keys",
        Column("sha256", String, primary_key=True),
        Column("name", String, nullable=False),
        Column("scope", String, nullable=False),
        Column("rate_limit", Integer),
        Column("created_at", Double, nullable=False),
        Column("revoked_at", Double),
    )
