"""Every error as an RFC 9457 problem document."""

import json
import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from pressmark.errors import InputError
from pressmark.formats.document_schema import field_faults
from pressmark.runtime import errors
from pressmark.runtime.errors import PROBLEM_TYPE, is_disk_full, outage
from pressmark.runtime.storage import cache

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
STATUSES = {
    "unreadable-request": 400,
    "unauthenticated": 401,
    "insufficient-scope": 403,
    "foreign-site": 403,
    "not-found": 404,
    "no-such-route": 404,
    "method-not-allowed": 405,
    "conflict": 409,
    "name-taken": 409,
    "in-use": 409,
    "stale-write": 409,
    "would-lose-work": 409,
    "too-large": 413,
    "address-too-long": 414,
    "invalid-input": 422,
    "stale-cursor": 422,
    "idempotency-key-reused": 422,
    "rate-limited": 429,
    "queue-full": 429,
    "internal-error": 500,
    "unavailable": 503,
    "misconfigured": 503,
    "disk-full": 503,
}
"""Each kind of problem. Clients match on these names, so none may change."""
_KINDS: dict[type, str] = {
    InputError: "invalid-input",
    errors.NotFoundError: "not-found",
    errors.ConflictError: "conflict",
    errors.NameTakenError: "name-taken",
    errors.InUseError: "in-use",
    errors.StaleError: "stale-write",
    errors.WouldLoseWorkError: "would-lose-work",
    errors.StaleCursorError: "stale-cursor",
    errors.KeyReusedError: "idempotency-key-reused",
    errors.TooManyError: "queue-full",
}
_HTTP_KINDS = {404: "no-such-route", 405: "method-not-allowed", 413: "too-large", 422: "invalid-input"}
_MAX_FAULTS = 20
_RETRY_AFTER = {429: {"Retry-After": "10"}, 503: {"Retry-After": "1"}}


def problem(
    kind: str,
    detail: str,
    faults: Sequence[tuple[str, str]] = (),
    headers: Mapping[str, str] | None = None,
    status: int | None = None,
    **members: Any,
) -> Response:
    """`kind` is a key of STATUSES, which gives the status unless one is passed."""
    status = status or STATUSES[kind]
    body = {
        "type": PROBLEM_TYPE + kind,
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
    }
    if faults:
        body["errors"] = [{"field": field, "message": message} for field, message in faults[:_MAX_FAULTS]]
    headers = headers or _RETRY_AFTER.get(status, {})
    return Response(json.dumps(body | members) + "\n", status, headers, content_type=MEDIA_TYPE)


def answer_errors(app: Flask) -> None:
    app.register_error_handler(InputError, _refusal)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Exception, _fault)


def _refusal(error: InputError) -> Response:
    kind = next(_KINDS[each] for each in type(error).__mro__ if each in _KINDS)
    members: dict[str, Any] = {"current": error.current} if isinstance(error, errors.StaleError) else {}
    return problem(kind, str(error), [(error.field, str(error))] if error.field else [], **members)


def _fault(error: Exception) -> Response:
    if cause := outage(error):
        log.warning("%s", cause)
        if is_disk_full(error):
            cache.make_room()
            return problem("disk-full", cause)
        return problem(
            "misconfigured" if isinstance(error, errors.MisconfiguredError) else "unavailable", cause
        )
    log.error("A request failed.", exc_info=error)
    detail = "A fault in Pressmark. The log has the details, under this answer's X-Request-ID."
    return problem("internal-error", detail)


def _http_error(error: HTTPException) -> Response:
    # webargs leaves marshmallow's messages here, under the part of the request that they are about.
    messages = getattr(error, "data", {}).get("messages", {})
    if faults := [fault for part in messages.values() for fault in field_faults(part)]:
        detail = " ".join(f"{field}: {text}" if field else text for field, text in faults[:5])
    elif isinstance(error, RequestEntityTooLarge):
        limit = (request.max_content_length or 0) >> 20
        detail = (
            f"The request, or a field of its form, is too large. The limit on this request is {limit:,} MB. "
            "Send less at a time, or send books as a file."
        )
    elif isinstance(error, NotFound):
        detail = "There is no such route. /docs lists those there are."
    else:
        detail = error.description or ""
    status = error.code or 500
    kind = _HTTP_KINDS.get(status, "unreadable-request" if status < 500 else "internal-error")
    response = problem(kind, detail, faults, status=status)
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response
