"""Named, numbered and immutable things: vocabularies, models and classifiers.

`name` means the current version and `name@3` pins one. A number is never given out twice, even after a
deletion, so a pinned reference can never come to mean something else.
"""

import time
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, Select, delete, insert, select, update

from pressmark.runtime.broker import broker
from pressmark.runtime.clock import timestamp
from pressmark.runtime.errors import ConflictError, NotFoundError
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done
from pressmark.runtime.loaded import Pin
from pressmark.runtime.resources import Resources
from pressmark.runtime.storage.database import after_commit

ARTEFACT = "artefact"
"""The name of the blob that is the thing itself."""


@dataclass(frozen=True)
class Version:
    name: str
    number: int
    is_current: bool
    folder: str
    """The prefix of its blobs."""
    summary: Mapping[str, Any]
    created_at: float

    @property
    def reference(self) -> str:
        return f"{self.name}@{self.number}"

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.name,
            "version": self.number,
            "reference": self.reference,
            "current": self.is_current,
            "created_at": timestamp(self.created_at),
            **self.summary,
        }


class Versions:
    """A service has at most one such collection."""

    def __init__(self, resources: Resources, collection: str, noun: str) -> None:
        self.resources = resources
        self.collection = collection
        self.noun = noun
        self._names = resources.tables.names
        self._versions = resources.tables.versions

    def thing(self, reference: str) -> str:
        return f"{self.collection}/{reference}"

    def file(self, version: Version, name: str = ARTEFACT) -> Path:
        return self.resources.blobs.path(f"{version.folder}/{name}")

    def get(self, reference: str, field: str | None = None) -> Version:
        with self.resources.database.read() as db:
            return self.find(db, reference, field)

    def pin(self, reference: str) -> Pin:
        version = self.get(reference)
        return Pin(version.reference, version.folder)

    def still_there(self, reference: str) -> Callable[[Connection], Version]:
        """The check for the transaction that takes a hold on a version."""
        return lambda db: self.find(db, reference)

    def find(self, db: Connection, reference: str, field: str | None = None) -> Version:
        name, pinned, number = reference.partition("@")
        is_number = number.isascii() and number.isdigit() and len(number) < 10
        wanted = (int(number) if is_number else 0) if pinned else self._names.c.current
        row = db.execute(self._select(name).where(self._versions.c.version == wanted)).first()
        if row:
            return _version(row)
        if not db.scalar(select(self._names.c.name).where(self._names.c.name == name)):
            cure = f"GET /v1/{self.collection} lists those there are."
        elif not pinned and self.of(db, name):
            cure = f"None of its versions is current: pin one, as in {name}@1, or make one current."
        else:
            cure = "The job that builds it has not succeeded, or it was deleted."
        raise NotFoundError(f"There is no {self.noun} {reference!r}. {cure}", field=field)

    def of(self, db: Connection, name: str) -> list[Version]:
        return [_version(row) for row in db.execute(self._select(name).order_by(self._versions.c.version))]

    def current(self, db: Connection, after: str | None, limit: int) -> list[Version]:
        query = self._select().where(self._versions.c.version == self._names.c.current)
        query = query.where(self._names.c.name > (after or "")).order_by(self._names.c.name).limit(limit)
        return [_version(row) for row in db.execute(query)]

    def reserve(self, db: Connection, name: str) -> str:
        """The reference that the next version will have."""
        names = self._names.c
        raised = update(self._names).where(names.name == name).values(last_version=names.last_version + 1)
        number = db.scalar(raised.returning(names.last_version))
        if number is None:
            db.execute(insert(self._names).values(name=name, last_version=1))
        return f"{name}@{number or 1}"

    def publish(
        self, db: Connection, reference: str, folder: str, summary: Mapping[str, Any], promote: bool
    ) -> None:
        name, _, number = reference.partition("@")
        row = {"name": name, "version": int(number), "folder": folder, "summary": summary}
        db.execute(insert(self._versions).values(**row, created_at=time.time()))
        current = db.scalar(select(self._names.c.current).where(self._names.c.name == name))
        if promote and (current or 0) < int(number):
            self.make_current(db, name, int(number))

    def built(self, attempt: Attempt, summary: Mapping[str, Any], **more: Any) -> Done:
        """The end of a job that has kept a version's blobs. `more` goes into the job's result alone."""
        reference, promote = attempt.params["target"], attempt.params["promote"]
        name, _, number = reference.partition("@")
        return Done(
            {"id": name, "version": int(number), "reference": reference, **summary, **more},
            lambda db: self.publish(db, reference, attempt.folder, summary, promote),
        )

    def publish_built_in(self, name: str, edition: str, build: Callable[[str], Mapping[str, Any]]) -> None:
        """Adds this edition, unless it is the latest built-in one. It never displaces a user's version.

        `build` writes the blobs under the prefix that it is given, and returns the summary.
        """

        def is_there(db: Connection) -> bool:
            editions = [
                each.summary["built_in"] for each in self.of(db, name) if each.summary.get("built_in")
            ]
            return editions[-1:] == [edition]

        with self.resources.database.read() as db:
            if is_there(db):
                return
        folder = f"built-in/{uuid.uuid4().hex}"
        summary = {**build(folder), "built_in": edition}
        with self.resources.database.write() as db:
            if is_there(db):
                self.resources.discard(db, folder)
                return
            promote = all(each.summary.get("built_in") for each in self.of(db, name) if each.is_current)
            self.publish(db, self.reserve(db, name), folder, summary, promote)

    def make_current(self, db: Connection, name: str, number: int | None) -> None:
        db.execute(update(self._names).where(self._names.c.name == name).values(current=number))
        self._announce_change(db)

    def delete(self, db: Connection, reference: str) -> list[Version]:
        """One version if the reference pins it, else all."""
        name, pinned, _ = reference.partition("@")
        every = self.of(db, name)
        doomed = [self.find(db, reference)] if pinned or not every else every
        self.resources.holds.refuse_if_held(db, self.thing(doomed[0].reference if pinned else name))
        if len(doomed) < len(every) and doomed[0].is_current:
            raise ConflictError(f"{reference} is the current version. Make another one current first.")
        versions = self._versions.c
        numbers = [each.number for each in doomed]
        db.execute(delete(self._versions).where(versions.name == name, versions.version.in_(numbers)))
        if len(doomed) == len(every):
            self.make_current(db, name, None)
        else:
            self._announce_change(db)
        self.resources.discard(db, *(version.folder for version in doomed))
        return doomed

    def _announce_change(self, db: Connection) -> None:
        broker().unstamp(self.collection)
        after_commit(db, lambda: broker().restamp(self.collection))

    def _select(self, name: str | None = None) -> Select[Any]:
        joined = self._versions.join(self._names, self._names.c.name == self._versions.c.name)
        query = select(self._versions, self._names.c.current).select_from(joined)
        return query if name is None else query.where(self._versions.c.name == name)


def _version(row: Row[Any]) -> Version:
    return Version(row.name, row.version, row.version == row.current, row.folder, row.summary, row.created_at)
