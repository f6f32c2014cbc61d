"""Columns by which results are filtered: the title, the main subject's path and the warnings."""

from alembic import op
from sqlalchemy import JSON, Column, String, bindparam, column, select, table, tuple_, update

revision = "3"
down_revision = "2"

_ADDED = ("folded_title", "main_path", "warning_codes")


def upgrade() -> None:
    for name in _ADDED:
        op.add_column("classification_results", Column(name, String, nullable=False, server_default=""))
    results = table(
        "classification_results",
        *map(column, ("subscription", "document", "title", "subtitle", *_ADDED)),
        *(column(name, JSON) for name in ("suggestion", "feedback", "doubt")),
    )
    key = (results.c.subscription, results.c.document)
    change = update(results).where(key[0] == bindparam("number"), key[1] == bindparam("name"))
    db, last = op.get_bind(), (0, "")
    while rows := db.execute(select(results).where(tuple_(*key) > last).order_by(*key).limit(1000)).all():
        values = []
        for row in rows:
            answer = (row.feedback or row.suggestion) if row.suggestion else {"subjects": [], "warnings": []}
            path = answer["subjects"][0]["path"] if answer["subjects"] else []
            codes = [warning["code"] for warning in (row.doubt, *answer["warnings"]) if warning]
            values.append(
                {
                    "number": row.subscription,
                    "name": row.document,
                    "folded_title": f"{row.title or ''} {row.subtitle or ''}".casefold(),
                    "main_path": "".join(f"\n{each}\n" for each in path),
                    "warning_codes": "".join(f"\n{each}\n" for each in codes),
                }
            )
        db.execute(change, values)
        last = rows[-1].subscription, rows[-1].document
