"""The OpenAPI document, made from the routes' schemas, and the page that shows it."""

import re
from collections.abc import Sequence
from typing import Any

import flask_smorest
from flask import Flask, jsonify
from flask_swagger_ui import get_swaggerui_blueprint

from pressmark import SERVICES
from pressmark.runtime.errors import PROBLEM_TYPE
from pressmark.runtime.http import answer_schemas, job_routes
from pressmark.runtime.http.access import OPEN, needs, scope_of
from pressmark.runtime.http.downloads import BYTES
from pressmark.runtime.http.idempotency import HEADER, MAX_KEY_LENGTH
from pressmark.runtime.http.problems import MEDIA_TYPE, STATUSES
from pressmark.runtime.http.schemas import BINARY, ProblemSchema
from pressmark.runtime.logs import REQUEST_ID_HEADER
from pressmark.runtime.service import Service

_PROBLEM_EXAMPLE = {
    "type": f"{PROBLEM_TYPE}invalid-input",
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
_REQUEST_ID_PARAMETER = {
    "name": REQUEST_ID_HEADER,
    "in": "header",
    "description": "Your id for the call, which the answer and the logs repeat.",
    "schema": {"type": "string"},
}
_KEY_SCHEME = {
    "type": "http",
    "scheme": "bearer",
    "description": "Made by `pressmark keys create`. A suite on loopback needs none until there is one.",
}


class _Api(flask_smorest.Api):
    def _register_responses(self) -> None:
        content = {MEDIA_TYPE: {"schema": ProblemSchema, "example": _PROBLEM_EXAMPLE}}
        kinds = ", ".join(f"`{kind}` ({status})" for kind, status in STATUSES.items())
        description = f"The call failed. `type` is `{PROBLEM_TYPE}` followed by one of: {kinds}."
        self.spec.components.response("Problem", {"description": description, "content": content})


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
    app.extensions["pressmark.contract"] = contract = _document(app, api, services)
    show = needs(OPEN)(lambda: jsonify(contract))
    for path in ("/openapi.json", *(_address(service.name) for service in services)):
        app.add_url_rule(path, "contract", show)
    _add_page(app, title, [service.name for service in services])


def _address(service: str) -> str:
    """Where a service's contract is found behind a gateway, which routes by path."""
    return f"/v1/{service}/openapi.json"


def _add_page(app: Flask, title: str, names: Sequence[str]) -> None:
    # Without a validator the page sends the document to no outside site.
    options: dict[str, Any] = {"app_name": title, "validatorUrl": None, "layout": "BaseLayout"}
    if len(names) < len(SERVICES):
        urls = [{"name": name, "url": _address(name)} for name in SERVICES]
        options |= {"layout": "StandaloneLayout", "urls": urls, "urls.primaryName": (names or SERVICES)[0]}
    page = get_swaggerui_blueprint("/docs", "/openapi.json", options)
    page.scope = OPEN
    app.register_blueprint(page)


def _document(app: Flask, api: Any, services: Sequence[Service]) -> dict[str, Any]:
    refer = api.ma_plugin.converter.resolve_nested_schema
    results = [(kind.name, refer(kind.result)) for each in services for kind in each.jobs if kind.result]
    events = {event: refer(body) for each in services for event, body in each.webhooks.items()}
    contract: dict[str, Any] = api.spec.to_dict()
    for rule in app.url_map.iter_rules():
        operations = contract["paths"].get(re.sub(r"<(?:[^<>]+:)?([^<>]+)>", r"{\1}", rule.rule), {})
        for method in operations.keys() & {each.lower() for each in rule.methods or ()}:
            _complete(operations[method], rule.endpoint, scope_of(app, rule.endpoint))
    answer_schemas.add_job_kinds(contract, results)
    if events:
        contract["webhooks"] = {event: answer_schemas.webhook(event, body) for event, body in events.items()}
    answer_schemas.allow_further_fields(contract)
    return contract


def _complete(operation: dict[str, Any], endpoint: str, scope: str) -> None:
    """Adds what every operation has: an id, its scope, the problem document, and a key if it creates."""
    # The names of the blueprint and the view, which Flask keeps unique. Renaming either breaks clients.
    operation["operationId"] = re.sub(r"\W+", "_", endpoint)
    operation["security"] = [{"key": [scope]}, {}]
    responses = {code: each for code, each in operation["responses"].items() if code.startswith("2")}
    for response in responses.values():
        # Generators know few media types, and take the first that they know. Any download is also bytes.
        if any(each.get("schema") == BINARY for each in response.get("content", {}).values()):
            response["content"] = {BYTES: {"schema": BINARY}, **response["content"]}
    operation["responses"] = {**responses, "default": {"$ref": "#/components/responses/Problem"}}
    if operation.pop("x-idempotent", False) or {"201", "202"} & responses.keys():
        operation.setdefault("parameters", []).append(_KEY_PARAMETER)
    elif len(operation.get("requestBody", {}).get("content", ())) > 1:
        # Every call takes it. For a choice of bodies with no optional parameter, openapi-python-client
        # writes a module that cannot be imported.
        operation.setdefault("parameters", []).append(_REQUEST_ID_PARAMETER)
