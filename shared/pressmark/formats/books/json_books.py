"""Documents as JSON: one a line, one alone, an array, or an object with an array under "documents".

Records of MARC-in-JSON may stand in place of documents.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from pressmark.errors import InputError
from pressmark.formats.books.marc import bibliographic
from pressmark.formats.books.marc.records import parse_json
from pressmark.formats.books.streams.source import Source, split_after
from pressmark.formats.books.text_books import ANNIF
from pressmark.formats.document_schema import parse_document
from pressmark.formats.records import Item, Record, Rejection

MAX_WHOLE_BYTES = 64 << 20
"""JSON that is not in lines is parsed in one piece."""

_SPREAD_OVER_LINES = re.compile(rb"""\s*(?:\[|\{\s*\n|\{\s*"documents"\s*:\s*\[|[^\n]*[,\[{]\s*\n\s+["{])""")


def read(source: Source) -> Iterator[Item]:
    return _whole(source) if _SPREAD_OVER_LINES.match(source.head) else _lines(source)


def _lines(source: Source) -> Iterator[Item]:
    line_end = b"\r" if b"}\r{" in source.head and b"\n" not in source.head else b"\n"
    for number, line in enumerate(split_after(source.chunks, line_end), 1):
        if line.strip():
            try:
                yield _item(number, _parsed(line, whole=False))
            except InputError as error:
                yield Rejection(number, str(error))


def _whole(source: Source) -> Iterator[Item]:
    data = source.read(MAX_WHOLE_BYTES, "JSON that is not JSON Lines (one document a line)")
    value = _parsed(data, whole=True)
    if isinstance(value, dict):
        value = value["documents"] if isinstance(value.get("documents"), list) else [value]
    if not isinstance(value, list):
        raise InputError("The JSON must be a document or an array of documents.")
    for position, each in enumerate(value, 1):
        yield _item(position, each)


def _parsed(data: bytes, *, whole: bool) -> Any:
    try:
        return json.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("The JSON is not in UTF-8, or is cut short. Save the file as UTF-8.") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if whole else f"column {error.pos + 1}"
        ends_early = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it is cut short" if ends_early else error.msg.removesuffix(" at")
        raise InputError(f"Broken JSON at {place}: {cause}.") from None
    except (RecursionError, ValueError):
        raise InputError(
            "The JSON is nested too deeply, or holds a number with thousands of digits."
        ) from None


def _item(position: int, value: object) -> Item:
    try:
        if isinstance(value, dict) and "fields" in value and ("leader" in value or "title" not in value):
            return bibliographic.item(position, parse_json(value))
        return Record(position, parse_document(_from_annif(value) if isinstance(value, dict) else value))
    except InputError as error:
        return Rejection(position, str(error))
    except RecursionError:
        return Rejection(position, "The JSON is nested too deeply.")


def _from_annif(values: dict[str, Any]) -> dict[str, Any]:
    """Annif's documents have a `document_id`, and their subjects are a list of `{uri, label}`."""
    if "document_id" in values and "id" not in values:
        values["id"] = values.pop("document_id")
    subjects = values.get("subjects")
    if isinstance(subjects, list) and all(isinstance(subject, dict) for subject in subjects):
        values["subjects"] = (
            {ANNIF: [each.get("uri") or each.get("label") for each in subjects]} if subjects else {}
        )
    return values
