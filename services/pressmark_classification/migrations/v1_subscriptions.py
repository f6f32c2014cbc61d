"""Subscriptions, their results and their webhooks."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, String, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "classification_subscriptions",
        Column("number", Integer, primary_key=True),
        Column("id", String, unique=True),
        Column("clear_at", Double),
        Column("holder", String, nullable=False),
        Column("corpus", String, nullable=False),
        Column("classifier", String, nullable=False),
        Column("vocabulary", String, nullable=False),
        Column("scheme", String),
        Column("options", JSON, nullable=False),
        Column("accept_confidence", Double, nullable=False),
        Column("revision", BigInteger, nullable=False),
        Column("sequence", BigInteger, nullable=False),
        Column("counts", JSON, nullable=False),
        Column("turn_at", Double, nullable=False),
        Column("error", String),
        Column("created_at", Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "classification_results",
        Column("subscription", Integer, primary_key=True),
        Column("document", String, primary_key=True),
        Column("sequence", BigInteger, nullable=False),
        Column("revision", BigInteger, nullable=False),
        Column("state", String, nullable=False),
        Column("confidence", Double, nullable=False),
        Column("isbn", String),
        Column("title", String),
        Column("subtitle", String),
        Column("changed_at", Double, nullable=False),
        Column("feedback", JSON),
        Column("suggestion", JSON),
        Index("classification_results_by_change", "subscription", "sequence", unique=True),
        Index("classification_results_by_state", "subscription", "state", "sequence"),
        Index("classification_results_by_doubt", "subscription", "confidence", "sequence", "state"),
        Index("classification_results_by_isbn", "subscription", "isbn", "sequence"),
    )
    op.create_table(
        "classification_webhooks",
        Column("subscription", Integer, primary_key=True, autoincrement=False),
        Column("url", String),
        Column("secret", String, nullable=False),
        Column("turn_at", Double, nullable=False),
        Column("absences", Integer, nullable=False),
        Column("is_gone", Boolean, nullable=False),
        Column("error", String),
    )
    op.create_table(
        "classification_deliveries",
        Column("subscription", Integer, primary_key=True),
        Column("sequence", BigInteger, primary_key=True),
        Column("id", String, nullable=False, unique=True),
        Column("document", String, nullable=False),
        Column("status", String, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("due_at", Double, nullable=False),
        Column("give_up_at", Double, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("log", JSON, nullable=False),
        Column("body", Text, nullable=False),
        Index("classification_deliveries_by_due", "subscription", "status", "due_at", "sequence"),
        Index("classification_deliveries_by_document", "subscription", "document", "sequence"),
    )
