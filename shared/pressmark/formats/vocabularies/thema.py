"""Thema as EDItEUR publishes it in JSON."""

import json
from typing import Any

from pressmark.errors import InputError
from pressmark.formats.vocabularies.columns import distinct, one_line
from pressmark.formats.vocabularies.contents import Contents
from pressmark.subjects.vocabulary.model import Subject

_NOT_THEMA = (
    "The file is JSON, but not Thema's: it has no list CodeList.ThemaCodes.Code. "
    "Save other vocabularies as CSV with the header id,parent,label,terms, or as SKOS in Turtle or RDF/XML."
)


def read_thema(text: str) -> Contents:
    """Subjects and qualifiers alike: `schemes` sets the qualifiers apart and reads the notes."""
    try:
        # Numbers stay as written, or version 1.10 would be 1.1.
        code_list = json.loads(text, parse_float=str, parse_int=str)["CodeList"]
        codes = code_list["ThemaCodes"]["Code"]
    except json.JSONDecodeError as error:
        if "ThemaCodes" not in text:
            raise InputError(_NOT_THEMA) from None
        raise InputError(
            f"Line {error.lineno}, column {error.colno}: the JSON is cut short or damaged ({error.msg})."
        ) from None
    except (KeyError, TypeError, RecursionError):
        raise InputError(_NOT_THEMA) from None
    if not isinstance(codes, list):
        raise InputError(_NOT_THEMA)
    subjects = [_subject(code, position) for position, code in enumerate(codes, 1)]
    return Contents(subjects, scheme="thema", scheme_version=_text(code_list, "IssueNumber") or None)


def _subject(code: Any, position: int) -> Subject:
    for key in ("CodeValue", "CodeDescription"):
        if not _text(code, key):
            raise InputError(f"Code {position:,} of the list has no {key}.")
    return Subject(
        id=_text(code, "CodeValue"),
        label=_text(code, "CodeDescription"),
        parents=distinct([_text(code, "CodeParent")]),
        note=_text(code, "CodeNotes") or None,
    )


def _text(values: Any, key: str) -> str:
    value = values.get(key) if isinstance(values, dict) else None
    # JSON can spell half of a surrogate pair, which no file or database can store.
    return one_line(value).encode(errors="replace").decode() if isinstance(value, str) else ""
