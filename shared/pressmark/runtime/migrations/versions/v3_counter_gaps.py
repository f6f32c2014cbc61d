"""The values of counters that a restore has undone."""

from alembic import context, op
from sqlalchemy import BigInteger, Column, String

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        f"{context.config.attributes['service']}_gaps",
        Column("counter", String, primary_key=True),
        Column("until", BigInteger, primary_key=True),
        Column("after", BigInteger, nullable=False),
    )
