"""Checking a document that a user wrote as JSON."""

import json
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import orjson
from marshmallow import Schema, ValidationError, fields, post_load, validate

from pressmark.document import MAX_CHARACTERS, Document
from pressmark.errors import InputError
from pressmark.formats.dewey import dewey_number

MAX_ID_LENGTH = 500


class _Label(fields.String):
    """A subject's code, which exports write as a number where it is Dewey's."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        return super()._deserialize(str(value) if type(value) in (int, float) else value, *args, **kwargs)


class _Code(fields.String):
    """An identifier, which exports often write as a number."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        return super()._deserialize(str(value) if type(value) is int else value, *args, **kwargs)


def _printable(value: str) -> None:
    if not value.strip() or any(unicodedata.category(character) == "Cc" for character in value):
        raise ValidationError("Must not be blank or hold control characters.")


def _text(description: str) -> fields.String:
    return fields.String(allow_none=True, metadata={"description": description})


def _texts(description: str) -> fields.List[str]:
    return fields.List(fields.String(), allow_none=True, metadata={"description": description})


class DocumentSchema(Schema):
    """A book. Any one text field is enough."""

    error_messages = {"unknown": "Unknown field. Keep data of your own under metadata."}  # noqa: RUF012

    id = _Code(
        allow_none=True,
        validate=[validate.Length(max=MAX_ID_LENGTH), _printable],
        metadata={"description": "Your name for the book; optional where nothing is stored."},
    )
    title = _text("The main title.")
    subtitle = _text("The subtitle.")
    toc = _texts("The table of contents, one entry an item.")
    description = _text("The blurb or abstract.")
    text = _text("Any other text.")
    language = _text("The book's language, such as en.")
    isbn = _Code(allow_none=True)
    keywords = _texts("The publisher's keywords.")
    series = _text("The series' title.")
    audience = _text("Who it is for: children, teen or adult.")
    age_range = _Code(allow_none=True, metadata={"description": "The readers' age, such as 8-12 or 14+."})
    form = fields.String(allow_none=True, validate=validate.OneOf(["fiction", "non-fiction"]))
    subjects = fields.Dict(
        fields.String(),
        fields.List(_Label()),
        allow_none=True,
        metadata={"description": "Existing labels by scheme. They are never read as text."},
    )
    metadata = fields.Dict(allow_none=True, metadata={"description": "Your own data, kept as it is."})

    def load(self, data: Any, **options: Any) -> Any:
        """Most documents are plain texts, for which going through every field would change nothing."""
        if type(data) is dict and not options.get("many") and all(map(_is_plain, data, data.values())):
            with suppress(orjson.JSONEncodeError):  # half of a surrogate pair
                if len(orjson.dumps(data)) < MAX_CHARACTERS // 2:
                    return Document.from_json(data)
        return super().load(data, **options)

    @post_load
    def _document(self, values: dict[str, Any], **_: Any) -> Document:
        try:
            size = len(json.dumps(values, ensure_ascii=False, allow_nan=False).encode().decode())
        except ValueError:
            raise ValidationError("Holds NaN, infinity or half of a surrogate pair.") from None
        if size > MAX_CHARACTERS:
            raise ValidationError(f"Longer than the limit of {MAX_CHARACTERS:,} characters.")
        if numbers := (values.get("subjects") or {}).get("ddc"):
            values["subjects"]["ddc"] = list(map(dewey_number, numbers))
        return Document.from_json(values)


_SCHEMA = DocumentSchema()
_PLAIN = {
    name
    for name, field in _SCHEMA.fields.items()
    if isinstance(field, fields.String) and not field.validators
}
_PLAIN_LISTS = {name for name, field in _SCHEMA.fields.items() if isinstance(field, fields.List)}


def _are_texts(values: Iterable[object]) -> bool:
    return set(map(type, values)) <= {str}


def _is_plain(name: str, value: object) -> bool:
    if type(value) is list:
        return name in _PLAIN_LISTS and _are_texts(value)
    if name == "subjects" and type(value) is dict:
        are_lists = all(type(codes) is list and _are_texts(codes) for codes in value.values())
        return _are_texts(value) and are_lists and all(dewey_number(n) == n for n in value.get("ddc", ()))
    if name == "id" and type(value) is str:
        return 0 < len(value) <= MAX_ID_LENGTH and value.isprintable() and not value.isspace()
    return name in _PLAIN and type(value) is str


def parse_document(value: object) -> Document:
    """Raises an InputError that names each wrong field."""
    if not isinstance(value, dict):
        raise InputError("A document must be a JSON object.")
    try:
        document: Document = _SCHEMA.load(value)
    except ValidationError as error:
        faults = field_faults(error.messages)
        raise InputError(" ".join(f"{f}: {text}" if f else text for f, text in faults[:5])) from None
    return document


def field_faults(messages: Any, path: tuple[str, ...] = ()) -> list[tuple[str, str]]:
    """marshmallow's nested messages as (dotted field, message) pairs."""
    if isinstance(messages, dict):
        return [
            fault
            for key, inner in messages.items()
            for fault in field_faults(inner, path if key == "_schema" else (*path, str(key)))
        ]
    if isinstance(messages, list):
        return [fault for inner in messages for fault in field_faults(inner, path)]
    return [(".".join(path), str(messages))]
