"""People's names for the topics of a model's version. They go when the version does."""

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from pressmark_training.tables import resources, topic_names

_names = topic_names.c


def of(pinned: str) -> dict[int, str]:
    with resources.database.read() as db:
        return _of(db, pinned)


def give(db: Connection, pinned: str, topic: int, name: str | None) -> None:
    db.execute(delete(topic_names).where(_belongs_to(pinned), _names.topic == topic))
    if name is not None:
        model, _, version = pinned.partition("@")
        db.execute(insert(topic_names).values(model=model, version=int(version), topic=topic, name=name))


def hand_on(db: Connection, earlier: str, later: str) -> None:
    for topic, name in _of(db, earlier).items():
        give(db, later, topic, name)


def _of(db: Connection, pinned: str) -> dict[int, str]:
    return {row.topic: row.name for row in db.execute(select(topic_names).where(_belongs_to(pinned)))}


def _belongs_to(pinned: str) -> ColumnElement[bool]:
    model, _, version = pinned.partition("@")
    return (_names.model == model) & (_names.version == int(version))
