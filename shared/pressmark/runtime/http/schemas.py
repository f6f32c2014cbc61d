"""The shapes that all services share."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar
from zlib import crc32

from flask_smorest.fields import Upload
from marshmallow import Schema, ValidationError, fields, validate
from werkzeug.datastructures import FileStorage

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.document_schema import DocumentSchema
from pressmark.runtime.errors import NO_CURSOR
from pressmark.runtime.jobs.store import STATUSES

T = TypeVar("T")

MAX_PAGE = 1000
MAX_BATCH = 1000
BINARY = {"type": "string", "format": "binary", "contentMediaType": "application/octet-stream"}
EXAMPLE_BOOK = {
    "id": "9780000000002",
    "title": "Fire Beneath the Ice",
    "toc": ["Volcanoes under glaciers", "Magma meets meltwater", "Inside the caldera"],
}
_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"
_NAME_RULE = "up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or a digit"


class _Pattern(validate.Regexp):
    """Matches the whole value. Python's `$` would allow a final newline, which the contract does not."""

    def __call__(self, value: Any) -> Any:
        if not self.regex.fullmatch(value):
            raise ValidationError(self.error)
        return value


def about(description: str, **metadata: Any) -> dict[str, Any]:
    """A field's `metadata`."""
    return {"description": description, **metadata}


def name_field(description: str, **options: Any) -> fields.String:
    rule = _Pattern(f"^{_NAME}$", error=f"Must be {_NAME_RULE}.")
    return fields.String(validate=rule, metadata=about(description), **options)


def reference_field(description: str, **options: Any) -> fields.String:
    rule = _Pattern(rf"^{_NAME}(@[0-9]{{1,9}})?$", error="Must be a name, or name@version.")
    return fields.String(validate=rule, metadata=about(f"{description} `name` or `name@3`."), **options)


def whole_number(description: str, least: int, most: int, **options: Any) -> fields.Integer:
    """For JSON bodies, where 2.5 or "3" is a mistake."""
    rule = validate.Range(least, most)
    return fields.Integer(strict=True, validate=rule, metadata=about(description), **options)


def time_field(**options: Any) -> fields.String:
    return fields.String(metadata={"format": "date-time"}, **options)


def promote_field() -> fields.Boolean:
    return fields.Boolean(load_default=True, metadata=about("Make the new version the current one."))


class FileField(Upload):
    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(metadata=about(description), **{"required": True, **options})  # type: ignore[no-untyped-call]

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> FileStorage:
        if not isinstance(value, FileStorage):
            raise ValidationError("Must be a file, as curl -F file=@PATH sends it.")
        return value


class _Columns(fields.String):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return fields.Dict(fields.String(), fields.String()).deserialize(json.loads(value))
        except (TypeError, ValueError, RecursionError):
            raise ValidationError('Must be a JSON object, such as {"Blurb": "description"}.') from None


def columns_field() -> fields.String:
    return _Columns(metadata=about("For tables: a JSON object from a column's name to a document's field."))


class FaultSchema(Schema):
    field = fields.String(required=True)
    message = fields.String(required=True)


class ProblemSchema(Schema):
    """An RFC 9457 problem document."""

    type = fields.String(metadata=about("The kind of problem. It never changes, so match on it."))
    title = fields.String(required=True)
    status = fields.Integer()
    detail = fields.String(required=True, metadata=about("The cause and, where there is one, the cure."))
    errors = fields.List(fields.Nested(FaultSchema))
    current = fields.Dict(metadata=about("For `stale-write`: the thing as it is now."))


def _wrapped(key: str) -> str:
    """A text key as a cursor. The checksum tells it from any other text."""
    content = key.encode()
    return urlsafe_b64encode(content + crc32(content).to_bytes(4)).decode().rstrip("=")


class _Cursor(fields.String):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        with suppress(ValueError):
            key = urlsafe_b64decode(f"{value}==")[:-4].decode()
            if not value or (_wrapped(key) == value and "\0" not in key):
                return key
        raise ValidationError(NO_CURSOR)


class PagingSchema(Schema):
    limit = fields.Integer(load_default=100, validate=validate.Range(1, MAX_PAGE))
    cursor = _Cursor(metadata=about("The `next_cursor` of the page before."))


class CountedPagingSchema(PagingSchema):
    """For lists whose cursor is a number."""

    cursor = fields.Integer(  # type: ignore[assignment]
        load_default=0,
        validate=validate.Range(0, 2**62),
        metadata=about("The `next_cursor` of the page before."),
    )


def list_of(item: type[Schema], **more: fields.Field[Any]) -> type[Schema]:
    """The schema of a page of items. Make each once: the contract names it after the item."""
    return Schema.from_dict(
        {
            "items": fields.List(fields.Nested(item), required=True),
            "next_cursor": fields.String(required=True, allow_none=True),
            **more,
        },
        name=item.__name__.removesuffix("Schema") + "List",
    )


def page(
    found: Sequence[T], limit: int, cursor_of: Callable[[T], object], show: Callable[[T], Any]
) -> dict[str, Any]:
    """`found` holds up to one item more than `limit`, which tells that there is a next page.

    A text key goes with `PagingSchema`, and a number with `CountedPagingSchema`.
    """
    next_cursor = None
    if len(found) > limit:
        key = cursor_of(found[limit - 1])
        next_cursor = _wrapped(key) if isinstance(key, str) else str(key)
    return {"items": [show(item) for item in found[:limit]], "next_cursor": next_cursor}


def page_of_all(
    every: Sequence[T], paging: dict[str, Any], show: Callable[[T], Any] = lambda item: item
) -> dict[str, Any]:
    """A page of a list that cannot change, under a `CountedPagingSchema`."""
    start, stop = paging["cursor"], paging["cursor"] + paging["limit"]
    if start > len(every):
        raise InputError(NO_CURSOR, field="cursor")
    next_cursor = str(stop) if stop < len(every) else None
    return {"items": [show(item) for item in every[start:stop]], "next_cursor": next_cursor}


def documents_field(**options: Any) -> fields.List[Document]:
    return _Batch(fields.Nested(DocumentSchema), validate=validate.Length(max=MAX_BATCH), **options)


class _Batch(fields.List[Document]):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> list[Any]:
        check_batch(value)
        return super()._deserialize(value, *args, **kwargs)


def check_batch(value: object) -> None:
    """Before any document of it is looked at, so that the refusal is quick."""
    if isinstance(value, list) and len(value) > MAX_BATCH:
        raise ValidationError(f"At most {MAX_BATCH:,} documents a call. Send more calls, or use a job.")


class BookSchema(Schema):
    id = fields.String(required=True)
    title = fields.String(required=True, allow_none=True)


class RejectionSchema(Schema):
    position = fields.Integer(required=True, metadata=about("Counts from 1."))
    reason = fields.String(required=True)


class QuerySchema(Schema):
    q = fields.String(metadata=about('Words, "phrases", AND, OR, NOT, brackets and title:word.'))


class CorpusSelectionSchema(QuerySchema):
    """A corpus, or those of its books that a query finds."""

    corpus = name_field("The corpus.", required=True)


class DeletedSchema(Schema):
    deleted = fields.List(fields.String(), required=True, metadata=about("What is gone."))


class ProgressSchema(Schema):
    done = fields.Integer(required=True)
    total = fields.Integer(required=True, allow_none=True, metadata=about("Null until it is known."))
    stage = fields.String(metadata=about("What the job is doing, and so what `done` counts."))
    waiting_for = fields.String(metadata=about("Why it is queued again: something that it needs is away."))
    kept = fields.Dict(
        fields.String(),
        fields.Integer(),
        metadata=about("What an import has stored so far, even if cancelled."),
    )
    trace = fields.List(
        fields.List(fields.Float()),
        metadata=about("While a model trains: pairs of sweep and log-likelihood per token."),
    )


class JobSchema(Schema):
    id = fields.String(required=True)
    kind = fields.String(required=True)
    status = fields.String(required=True, validate=validate.OneOf(STATUSES))
    target = fields.String(allow_none=True, metadata=about("What the job builds or works on."))
    progress = fields.Nested(ProgressSchema, required=True)
    result = fields.Dict(required=True, allow_none=True, metadata=about("Set once it has succeeded."))
    error = fields.Nested(ProblemSchema, required=True, allow_none=True)
    attempts = fields.Integer(required=True, metadata=about("How often a worker has taken it up."))
    created_at = time_field(required=True)
    started_at = time_field(required=True, allow_none=True)
    finished_at = time_field(required=True, allow_none=True)


class VersionSchema(Schema):
    id = fields.String(required=True)
    version = fields.Integer(required=True)
    reference = fields.String(required=True, metadata=about("`name@version`."))
    current = fields.Boolean(required=True)
    created_at = time_field(required=True)


def built_schema(version: type[VersionSchema], name: str, **more: fields.Field[Any]) -> type[Schema]:
    """The schema of `Versions.built`'s result: what is known of a version before it is published."""
    known = {
        key: each for key, each in version._declared_fields.items() if key not in ("current", "created_at")
    }
    return Schema.from_dict({**known, **more}, name=name)


class CurrentSchema(Schema):
    version = whole_number("The version that the bare name shall mean.", 1, 10**9 - 1, required=True)


class HoldSchema(Schema):
    seconds = whole_number(
        "When the hold lapses; null for never.", 1, 10**8, load_default=None, allow_none=True
    )
