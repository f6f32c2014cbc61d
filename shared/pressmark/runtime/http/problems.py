"""Every error as an RFC 9457 problem document."""

import json
import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from pressmark.errors import InputError
from pressmark.formats.document_schema import field_faults
from pressmark.runtime.errors import ConflictError, NotFoundError, TooManyError, outage

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_MAX_FAULTS = 20
_STATUSES = {NotFoundError: 404, ConflictError: 409, TooManyError: 429}
_RETRY_AFTER = {429: {"Retry-After": "10"}, 503: {"Retry-After": "1"}}


def problem(
    status: int, detail: str, faults: Sequence[tuple[str, str]] = (), headers: Mapping[str, str] | None = None
) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    if faults:
        body["errors"] = [{"field": field, "message": message} for field, message in faults[:_MAX_FAULTS]]
    headers = headers or _RETRY_AFTER.get(status, {})
    return Response(json.dumps(body) + "\n", status, headers, content_type=MEDIA_TYPE)


def answer_errors(app: Flask) -> None:
    app.register_error_handler(InputError, _refusal)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Exception, _fault)


def _refusal(error: InputError) -> Response:
    return problem(
        _STATUSES.get(type(error), 422), str(error), [(error.field, str(error))] if error.field else []
    )


def _fault(error: Exception) -> Response:
    if cause := outage(error):
        log.warning("%s", cause)
        return problem(503, cause)
    log.error("A request failed.", exc_info=error)
    return problem(500, "A fault in Pressmark. The log has the details, under this answer's X-Request-ID.")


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
    response = problem(error.code or 500, detail, faults)
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response
