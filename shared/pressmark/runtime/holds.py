"""A job or a subscription holds its inputs, so that they cannot be deleted under it.

A thing is named as in its route: `corpora/backlist`, `models/topics@3`.
"""

import time

from sqlalchemy import Connection, Table, delete, insert, or_, select

from pressmark.runtime import peers
from pressmark.runtime.errors import InUseError


class Holds:
    """The holds on one service's own things."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def take(self, db: Connection, thing: str, holder: str, seconds: float | None = None) -> None:
        self.release(db, thing, holder)
        expires_at = None if seconds is None else time.time() + seconds
        db.execute(insert(self._table).values(thing=thing, holder=holder, expires_at=expires_at))

    def release(self, db: Connection, thing: str, holder: str) -> None:
        db.execute(delete(self._table).where(self._table.c.thing == thing, self._table.c.holder == holder))

    def holders(self, db: Connection, thing: str) -> list[str]:
        """A name without a version stands for all its versions."""
        holds = self._table.c
        # The versions are a range, and no LIKE, which in SQLite would ignore case.
        is_meant = or_(holds.thing == thing, holds.thing.between(f"{thing}@0", f"{thing}@:"))
        is_live = or_(holds.expires_at.is_(None), holds.expires_at > time.time())
        return sorted(set(db.scalars(select(holds.holder).where(is_meant, is_live))))

    def refuse_if_held(self, db: Connection, thing: str) -> None:
        if holders := ", ".join(self.holders(db, thing)[:5]):
            raise InUseError(
                f"{thing} is in use by {holders}. Let a job end or cancel it, or delete the subscription."
            )


def take_remote(thing: str, holder: str, seconds: float | None) -> None:
    """A hold on another service's thing. With `seconds` it lapses, in case its holder never comes back."""
    peers.send("PUT", *thing.split("/"), "holds", holder, body={"seconds": seconds})


def release_remote(thing: str, holder: str) -> None:
    peers.send("DELETE", *thing.split("/"), "holds", holder)
