"""One Flask application for one service, or for several behind one port."""

from collections.abc import Callable, Sequence
from typing import Any

from flask import Blueprint, Flask
from flask.json.provider import DefaultJSONProvider
from werkzeug.routing import BaseConverter

from pressmark.runtime.http.access import OPEN, control_access
from pressmark.runtime.http.contract import add_api
from pressmark.runtime.http.guards import guard
from pressmark.runtime.http.observing import add_probes, follow_requests
from pressmark.runtime.http.problems import answer_errors
from pressmark.runtime.jobs.store import Jobs
from pressmark.runtime.service import Service


class _Flask(Flask):
    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view or hook is a coroutine, and Flask would inspect each of them on every request."""
        return func


class _Json(DefaultJSONProvider):
    sort_keys = False


class _AnyText(BaseConverter):
    """For ids that users chose, which may hold slashes anywhere."""

    regex = ".+"
    part_isolating = False


def create_app(services: Sequence[Service], pages: Sequence[Blueprint] = ()) -> Flask:
    """`pages` serve files that hold no data, and need no key."""
    app = _Flask("pressmark", static_folder=None)
    app.json = _Json(app)
    app.url_map.merge_slashes = False
    app.url_map.converters["text"] = _AnyText
    app.extensions["pressmark.jobs"] = {service.name: Jobs(service.resources) for service in services}
    follow_requests(app)
    control_access(app)
    guard(app)
    add_api(app, services)
    add_probes(app, services)
    for page in pages:
        page.scope = OPEN  # type: ignore[attr-defined]
        app.register_blueprint(page)
    answer_errors(app)
    return app
