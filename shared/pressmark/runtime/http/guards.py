"""What keeps other machines and other web sites out, and bounds what a request may bring."""

from urllib.parse import urlsplit

from flask import Flask, Response, request

from pressmark.runtime.http.problems import problem
from pressmark.runtime.settings import is_loopback, settings

MAX_URL_LENGTH = 65_536


def guard(app: Flask) -> None:
    app.config["MAX_FORM_MEMORY_SIZE"] = settings().max_body_bytes
    app.before_request(_check)
    app.after_request(_harden)


def _check() -> Response | None:
    # A web page can point a name of its own at 127.0.0.1 (DNS rebinding), or post a form there.
    host = request.environ.get("HTTP_HOST", "localhost")
    if not is_loopback(_host_name(host)):
        return problem(403, "The Host header is not this machine's. Call 127.0.0.1 or localhost.")
    origin = request.environ.get("HTTP_ORIGIN")
    if origin is not None and origin.lower() != f"{request.scheme}://{host}".lower():
        return problem(403, "The Origin header names another site. Other sites' pages may not call this API.")
    if len(request.environ.get("RAW_URI", "")) > MAX_URL_LENGTH:
        return problem(414, f"The address is longer than the limit of {MAX_URL_LENGTH:,} characters.")
    is_upload = request.mimetype == "multipart/form-data"
    request.max_content_length = settings().max_upload_bytes if is_upload else settings().max_body_bytes
    return None


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _harden(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["X-Frame-Options"] = "DENY"
    return response
