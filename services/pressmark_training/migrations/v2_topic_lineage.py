"""A count of each name's changes, and the topic of an earlier version that a topic continues."""

from alembic import op
from sqlalchemy import Column, Integer, String

revision = "2"
down_revision = "1"


def upgrade() -> None:
    with op.batch_alter_table("training_topic_names") as table:
        table.alter_column("name", existing_type=String, nullable=True)
        table.add_column(Column("changes", Integer, nullable=False, server_default="0"))
        table.add_column(Column("earlier_version", Integer))
        table.add_column(Column("earlier_topic", Integer))
