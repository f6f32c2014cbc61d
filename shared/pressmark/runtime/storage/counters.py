"""Counters that clients keep as cursors, such as a corpus's revision. No value is ever given out twice.

A restore takes a counter back to its value in the backup. It records a gap from there to the present time in
microseconds, which is above any value that the lost records can have reached. Counting goes on after the gap,
and a cursor inside it is refused. A column is marked as a counter by `info=COUNTER`.
"""

import time
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Column, Connection, Table, func, insert, select

from pressmark.runtime.errors import StaleCursorError

COUNTER = {"counter": True}


def counters_of(table: Table) -> list[Column[Any]]:
    return [column for column in table.c if column.info.get("counter")]


class Counters:
    """One service's counters. Each is named by its column and the primary key of its row."""

    def __init__(self, gaps: Table) -> None:
        self._gaps = gaps

    def last_used(self, db: Connection, column: Column[Any], row: int, stored: int) -> int:
        """The value to count on from: the stored one, or the end of a later gap."""
        gaps = self._gaps.c
        return max(
            stored, db.scalar(select(func.max(gaps.until)).where(gaps.counter == _name(column, row))) or 0
        )

    def refuse_if_lost(
        self, db: Connection, column: Column[Any], row: int, cursor: int, field: str = "cursor"
    ) -> None:
        """Raises if the cursor was given out for changes that a restore has undone."""
        gaps = self._gaps.c
        inside = (gaps.counter == _name(column, row), gaps.after < cursor, gaps.until >= cursor)
        if db.scalar(select(gaps.counter).where(*inside)):
            raise StaleCursorError(
                "A backup was restored, which undid changes before this cursor. Leave it out to start again.",
                field=field,
            )

    def record_restore(self, db: Connection, tables: Iterable[Table]) -> None:
        """Adds a gap after the present value of every counter in these tables."""
        now = time.time_ns() // 1000
        for table in tables:
            for column in counters_of(table):
                (key,) = table.primary_key
                for row, stored in db.execute(select(key, column)).all():
                    until = max(now, self.last_used(db, column, row, stored) + 1)
                    db.execute(
                        insert(self._gaps).values(counter=_name(column, row), after=stored, until=until)
                    )


def _name(column: Column[Any], row: int) -> str:
    return f"{column.table.name}.{column.name}/{row}"
