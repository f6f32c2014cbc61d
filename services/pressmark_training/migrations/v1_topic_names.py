"""People's names for topics."""

from alembic import op
from sqlalchemy import Column, ForeignKeyConstraint, Integer, String

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "training_topic_names",
        Column("model", String, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("topic", Integer, primary_key=True),
        Column("name", String, nullable=False),
        ForeignKeyConstraint(
            ["model", "version"], ["training_versions.name", "training_versions.version"], ondelete="CASCADE"
        ),
    )
