"""The state of the subscriptions and the use of the language model, for Prometheus."""

import time
from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from sqlalchemy import func, select

from pressmark_classification.llm.ledger import usage
from pressmark_classification.store import subscriptions
from pressmark_classification.tables import deliveries, resources


def gauges() -> Iterator[Metric]:
    by_name = ["subscription"]
    backlog = GaugeMetricFamily("pressmark_webhook_backlog", "Deliveries that are pending.", labels=by_name)
    age = GaugeMetricFamily(
        "pressmark_oldest_webhook_seconds", "The age of the oldest of them.", labels=by_name
    )
    results = GaugeMetricFamily("pressmark_results", "Books by their state.", labels=[*by_name, "state"])
    columns, now = deliveries.c, time.time()
    pending = select(func.count(), func.min(columns.created_at)).where(columns.status == "pending")
    with resources.database.read() as db:
        for each in subscriptions.after(db):
            count, oldest = db.execute(pending.where(columns.subscription == each.number)).one()
            backlog.add_metric([each.id], count)
            age.add_metric([each.id], now - (oldest or now))
            for state, books in each.counts.items():
                results.add_metric([each.id, state], books)
    yield from (backlog, age, results)
    yield from _llm_counters()


def _llm_counters() -> Iterator[Metric]:
    with resources.database.read() as db:
        used = usage(db)
    for name, meaning in (
        ("calls", "Calls to the language model."),
        ("failures", "Those of them that gave no usable answer."),
        ("prompt_tokens", "Tokens sent, as its server counts them."),
        ("completion_tokens", "Tokens received."),
    ):
        yield CounterMetricFamily(f"pressmark_llm_{name}", meaning, getattr(used, name) if used else 0)
