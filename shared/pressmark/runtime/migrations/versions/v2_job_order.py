"""Jobs that run in order."""

from alembic import context, op
from sqlalchemy import BigInteger, Column, String

revision = "2"
down_revision = "1"


def upgrade() -> None:
    jobs = f"{context.config.attributes['service']}_jobs"
    op.add_column(jobs, Column("order_key", String))
    op.add_column(jobs, Column("order_number", BigInteger))
    op.create_index(f"{jobs}_by_order", jobs, ["order_key", "status", "order_number"])
