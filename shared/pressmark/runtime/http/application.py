"""One Flask application for one service, or for several behind one port."""

from collections.abc import Sequence
from typing import Any

from flask import Flask
from flask.json.provider import DefaultJSONProvider
from werkzeug.routing import BaseConverter

from pressmark import __version__
from pressmark.runtime.broker import broker
from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.http.contract import add_api
from pressmark.runtime.http.guards import guard
from pressmark.runtime.http.problems import answer_errors
from pressmark.runtime.jobs.store import Jobs
from pressmark.runtime.service import Service


class _Json(DefaultJSONProvider):
    sort_keys = False


class _AnyText(BaseConverter):
    """For ids that users chose, which may hold slashes anywhere."""

    regex = ".+"
    part_isolating = False


def create_app(services: Sequence[Service]) -> Flask:
    app = Flask("pressmark", static_folder=None)
    app.json = _Json(app)
    app.url_map.merge_slashes = False
    app.url_map.converters["text"] = _AnyText
    app.extensions["pressmark.jobs"] = {service.name: Jobs(service.resources) for service in services}
    guard(app)
    add_api(app, services)
    answer_errors(app)

    @app.get("/healthz")
    def alive() -> dict[str, Any]:
        return {"status": "alive"}

    @app.get("/readyz")
    def ready() -> dict[str, Any]:
        """No request is answered before the services are prepared, so only their stores are left to ask."""
        for service in services:
            with service.resources.database.read() as db:
                db.execute(service.resources.tables.jobs.select().limit(0))
        if not broker().is_up():
            raise UnavailableError("The broker does not answer, so jobs wait. Other requests are served.")
        return {"status": "ready", "version": __version__, "services": [each.name for each in services]}

    return app
