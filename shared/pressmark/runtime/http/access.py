"""Who may make a call: anyone on this machine until there is a key, and from then on a key with its scope."""

from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, request

from pressmark.runtime import keys
from pressmark.runtime.broker import broker
from pressmark.runtime.http.blueprint import View
from pressmark.runtime.http.problems import problem
from pressmark.runtime.settings import is_loopback

OPEN = "open"
"""In place of a scope, for what holds no data: the probes, the contract, and the console's own files."""
CALLER = "pressmark.caller"
"""The key of a request's environ that holds the name of its API key."""
_DEFAULT_SCOPE = "write"
_CHALLENGE = {"WWW-Authenticate": 'Bearer realm="Pressmark"'}


def needs(scope: str) -> Callable[[View], View]:
    """Marks a view that needs another scope than `write`. Put it next to the function."""

    def mark(view: View) -> View:
        view.scope = scope  # type: ignore[attr-defined]
        return view

    return mark


def caller_name() -> str | None:
    """The name of the current request's API key. None on a suite that has no keys."""
    return request.environ.get(CALLER)


def scope_of(app: Flask, endpoint: str | None) -> str:
    if endpoint is None:  # no route, so all that there is to get is a 404 or 405
        return OPEN
    blueprint = app.blueprints.get(endpoint.rpartition(".")[0])
    return str(getattr(app.view_functions[endpoint], "scope", getattr(blueprint, "scope", _DEFAULT_SCOPE)))


def control_access(app: Flask) -> None:
    ring = app.extensions["pressmark.keys"] = keys.KeyRing()

    @app.before_request
    def check() -> Response | None:
        is_required, callers = ring.now()
        if not is_required:
            return _refuse_other_sites()
        scope = scope_of(current_app, request.endpoint)
        if scope == OPEN:
            return None
        key = _given_key()
        if not key:
            return problem(
                "unauthenticated",
                "This suite needs an API key. Send `Authorization: Bearer KEY`.",
                headers=_CHALLENGE,
            )
        caller = callers.get(keys.digest(key))
        if caller is None:
            return problem(
                "unauthenticated", "The API key is unknown, or has been revoked.", headers=_CHALLENGE
            )
        request.environ[CALLER] = caller.name
        if not caller.may(scope):
            return problem(
                "insufficient-scope",
                f"This call needs a key with the scope {scope}. This key's is {caller.scope}.",
            )
        if caller.rate_limit and (seconds := broker().spend(caller.name, caller.rate_limit)):
            detail = f"This key may make {caller.rate_limit:,} requests a minute. Try again in {seconds} s."
            return problem("rate-limited", detail, headers={"Retry-After": str(seconds)})
        return None


def _given_key() -> str | None:
    given = request.authorization
    if given is None:
        return None
    if given.type == "bearer":
        return given.token
    # Annif's clients can set no header, but they can put a key in the address. A browser repeats such
    # credentials unasked, so they count nowhere else.
    if given.type == "basic" and request.path.startswith("/annif/"):
        return given.password or given.username
    return None


def _refuse_other_sites() -> Response | None:
    """Refuses a foreign Host or Origin, which guards a keyless suite against DNS rebinding and forms."""
    host = request.environ.get("HTTP_HOST", "localhost")
    if not _is_this_machine(host):
        return problem("foreign-site", "The Host header is not this machine's. Call 127.0.0.1 or localhost.")
    origin = request.environ.get("HTTP_ORIGIN")
    if origin is not None and origin.lower() != f"{request.scheme}://{host}".lower():
        return problem(
            "foreign-site", "The Origin header names another site. Other sites' pages may not call this API."
        )
    return None


@lru_cache(maxsize=16)
def _is_this_machine(host: str) -> bool:
    try:
        return "@" not in host and is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
