"""What the table-shaped vocabulary formats share: column names, and cells that hold lists."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from pressmark.errors import InputError
from pressmark.formats.tables import Row

_LIST_ITEM = re.compile(r"(?:\\[\\;]|[^;\n])++")
_ESCAPE = re.compile(r"\\([\\;])")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
_BRACKETED = re.compile(r"<([^<>\s]+)>")


def column_name(cell: str) -> str:
    """ "Topic ID" and "topic_id" are one name."""
    return "_".join(cell.casefold().replace("_", " ").split())


def column_names(cells: Iterable[str]) -> list[str]:
    return [column_name(cell) for cell in cells]


def one_line(text: str) -> str:
    return " ".join(_CONTROL.sub("", text).split())


def bare_id(text: str) -> str:
    """Annif writes ids as <id>."""
    return found[1] if (found := _BRACKETED.fullmatch(text)) else text


def slug(label: str) -> str:
    """An id for a subject that comes without one. It outlasts changes of order, case and spacing."""
    text = unicodedata.normalize("NFC", label).lower().replace("+", " plus ").replace("#", " sharp ")
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in text).split()
    return "-".join(words) or label


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for item in items if item))


def split_list(cell: str) -> tuple[str, ...]:
    r"""Items end at a semicolon or a line break; `\;` is a semicolon within an item."""
    if "\\" not in cell:
        return distinct(map(one_line, cell.replace("\n", ";").split(";")))
    return distinct(one_line(_ESCAPE.sub(r"\1", item)) for item in _LIST_ITEM.findall(cell))


def join_list(items: Iterable[str]) -> str:
    return "; ".join(item.replace("\\", "\\\\").replace(";", "\\;") for item in items)


def sound_rows(rows: Iterable[Row], header: Row | None = None) -> Iterator[Row]:
    """The rows under a header. One damaged row stops a vocabulary, since other rows may hang from it."""
    for row in rows:
        if row.problem:
            raise InputError(f"Line {row.line}: {row.problem}")
        if header and len(row.cells) > len(header.cells):
            raise InputError(
                f"Line {row.line} has {len(row.cells)} cells, but the header has {len(header.cells)}. "
                "Put a cell that holds the separator in quotes, or give the last column a name."
            )
        if not header or row.cells != header.cells:
            yield row
