"""Spot checks: verdicts on accepted books that were drawn by lot. No other verdict counts for precision."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, func, select

from pressmark_classification.review import precision, shipping
from pressmark_classification.store import subscriptions
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import results

_COUNTED = 500
"""Only the latest checks count, so that the figure follows the classifier and the books of today."""


def is_waiting(subscription: Subscription) -> ColumnElement[bool]:
    return and_(results.c.state == "accepted", results.c.draw < subscription.check_share)


def opened(subscription: Subscription, result: Result) -> Result:
    """The result that is about to get a verdict, with a note of what was accepted if it was drawn.

    The verdict is held against that note, since a later classifier may have learnt the answer from it.
    """
    is_drawn = precision.draw(subscription.feed, result.document) < subscription.check_share
    if not (is_drawn and result.suggestion and result.state == "accepted"):
        return result
    check = {
        "accepted": shipping.main_subjects(result.suggestion, subscriptions.own_scheme(subscription)),
        "confidence": result.confidence,
        "by_llm": result.suggestion.get("llm", {}).get("status") in ("agrees", "differs"),
    }
    return replace(result, spot_check=check, checked_at=time.time())


def summary(db: Connection, subscription: Subscription) -> dict[str, Any]:
    ours, second = _latest(db, subscription)
    waiting = select(func.count()).where(
        results.c.subscription == subscription.number, is_waiting(subscription)
    )
    return {
        **precision.measured([check["is_right"] for check in ours]),
        "waiting": db.scalar(waiting),
        "llm": precision.measured([check["is_right"] for check in second]),
    }


def hold_precision(db: Connection, number: int) -> None:
    """Moves `accept_confidence` to where the checks say that `accept_precision` holds, if that is set."""
    subscription = subscriptions.numbered(db, number)
    if subscription.accept_precision is not None:
        ours, _ = _latest(db, subscription)
        confidences, rights = ([check[name] for check in ours] for name in ("confidence", "is_right"))
        bar = precision.confidence_for(subscription.accept_precision, confidences, rights)
        subscriptions.change(db, number, accept_confidence=bar)


def _latest(db: Connection, subscription: Subscription) -> tuple[list[Mapping[str, Any]], ...]:
    """The checks on the classifier's own answers, and those on books that a language model has read."""
    done = (results.c.subscription == subscription.number, results.c.checked_at.is_not(None))
    latest = select(results.c.spot_check).where(*done).order_by(results.c.checked_at.desc()).limit(_COUNTED)
    checks = db.scalars(latest).all()
    return tuple([check for check in checks if check["by_llm"] == by_llm] for by_llm in (False, True))
