"""Text, tables and JSON in which nothing from a user's file can steer the terminal."""

import json
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

# Control characters, those that reorder a line, and halves of surrogate pairs.
_STEERING = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MEASURED_ROWS = 1000
_NARROWEST = 12
_WIDEST_PADDING = 60
_GAP = "  "
_LISTED = 10


def _escaped(text: str) -> str:
    return _STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def plain(value: object) -> str:
    """A value as one line of text, with control characters escaped."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list):
        return ", ".join(map(plain, value))
    return _escaped(re.sub(r"[\t\r\n]+", " ", str(value)))


def shown_path(path: object) -> str:
    """A path as text that can be encoded, whatever bytes its name has."""
    return str(path).encode(errors="replace").decode()


def as_json(value: object) -> bytes:
    return _escaped(json.dumps(value, ensure_ascii=False)).encode()


def print_json(value: object) -> None:
    sys.stdout.buffer.write(as_json(value) + b"\n")


def print_json_list(items: Iterable[object]) -> None:
    sys.stdout.buffer.writelines(chain(json_list(items), [b"\n"]))


def json_list(items: Iterable[object]) -> Iterable[bytes]:
    yield b"["
    for number, item in enumerate(items):
        yield (b",\n" if number else b"\n") + as_json(item)
    yield b"\n]"


def say(line: str = "") -> None:
    print(plain(line), flush=True)


def note(line: str) -> None:
    print(plain(line), file=sys.stderr, flush=True)


def labelled(label: str, entry: str | Mapping[str, Any]) -> str:
    """A warning or a rejection as one line."""
    if isinstance(entry, str):
        return f"{label}: {entry}"
    return f"{label} at position {entry['position']}: {entry.get('reason') or entry['message']}"


def note_some(label: str, entries: Sequence[str | Mapping[str, Any]], total: int = 0) -> None:
    """Prints the first few warnings or rejections, and how many more there are."""
    for entry in entries[:_LISTED]:
        note(labelled(label, entry))
    if (more := max(total, len(entries)) - _LISTED) > 0:
        note(f"... and {more:,} more. --json lists them.")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], prose: Sequence[str] = ()) -> None:
    """Rows are printed as they come. Only the `prose` columns are ever cut, and only to fit a terminal."""
    from rich.cells import cell_len, set_cell_size

    lines = ([plain(cell) for cell in row] for row in chain([header], rows))
    first = list(islice(lines, _MEASURED_ROWS))
    widths = [min(max(map(cell_len, column)), _WIDEST_PADDING) for column in zip(*first, strict=True)]
    cut = [header.index(name) for name in prose] if sys.stdout.isatty() else []
    room = shutil.get_terminal_size().columns - len(_GAP) * (len(header) - 1)
    while cut and sum(widths) > room and widths[widest := max(cut, key=widths.__getitem__)] > _NARROWEST:
        widths[widest] -= 1

    def fitted(column: int, cell: str) -> str:
        spare = widths[column] - cell_len(cell)
        if spare < 0 and column in cut:
            return set_cell_size(cell, widths[column] - 1) + "…"
        return cell + " " * spare

    for line in chain(first, lines):
        print(_GAP.join(fitted(column, cell) for column, cell in enumerate(line)).rstrip())


def print_fields(values: Mapping[str, Any]) -> None:
    print_table(("field", "value"), _flattened(values, ""))


def _flattened(values: Mapping[str, Any], prefix: str) -> Iterable[tuple[str, object]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict | list):
            yield prefix + name, f"({len(value):,}; see --json)"
        elif value not in (None, []):
            yield prefix + name, f"{value:.6g}" if isinstance(value, float) else value
