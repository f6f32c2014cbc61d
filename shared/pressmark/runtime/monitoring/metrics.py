"""Prometheus metrics. Servers count what they answer; the state of the work is read from SQL."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from pressmark.runtime.jobs.store import LIVE
from pressmark.runtime.service import Service

_LATENCY = Histogram(
    "pressmark_request_seconds",
    "The time to answer a request.",
    ["method", "route", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60),
)
_BOOKS = Counter("pressmark_books", "Books that requests were answered for.", ["service", "status"])
_latency_of, _books_of = cache(_LATENCY.labels), cache(_BOOKS.labels)


def time_request(method: str, route: str, status: int, seconds: float) -> None:
    _latency_of(method, route, status).observe(seconds)


def count_books(service: str, statuses: Iterable[str]) -> None:
    for status in statuses:
        _books_of(service, status).inc()


def exposition(services: Sequence[Service]) -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    registry.register(_Work(services))
    return generate_latest(registry)


class _Work(Collector):
    def __init__(self, services: Sequence[Service]) -> None:
        self._services = services

    def collect(self) -> Iterator[Metric]:
        labels = ["queue", "status"]
        depth = GaugeMetricFamily("pressmark_jobs", "Jobs that are queued or running.", labels=labels)
        age = GaugeMetricFamily(
            "pressmark_oldest_job_seconds", "The age of the oldest of them.", labels=labels
        )
        for service in self._services:
            with suppress(OperationalError):  # a missing series is truer than a zero
                for queue, status, count, seconds in _live_jobs(service):
                    depth.add_metric([queue, status], count)
                    age.add_metric([queue, status], seconds)
                yield from service.gauges()
        yield from (depth, age)


def _live_jobs(service: Service) -> Iterator[tuple[str, str, int, float]]:
    jobs = service.resources.tables.jobs.c
    query = select(jobs.queue, jobs.status, func.count(), func.min(jobs.created_at)).where(
        jobs.status.in_(LIVE)
    )
    with service.resources.database.read() as db:
        found = {
            (queue, status): rest
            for queue, status, *rest in db.execute(query.group_by(jobs.queue, jobs.status))
        }
    now = time.time()
    for queue in sorted({kind.queue.name for kind in service.jobs}):
        for status in LIVE:
            count, oldest = found.get((queue, status), (0, now))
            yield queue, status, count, now - oldest
