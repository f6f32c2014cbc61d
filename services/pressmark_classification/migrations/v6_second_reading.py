"""Which books a subscription sends to the language model, and which are waiting for it."""

from alembic import op
from sqlalchemy import Column, Double, String

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("classification_subscriptions", Column("llm", String, nullable=False, server_default="off"))
    op.add_column("classification_results", Column("llm_due", Double))
    op.create_index(
        "classification_results_by_llm_due", "classification_results", ["subscription", "llm_due"]
    )
