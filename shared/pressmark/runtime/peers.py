"""Calls to another service, through its public API."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import httpx

from pressmark.client.transport import ApiError, Transport, UnreachableError, route
from pressmark.errors import InputError
from pressmark.runtime import keys, logs
from pressmark.runtime.errors import ConflictError, MisconfiguredError, NotFoundError, UnavailableError
from pressmark.runtime.settings import settings

OWNERS = {
    "corpora": "corpus",
    "vocabularies": "corpus",
    "models": "training",
    "classifiers": "classification",
}

_in_process: dict[str, WSGIApplication] = {}


def serve_in_process(service: str, application: WSGIApplication) -> None:
    """Calls to this service skip HTTP, where a server's threads could all be waiting for the same server."""

    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # WSGI wants the path's UTF-8 bytes as Latin-1 characters, and httpx gives the decoded text.
        environ["PATH_INFO"] = environ["PATH_INFO"].encode().decode("latin-1")
        return application(environ, start_response)

    _in_process[service] = call


def get(collection: str, *segments: object, field: str | None = None, **params: Any) -> Any:
    """`field` is the field of the caller's own request to blame for a refusal."""
    with _owner(collection, field) as owner:
        # As part of an address, such a name would lead to another route.
        if segments and (not (name := str(segments[0])) or "/" in name):
            raise NotFoundError(f"None of the {collection} is named {name!r}.", field=field)
        return owner.call("GET", route(collection, *segments), params=params)


def send(method: str, collection: str, *segments: object, body: Any = None) -> Any:
    with _owner(collection) as owner:
        return owner.call(method, route(collection, *segments), json=body)


def pages(collection: str, *segments: object, **params: Any) -> Iterator[Any]:
    with _owner(collection) as owner:
        yield from owner.pages(route(collection, *segments), **params)


def download(target: Path, collection: str, *segments: object, **params: Any) -> httpx.Headers:
    with _owner(collection) as owner:
        return owner.download(route(collection, *segments), target, **params)


@contextmanager
def streaming(collection: str, *segments: object, **params: Any) -> Iterator[httpx.Response]:
    with _owner(collection) as owner, owner.stream("GET", route(collection, *segments), params=params) as got:
        yield got


@contextmanager
def _owner(collection: str, field: str | None = None) -> Iterator[Transport]:
    service = OWNERS[collection]
    try:
        yield _transport(service)
    except UnreachableError as error:
        raise UnavailableError(f"The {service} service does not answer. Try again shortly.") from error
    except ApiError as error:
        if error.status in (401, 403):
            cure = "Give all services and workers the same PRESSMARK_SERVICE_KEY."
            raise MisconfiguredError(f"The {service} service refuses this service's key. {cure}") from None
        if error.status >= 500:
            raise
        refusal = {404: NotFoundError, 409: ConflictError}.get(error.status, InputError)
        raise refusal(str(error), field=field) from None


@cache
def _transport(service: str) -> Transport:
    url = {"corpus": settings().corpus_url, "training": settings().training_url}[service]
    inside = httpx.WSGITransport(_in_process[service]) if service in _in_process else None
    return Transport(
        "http://localhost" if inside else url, api_key=keys.service_key(), headers=_tracing, transport=inside
    )


def _tracing() -> dict[str, str]:
    request_id = logs.request_id.get()
    return {logs.REQUEST_ID_HEADER: request_id} if request_id else {}
