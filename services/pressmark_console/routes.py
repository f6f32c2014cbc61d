"""The console's page and its files. They hold no data: the page is a client of the public API."""

from flask import Blueprint, Response

blueprint = Blueprint("console", __name__, static_folder="static", static_url_path="/console")

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # The browser itself then refuses to read any string as markup.
    "require-trusted-types-for 'script'",
)


@blueprint.get("/")
def page() -> Response:
    return blueprint.send_static_file("index.html")


@blueprint.after_request
def _restrict(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = "; ".join(_POLICY)
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
