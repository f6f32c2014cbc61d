"""Jobs, versions, holds, remembered answers, and blobs to be freed."""

from alembic import context, op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, String

revision = "1"
down_revision = None


def upgrade() -> None:
    service = context.config.attributes["service"]
    op.create_table(
        f"{service}_jobs",
        Column("id", String, primary_key=True),
        Column("kind", String, nullable=False),
        Column("queue", String, nullable=False),
        Column("status", String, nullable=False),
        Column("parent", String),
        Column("request_id", String),
        Column("params", JSON, nullable=False),
        Column("holds", JSON, nullable=False),
        Column("done", BigInteger, nullable=False),
        Column("total", BigInteger),
        Column("detail", JSON),
        Column("result", JSON),
        Column("error", JSON),
        Column("attempt", Integer, nullable=False),
        Column("lapses", Integer, nullable=False),
        Column("cancel_requested", Boolean, nullable=False),
        Column("not_before", Double, nullable=False),
        Column("lease_until", Double),
        Column("created_at", Double, nullable=False),
        Column("started_at", Double),
        Column("finished_at", Double),
        Index(f"{service}_jobs_by_status", "status", "queue", "id"),
        Index(f"{service}_jobs_by_parent", "parent", "status"),
    )
    op.create_table(
        f"{service}_names",
        Column("name", String, primary_key=True),
        Column("last_version", Integer, nullable=False),
        Column("current", Integer),
    )
    op.create_table(
        f"{service}_versions",
        Column("name", String, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("folder", String, nullable=False),
        Column("summary", JSON, nullable=False),
        Column("created_at", Double, nullable=False),
    )
    op.create_table(
        f"{service}_holds",
        Column("thing", String, primary_key=True),
        Column("holder", String, primary_key=True),
        Column("expires_at", Double),
    )
    op.create_table(
        f"{service}_answers",
        Column("key", String, primary_key=True),
        Column("fingerprint", String, nullable=False),
        Column("answer", JSON, nullable=False),
        Column("created_at", Double, nullable=False),
        Index(f"{service}_answers_by_age", "created_at"),
    )
    op.create_table(
        f"{service}_garbage",
        Column("number", Integer, primary_key=True),
        Column("prefix", String, nullable=False),
        sqlite_autoincrement=True,
    )
