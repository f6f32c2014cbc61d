"""Bounds on what a request may bring, and the headers that every answer has."""

import time
from contextlib import suppress
from functools import partial
from socket import socket
from typing import IO

from flask import Flask, Response, request

from pressmark.runtime.http.problems import problem
from pressmark.runtime.settings import settings

MAX_URL_LENGTH = 65_536
_LINGER_SECONDS = 5


def guard(app: Flask) -> None:
    app.config["MAX_FORM_MEMORY_SIZE"] = settings().max_body_bytes
    app.before_request(_check)
    app.after_request(_harden)
    app.after_request(_drain_if_refused)


def _check() -> Response | None:
    address = request.environ.get("RAW_URI", "")
    if len(address) > MAX_URL_LENGTH:
        return problem(
            "address-too-long", f"The address is longer than the limit of {MAX_URL_LENGTH:,} characters."
        )
    if "%00" in address:
        return problem("unreadable-request", "The address holds a null character.")
    is_upload = request.mimetype == "multipart/form-data"
    request.max_content_length = settings().max_upload_bytes if is_upload else settings().max_body_bytes
    return None


def _harden(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["X-Frame-Options"] = "DENY"
    return response


def _drain_if_refused(response: Response) -> Response:
    """Reads the rest of a refused request. A client that is cut off while sending never sees the answer."""
    if response.status_code >= 400 and (line := request.environ.get("gunicorn.socket")):
        response.call_on_close(partial(_discard, request.environ["wsgi.input"], line))
    return response


def _discard(body: IO[bytes], line: socket) -> None:
    deadline, usual = time.monotonic() + _LINGER_SECONDS, line.gettimeout()
    with suppress(OSError):
        line.settimeout(1)
        try:
            while time.monotonic() < deadline and body.read(1 << 16):
                pass
        finally:
            line.settimeout(usual)
