"""People's names for topics. A name follows its topic into the model's later versions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, insert, select, update

from pressmark.runtime.versions import Version
from pressmark_training.tables import topic_names

_names = topic_names.c
_SEQUENCES_PER_VERSION = 1_000_000
"""Each version has sequences of its own, so a name that was meant for another version's topic is stale."""

Origins = Mapping[int, tuple[int, int]]
"""For topics of a new version, the earlier version and the topic of it that each continues."""


@dataclass(frozen=True)
class Names:
    """Those of one version."""

    version: int
    rows: Mapping[int, Row[Any]]

    def name(self, topic: int) -> str | None:
        return self.rows[topic].name if topic in self.rows else None

    def sequence(self, topic: int) -> int:
        return self.version * _SEQUENCES_PER_VERSION + (self.rows[topic].changes if topic in self.rows else 0)

    def given(self) -> dict[int, str]:
        return {topic: row.name for topic, row in sorted(self.rows.items()) if row.name}


def of(db: Connection, pinned: str) -> Names:
    model, version = _parts(pinned)
    rows = db.execute(select(topic_names).where(_names.model == model, _names.version == version))
    return Names(version, {row.topic: row for row in rows})


def give(db: Connection, pinned: str, topic: int, name: str | None) -> None:
    """Sets or removes a name, here and in the later topics that continue this one under the same name."""
    model, version = _parts(pinned)
    waiting = [(version, topic)]
    earlier = db.execute(select(_names.name).where(_row(model, version, topic))).first()
    if earlier is None:
        db.execute(insert(topic_names).values(model=model, version=version, topic=topic))
    old = earlier.name if earlier else None
    while waiting and name != old:
        version, topic = waiting.pop()
        changed = update(topic_names).where(_row(model, version, topic))
        db.execute(changed.values(name=name, changes=_names.changes + 1))
        later = select(_names.version, _names.topic).where(
            _names.model == model,
            _names.earlier_version == version,
            _names.earlier_topic == topic,
            _names.name.is_not_distinct_from(old),
        )
        waiting += [(row.version, row.topic) for row in db.execute(later)]


def carry_over(db: Connection, pinned: str, origins: Origins) -> None:
    """Gives a new version's topics the names that their origins have now."""
    model, version = _parts(pinned)
    earlier = {number: of(db, f"{model}@{number}") for number in {number for number, _ in origins.values()}}
    rows = [
        {"topic": topic, "name": earlier[number].name(old), "earlier_version": number, "earlier_topic": old}
        for topic, (number, old) in origins.items()
    ]
    if rows:
        db.execute(insert(topic_names).values(model=model, version=version), rows)


def lost_with(db: Connection, doomed: Sequence[Version]) -> list[str]:
    """The names that only these versions of one model have, and that passed to no other."""
    numbers = {version.number for version in doomed}
    rows = db.execute(select(topic_names).where(_names.model == doomed[0].name)).all()
    staying = [row for row in rows if row.version not in numbers]
    continued = {(row.earlier_version, row.earlier_topic) for row in staying}
    names = {row.name for row in rows if row.name and (row.version, row.topic) not in continued}
    return sorted(names - {row.name for row in staying})


def _parts(pinned: str) -> tuple[str, int]:
    model, _, version = pinned.partition("@")
    return model, int(version)


def _row(model: str, version: int, topic: int) -> ColumnElement[bool]:
    return (_names.model == model) & (_names.version == version) & (_names.topic == topic)
