"""Each book's history of verdicts, and a mark of its own for each subscription's cursors."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, Integer, String

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "classification_verdicts",
        Column("subscription", Integer, primary_key=True),
        Column("document", String, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("isbn", String),
        Column("title", String),
        Column("answer", JSON, nullable=False),
        Column("given_at", Double, nullable=False),
        Column("given_by", String),
        Column("withdrawn_at", Double),
        Column("withdrawn_by", String),
        Column("is_set_aside", Boolean, nullable=False),
    )
    op.add_column("classification_results", Column("verdict", Integer))
    op.add_column("classification_results", Column("confirmed_by", String))
    op.add_column("classification_results", Column("doubt", JSON))
    op.add_column("classification_subscriptions", Column("feed", String, nullable=False, server_default=""))
    op.add_column("classification_subscriptions", Column("feedback_at", Double))

    # The feedback that stands becomes each book's first verdict. Nothing says who gave it.
    op.execute(
        "INSERT INTO classification_verdicts"
        " (subscription, document, number, isbn, title, answer, given_at, is_set_aside)"
        " SELECT subscription, document, 1, isbn, title, feedback, changed_at, false"
        " FROM classification_results WHERE feedback IS NOT NULL"
    )
    op.execute("UPDATE classification_results SET verdict = 1 WHERE feedback IS NOT NULL")
    # The cursors that clients hold have the subscription's number in this place.
    op.execute(
        "UPDATE classification_subscriptions SET feed = CAST(number AS VARCHAR), feedback_at = ("
        "SELECT max(given_at) FROM classification_verdicts"
        " WHERE subscription = classification_subscriptions.number)"
    )
