"""flask-smorest's blueprint, with Pressmark's way of reading a request."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

import flask_smorest
import orjson
from flask import Request, Response, request
from marshmallow import EXCLUDE, RAISE, Schema, ValidationError
from webargs.flaskparser import FlaskParser
from webargs.multidictproxy import MultiDictProxy
from werkzeug.datastructures import CombinedMultiDict
from werkzeug.exceptions import BadRequest

from pressmark.errors import InputError
from pressmark.formats.document_schema import parse_document
from pressmark.runtime.http.downloads import media_type
from pressmark.runtime.http.schemas import BINARY, MAX_BATCH

_NO_TEXT = re.compile("[\0\ud800-\udfff]")
_SHORT_OPTIONS = 2000

View = TypeVar("View", bound=Callable[..., Any])


def json_body() -> dict[str, Any]:
    """The body as JSON, whatever its Content-Type says: `curl -d` calls it a form."""
    if request.mimetype == "multipart/form-data":
        raise BadRequest("This call takes a JSON body, not a multipart form.")
    try:
        body = json.loads(request.get_data() or b"{}")
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadRequest(f"The body is not valid JSON: {error.msg} at {place}.") from None
    except UnicodeDecodeError:
        raise BadRequest("The body is not UTF-8. JSON must be.") from None
    except (RecursionError, ValueError):
        raise BadRequest("The body's JSON is nested too deeply, or has a number too long.") from None
    if not isinstance(body, dict):
        raise BadRequest("The body must be a JSON object.")
    return body


def quick_json(value: Any) -> Response:
    """For the answers whose speed matters: it takes numpy arrays, and skips marshmallow."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    return Response(orjson.dumps(value, option=options), content_type="application/json")


def _check_text(fields: dict[str, Any]) -> None:
    """JSON can spell two things that are no text, and that no database takes."""
    for field, value in fields.items():
        waiting = [field, value]
        while waiting:
            each = waiting.pop()
            if isinstance(each, dict | list):
                waiting += [*each, *each.values()] if isinstance(each, dict) else each
            elif isinstance(each, str) and _NO_TEXT.search(each):
                raise InputError("A null character or half of a surrogate pair is no text.", field=field)


def _without_nulls(body: dict[str, Any]) -> dict[str, Any]:
    # Many clients write null for an option that is not set.
    body = {name: value for name, value in body.items() if value is not None}
    # Documents are checked one by one, and stored as JSON, which can hold a null character.
    _check_text({name: value for name, value in body.items() if name not in ("document", "documents")})
    return body


class _Parser(FlaskParser):
    # A misspelt option is an error: ignoring it would give a wrong result without a word.
    DEFAULT_UNKNOWN_BY_LOCATION = {"json": RAISE, "query": RAISE, "files": RAISE, "form": EXCLUDE}  # noqa: RUF012

    def load_json(self, req: Request, schema: Schema) -> Any:
        return _without_nulls(json_body())

    def load_files(self, req: Request, schema: Schema) -> Any:
        """A multipart form's files and fields together."""
        if req.mimetype != "multipart/form-data":
            raise BadRequest("This call takes a multipart form with a `file`, as curl -F file=@PATH sends.")
        _check_text(request.form.to_dict(flat=False))
        return MultiDictProxy(CombinedMultiDict([req.files, req.form]), schema)


parser = _Parser()


def books_request(schema: Schema) -> dict[str, Any]:
    """A JSON body of `documents` and options. Callers repeat their options, so those are checked once."""
    body = json_body()
    documents = body.pop("documents", None)
    if (
        type(documents) is list
        and len(documents) <= MAX_BATCH
        and len(key := json.dumps(body)) < _SHORT_OPTIONS
    ):
        with suppress(ValidationError, InputError):
            return {**_options(schema, key), "documents": list(map(parse_document, documents))}
    return parser.parse(schema, location="json")  # type: ignore[no-any-return]


@lru_cache(maxsize=256)
def _options(schema: Schema, key: str) -> dict[str, Any]:
    return schema.load({**_without_nulls(json.loads(key)), "documents": []})  # type: ignore[no-any-return]


class Blueprint(flask_smorest.Blueprint):
    ARGUMENTS_PARSER = parser

    def arguments(self, schema: type[Schema], **options: Any) -> Callable[[View], View]:
        """Given a class, webargs would build the schema and those nested in it for each request."""
        return super().arguments(schema(), **options)  # type: ignore[no-any-return, no-untyped-call]

    def download(self, *suffixes: str) -> Callable[[View], View]:
        """In place of `response`, for a view that answers with a file of one of these kinds."""
        content = {media_type(suffix): {"schema": BINARY} for suffix in suffixes}
        return self.doc(responses={"200": {"description": "OK", "content": content}})

    if TYPE_CHECKING:  # flask-smorest has no annotations

        def __init__(self, name: str, import_name: str, *, url_prefix: str, description: str) -> None: ...
        def response(self, status: int, schema: Any = None, **options: Any) -> Callable[[View], View]: ...  # type: ignore[override]
        @staticmethod
        def doc(**operation: Any) -> Callable[[View], View]: ...
