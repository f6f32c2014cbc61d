"""Counters that never go back, though the records that hold them are restored from a backup.

A feed numbers its changes, and a cursor is such a number. The changes made after a backup are lost when it
is restored, but clients may have seen them. So the restored counter leaves a gap: its next number is the time
in microseconds, which is beyond any that was given out, and a cursor inside the gap is refused.
"""

import time
from collections.abc import Iterable, Sequence

from sqlalchemy import JSON, Column, Connection, Table, select, update

from pressmark.runtime.errors import StaleCursorError

Gaps = Sequence[Sequence[int]]
"""Pairs of the last number that a backup holds and the last that is skipped after it, oldest first."""


def gaps_column(counter: str) -> Column[Gaps]:
    """The column that protects another column of its table, which counts a feed's changes."""
    return Column("gaps", JSON, nullable=False, server_default="[]", info={"counter": counter})


def fork(db: Connection, tables: Iterable[Table]) -> None:
    """Opens a gap after every protected counter in a copy of the records."""
    now = time.time_ns() // 1000
    for table in (each for each in tables if "gaps" in each.c):
        (key,), counter = table.primary_key, table.c[table.c.gaps.info["counter"]]
        for name, latest, gaps in db.execute(select(key, counter, table.c.gaps)).all():
            closed = [gap for gap in gaps if gap[0] < latest]
            opened = [latest, max(now, last_used(latest, gaps) + 1)]
            db.execute(update(table).where(key == name).values(gaps=[*closed, opened]))


def last_used(latest: int, gaps: Gaps) -> int:
    """The number after which the next change is numbered."""
    return max(latest, gaps[-1][1]) if gaps else latest


def check_cursor(number: int, latest: int, gaps: Gaps) -> None:
    if number > latest or any(kept < number <= skipped for kept, skipped in gaps):
        raise StaleCursorError(
            "The cursor names a change that this feed does not have, as after a restored backup. "
            "Leave it out to start again, and replace your copy with what you then get.",
            field="cursor",
        )
