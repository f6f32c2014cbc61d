"""The calls to a language model: their replies, and their counts."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Double, Integer, String

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "classification_llm_calls",
        Column("key", String, primary_key=True),
        Column("reply", JSON(none_as_null=True)),
        Column("lease_until", Double),
    )
    op.create_index("classification_llm_calls_by_lease", "classification_llm_calls", ["lease_until"])
    op.create_table(
        "classification_llm_usage",
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("day", Integer, nullable=False),
        *(
            Column(name, BigInteger, nullable=False)
            for name in ("calls_today", "calls", "failures", "prompt_tokens", "completion_tokens")
        ),
        Column("absences", Integer, nullable=False),
        Column("paused_until", Double, nullable=False),
        Column("cause", String),
    )
