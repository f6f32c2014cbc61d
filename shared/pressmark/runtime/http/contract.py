"""The OpenAPI document, made from the routes' schemas, and the page that shows it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import flask_smorest
from flask import Flask, jsonify
from flask_swagger_ui import get_swaggerui_blueprint

from pressmark import SERVICES
from pressmark.runtime.http import job_routes
from pressmark.runtime.http.access import OPEN, needs, scope_of
from pressmark.runtime.http.idempotency import HEADER, MAX_KEY_LENGTH
from pressmark.runtime.http.problems import MEDIA_TYPE
from pressmark.runtime.http.schemas import ProblemSchema
from pressmark.runtime.service import Service

_PROBLEM_EXAMPLE = {
    "type": "about:blank",
    "title": "Unprocessable Entity",
    "status": 422,
    "detail": "id: Missing data for required field.",
    "errors": [{"field": "id", "message": "Missing data for required field."}],
}
_KEY_PARAMETER = {
    "name": HEADER,
    "in": "header",
    "description": "Sending the same call with the same key again gives the first answer.",
    "schema": {"type": "string", "maxLength": MAX_KEY_LENGTH},
}
_KEY_SCHEME = {
    "type": "http",
    "scheme": "bearer",
    "description": "Made by `pressmark keys create`. A suite on loopback needs none until there is one.",
}


class _Api(flask_smorest.Api):
    def _register_responses(self) -> None:
        content = {MEDIA_TYPE: {"schema": ProblemSchema, "example": _PROBLEM_EXAMPLE}}
        self.spec.components.response("Problem", {"description": "The call failed.", "content": content})


def add_api(app: Flask, services: Sequence[Service]) -> None:
    """Registers the services' routes, with /openapi.json and /docs."""
    title = f"Pressmark {services[0].name} service" if len(services) == 1 else "Pressmark"
    app.config.update(API_TITLE=title, API_VERSION="1", OPENAPI_VERSION="3.1.0")
    description = "\n\n".join(service.description for service in services)
    api: Any = _Api(app, spec_kwargs={"info": {"description": description}})  # type: ignore[no-untyped-call]
    for service in services:
        for blueprint in service.blueprints:
            api.register_blueprint(blueprint)
        api.register_blueprint(
            job_routes.listing(f"{service.name} jobs", f"/v1/{service.name}/jobs", [service.name])
        )
    if len(services) == len(SERVICES):
        api.register_blueprint(job_routes.listing("all jobs", "/v1/jobs", SERVICES))
    api.register_blueprint(job_routes.blueprint)
    api.spec.components.security_scheme("key", _KEY_SCHEME)
    app.extensions["pressmark.contract"] = contract = _finished(api.spec.to_dict(), _scopes(app))
    app.add_url_rule("/openapi.json", "contract", needs(OPEN)(lambda: jsonify(contract)))
    # Without a validator the page sends the document to no outside site.
    options = {"app_name": title, "validatorUrl": None, "layout": "BaseLayout"}
    page = get_swaggerui_blueprint("/docs", "/openapi.json", options)
    page.scope = OPEN
    app.register_blueprint(page)


def _scopes(app: Flask) -> dict[tuple[str, str], str]:
    """By method and path, as the contract writes them."""
    return {
        (method.lower(), re.sub(r"<(?:[^<>]+:)?([^<>]+)>", r"{\1}", rule.rule)): scope_of(app, rule.endpoint)
        for rule in app.url_map.iter_rules()
        for method in rule.methods or ()
    }


def _finished(contract: dict[str, Any], scopes: Mapping[tuple[str, str], str]) -> dict[str, Any]:
    """Every error is a problem document, and every creating call takes a key."""
    for path, operations in contract["paths"].items():
        for method, operation in operations.items():
            if method == "parameters":
                continue
            operation["security"] = [{"key": [scopes[method, path]]}, {}]
            responses = {code: each for code, each in operation["responses"].items() if code.startswith("2")}
            operation["responses"] = {**responses, "default": {"$ref": "#/components/responses/Problem"}}
            if operation.pop("x-idempotent", False) or {"201", "202"} & responses.keys():
                operation.setdefault("parameters", []).append(_KEY_PARAMETER)
    return contract
