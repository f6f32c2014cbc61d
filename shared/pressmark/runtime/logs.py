"""Logs, as lines of JSON or of text. They name and count things, and hold no book's text and no secret."""

import json
import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from pressmark import SERVICES
from pressmark.runtime.clock import timestamp
from pressmark.runtime.settings import settings

REQUEST_ID_HEADER = "X-Request-ID"

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
"""The id of the request that began this work, in whichever service or job it now goes on."""


@contextmanager
def on_behalf_of(request: str | None) -> Iterator[None]:
    token = request_id.set(request)
    try:
        yield
    finally:
        request_id.reset(token)


class _Text(logging.Formatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        """An exception's message may quote any data, so it is left out unless the operator asks to debug."""
        if settings().log_level <= logging.DEBUG:
            return super().formatException(ei)
        return f"Traceback (most recent call last):\n{''.join(traceback.format_tb(ei[2]))}{ei[0].__name__}"


class _Json(_Text):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": timestamp(record.created),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "request_id": request_id.get(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


def start_logging() -> None:
    handler = logging.StreamHandler()
    text = _Text("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_Json() if settings().log_format == "json" else text)
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in ("pressmark", "pressmark_cli", *(f"pressmark_{name}" for name in SERVICES)):
        logging.getLogger(package).setLevel(settings().log_level)
