"""What an operator sees of a server: each request's id, log line and time; the probes; the metrics."""

import logging
import re
import time
from collections.abc import Sequence
from functools import partial
from random import randbytes
from typing import Any

from flask import Flask, Response, request
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy.exc import OperationalError

from pressmark import __version__
from pressmark.runtime import logs
from pressmark.runtime.broker import broker
from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.http.access import CALLER, OPEN, needs
from pressmark.runtime.monitoring import metrics
from pressmark.runtime.service import Service
from pressmark.runtime.settings import settings

log = logging.getLogger(__name__)

_USABLE_ID = re.compile(r"[\w.:-]{1,100}", re.ASCII)
_PROBES = ("/healthz", "/readyz", "/metrics")


def follow_requests(app: Flask) -> None:
    # A person at a terminal has no use for a line for each request.
    logs_requests = settings().log_format == "json"

    @app.before_request
    def begin() -> None:
        environ = request.environ
        given = environ.get("HTTP_X_REQUEST_ID")
        token = logs.request_id.set(given if given and _USABLE_ID.fullmatch(given) else randbytes(8).hex())
        environ["pressmark.begun"] = token, time.perf_counter()

    @app.after_request
    def end(response: Response) -> Response:
        environ, rule, request_id = request.environ, request.url_rule, logs.request_id.get()
        token, started = environ["pressmark.begun"]
        seconds, status = time.perf_counter() - started, response.status_code
        response.headers[logs.REQUEST_ID_HEADER] = request_id or ""
        logs.request_id.reset(token)
        # The route's pattern, never the address, which may hold a title or a query.
        method, route = (request.method, rule.rule) if rule else ("other", "other")
        if route in _PROBES:
            return response
        metrics.time_request(method, route, status, seconds)
        if logs_requests:
            fields = {"method": method, "route": route, "status": status, "key": environ.get(CALLER)}
            write = partial(_log_request, request_id, {**fields, "seconds": round(seconds, 6)})
            if response.direct_passthrough:  # a file, whose closing calls nothing
                write()
            else:  # the caller need not wait for it
                response.call_on_close(write)
        return response


def _log_request(request_id: str | None, fields: dict[str, Any]) -> None:
    with logs.on_behalf_of(request_id):
        log.info("Request", extra={"fields": fields})


def add_probes(app: Flask, services: Sequence[Service]) -> None:
    @app.get("/healthz")
    @needs(OPEN)
    def alive() -> dict[str, Any]:
        return {"status": "alive"}

    @app.get("/readyz")
    @needs(OPEN)
    def ready() -> dict[str, Any]:
        """A server that can still do its main work stays ready, and says what it lacks."""
        lacking = [] if broker().is_up() else ["broker"]
        if not all(map(_has_records, services)):
            if not all(service.answers_from_memory for service in services):
                raise UnavailableError("The records do not answer.")
            lacking.append("records")
        return {
            "status": "degraded" if lacking else "ready",
            "lacking": lacking,
            "version": __version__,
            "services": [service.name for service in services],
        }

    @app.get("/metrics")
    @needs("classify")
    def show_metrics() -> Response:
        return Response(metrics.exposition(services), content_type=CONTENT_TYPE_LATEST)


def _has_records(service: Service) -> bool:
    try:
        with service.resources.database.read() as db:
            db.execute(service.resources.tables.jobs.select().limit(0)).all()
    except OperationalError:
        return False
    return True
