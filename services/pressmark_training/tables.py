"""The training service's records."""

from sqlalchemy import Column, ForeignKeyConstraint, Integer, MetaData, String, Table

from pressmark.runtime.resources import Resources

resources = Resources("training")
metadata = MetaData()

_versions = resources.tables.versions.c

topic_names = Table(
    "training_topic_names",
    metadata,
    Column("model", String, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("topic", Integer, primary_key=True),
    Column("name", String),
    Column("changes", Integer, nullable=False, server_default="0"),
    # The topic that this one continues, if any.
    Column("earlier_version", Integer),
    Column("earlier_topic", Integer),
    ForeignKeyConstraint(["model", "version"], [_versions.name, _versions.version], ondelete="CASCADE"),
)
