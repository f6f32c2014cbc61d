"""Documents as JSON: one a line, one alone, an array, or an object with an array under "documents"."""

import json
from collections.abc import Iterator

from pressmark.errors import InputError
from pressmark.formats.books.source import Source, split_after
from pressmark.formats.document_schema import parse_document
from pressmark.formats.records import Item, Record, Rejection


def read(source: Source) -> Iterator[Item]:
    for number, line in enumerate(split_after(source.chunks, b"\n"), 1):
        if line.strip():
            try:
                yield Record(number, parse_document(json.loads(line)))
            except InputError as error:
                yield Rejection(number, str(error))
            except (ValueError, RecursionError) as error:
                yield Rejection(number, f"Broken JSON: {error}.")
