"""Listing a subscription's results."""

import re
from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, literal, tuple_

from pressmark.runtime.errors import StaleCursorError
from pressmark_classification.review import precision
from pressmark_classification.store import checks
from pressmark_classification.store.results import Result, isbn_key, marked, of_row, selecting
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources, results, subscriptions

_SORTING: dict[str, tuple[ColumnElement[Any], ...]] = {
    "change": (results.c.sequence,),
    "newest": (results.c.sequence.desc(),),
    "least_sure": (results.c.confidence, results.c.sequence),
    "random": (results.c.draw, results.c.sequence),
}
ORDERS = tuple(_SORTING)
_CURSOR = re.compile(r"([a-z_]+-[0-9]+)-([0-9]{1,18})(?:-([01]\.[0-9]{4}))?")


def page(db: Connection, subscription: Subscription, query: Mapping[str, Any]) -> dict[str, Any]:
    order, limit = query["order"], query["limit"]
    prefix = f"{order}-{subscription.feed}"
    wanted, counted = _filters(query), {}
    if query.get("spot_check"):
        wanted.append(checks.is_waiting(subscription))
    if query.keys() & {"title", "subject", "warning", "spot_check"}:
        counted["total"] = db.scalar(selecting(subscription, *wanted).with_only_columns(func.count()))
    if query.get("cursor"):
        wanted.append(_beyond(db, query["cursor"], prefix, order, subscription))
    rows = db.execute(selecting(subscription, *wanted).order_by(*_SORTING[order]).limit(limit + 1))
    found = list(map(of_row, rows))
    next_cursor = _cursor(subscription, prefix, order, found[limit - 1]) if len(found) > limit else None
    return {
        "items": [result.to_json() for result in found[:limit]],
        "next_cursor": next_cursor,
        "resume_cursor": (next_cursor or f"{prefix}-{subscription.sequence}") if order == "change" else None,
        "counts": subscription.counts,
        **counted,
    }


def _filters(query: Mapping[str, Any]) -> list[ColumnElement[bool]]:
    wanted: list[ColumnElement[bool]] = []
    if query["documents"]:
        wanted.append(results.c.document.in_(query["documents"]))
    if "isbn" in query:
        wanted.append(results.c.isbn == isbn_key(query["isbn"]))
    wanted += [_holds(results.c.folded_title, word) for word in query.get("title", "").casefold().split()]
    for name, column in (("subject", results.c.main_path), ("warning", results.c.warning_codes)):
        if name in query:
            wanted.append(_holds(column, marked([query[name]])))
    if query.get("state"):
        wanted.append(results.c.state.in_(query["state"]))
    elif len(_SORTING[query["order"]]) > 1:
        wanted.append(results.c.state != "deleted")
    return wanted


def _holds(column: ColumnElement[str], text: str) -> ColumnElement[bool]:
    """Not LIKE, which ignores case in SQLite and does not in PostgreSQL."""
    return func.replace(column, text, "") != column


def _cursor(subscription: Subscription, prefix: str, order: str, last: Result) -> str:
    """A result's confidence and its lot have four decimals, so they come back exactly."""
    ranks = {"least_sure": last.confidence, "random": precision.draw(subscription.feed, last.document)}
    return f"{prefix}-{last.sequence}" + (f"-{ranks[order]:.4f}" if order in ranks else "")


def _beyond(
    db: Connection, cursor: str, prefix: str, order: str, subscription: Subscription
) -> ColumnElement[bool]:
    parts = _CURSOR.fullmatch(cursor)
    if not parts or parts[1] != prefix or bool(parts[3]) != (len(_SORTING[order]) > 1):
        raise StaleCursorError(
            "This is not a cursor of this subscription in this order. Leave it out to start again.",
            field="cursor",
        )
    sequence = int(parts[2])
    if sequence > subscription.sequence:
        raise StaleCursorError(
            "The cursor is ahead of the feed, as after a restored backup. Leave it out to start again.",
            field="cursor",
        )
    resources.counters.refuse_if_lost(db, subscriptions.c.sequence, subscription.number, sequence)
    if parts[3]:
        return tuple_(*_SORTING[order]) > tuple_(literal(float(parts[3])), literal(sequence))
    return results.c.sequence > sequence if order == "change" else results.c.sequence < sequence
