"""Copying tables between SQLite and PostgreSQL, in either direction."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import JSON, Column, Connection, Table, Text, bindparam, cast, delete, func, insert, select

from pressmark.batches import batches

_BATCH_ROWS = 2000
_BATCH_BYTES = 8 << 20


def replace_rows(tables: Sequence[Table], source: Connection, target: Connection) -> None:
    is_postgresql = target.dialect.name == "postgresql"
    if is_postgresql:
        # The source may be slow to give its rows, and this is no frozen worker.
        target.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        # JSON goes as its text: read as a value, a JSON null and a missing value would become the same.
        rows = source.execute(select(*(cast(c, Text) if isinstance(c.type, JSON) else c for c in table.c)))
        names = [f"copied_{column.name}" for column in table.c]
        values = {c.name: _value(c, name, is_postgresql) for c, name in zip(table.c, names, strict=True)}
        for some in batches(rows, _BATCH_ROWS, _size, _BATCH_BYTES):
            target.execute(insert(table).values(values), [dict(zip(names, row, strict=True)) for row in some])
        if is_postgresql and (serial := table.autoincrement_column) is not None:
            advance_serial(target, table, target.scalar(select(func.max(serial))) or 0)


def advance_serial(db: Connection, table: Table, past: int) -> None:
    """Makes the table number its new rows above `past`. It never lowers the next number."""
    assert table.autoincrement_column is not None
    if db.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, table.autoincrement_column.name)
        db.execute(select(func.setval(sequence, func.greatest(func.nextval(sequence), past))))
    elif not db.exec_driver_sql(
        "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", (past, table.name)
    ).rowcount:
        db.exec_driver_sql("INSERT INTO sqlite_sequence (seq, name) VALUES (?, ?)", (past, table.name))


def _value(column: Column[Any], name: str, is_postgresql: bool) -> Any:
    if not isinstance(column.type, JSON):
        return bindparam(name, type_=column.type)
    text = bindparam(name, type_=Text())
    return cast(text, JSON) if is_postgresql else text


def _size(row: Sequence[Any]) -> int:
    return sum(len(value) for value in row if isinstance(value, str | bytes))
