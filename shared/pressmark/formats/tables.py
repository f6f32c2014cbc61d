"""Rows of text from CSV, TSV and workbooks, as people and spreadsheets save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from pressmark.errors import InputError
from pressmark.formats.decoding import open_text
from pressmark.formats.workbooks import is_workbook, read_sheets

MAX_CELL_CHARACTERS = 10_000_000
MAX_ROWS_ABOVE_HEADER = 30

_SEPARATORS = "\t,;|"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_SAMPLE_LINES = 200
_SHORTEST_ROW = 13

csv.field_size_limit(MAX_CELL_CHARACTERS)


@dataclass(frozen=True, slots=True)
class Row:
    """Cells without the space around them. Empty cells at the end are dropped, so rows differ in length."""

    line: int
    cells: list[str]
    problem: str | None = None
    """Why the cells cannot be trusted, if they cannot. The rows after a damaged one are read as usual."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Table:
    """`name` is the sheet's, and empty for a text file. Empty rows are left out."""

    name: str
    rows: Iterator[Row]


def read_tables(path: Path) -> Iterator[Table]:
    """The one table of a text file, or each visible sheet of a workbook."""
    if is_workbook(path):
        for name, rows in read_sheets(path):
            yield Table(name, _tidy((line, cells, None) for line, cells in enumerate(rows, 1)))
    else:
        yield Table("", _tidy(_text_records(path)))


def find_header(rows: Iterator[Row], recognise: Callable[[list[str]], bool]) -> Row | None:
    """Moves `rows` past the header, and past any title above it."""
    return next((row for row in islice(rows, MAX_ROWS_ABOVE_HEADER + 1) if recognise(row.cells)), None)


_Record = tuple[int, list[str], str | None]


def _tidy(records: Iterable[_Record]) -> Iterator[Row]:
    for line, cells, problem in records:
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells, problem)


def _text_records(path: Path) -> Iterator[_Record]:
    with open_text(path) as file:
        start = list(islice(file, _SAMPLE_LINES))
        if start and (declared := _SEPARATOR_LINE.fullmatch(start[0])):
            separator, start[0] = declared[1], "\n"
        else:
            separator = max(_SEPARATORS, key=lambda each: _regularity(start, each))
        is_kbart = separator == "\t" and any("publication_title\t" in line for line in start[:5])
        yield from _records(chain(start, file), separator, one_line_each=is_kbart)


def _regularity(lines: list[str], separator: str) -> int:
    """How table-like the lines are: those in rows that the separator splits count, twice at the usual width.

    `csv.Sniffer` takes the semicolons between terms for separators, and backtracks on long quoted cells.
    """
    widths: Counter[int] = Counter()
    for _, cells, problem in _records(lines, separator):
        if not problem:
            widths[len(cells)] += 1 + sum(cell.count("\n") for cell in cells)
    del widths[0], widths[1]
    return widths.total() + max(widths.values(), default=0)


def _records(lines: Iterable[str], separator: str, *, one_line_each: bool = False) -> Iterator[_Record]:
    """Records with their first line. A stray quote spoils one line only: the lines it took are re-read."""
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while text := again.popleft() if again else next(source, ""):
            taken.append(text)
            if one_line_each and len(taken) > 1:
                raise csv.Error
            yield text.replace("\r\n", "\n")

    line, reread = 1, 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                if len(taken) > 1 and _are_rows(taken, cells, separator):
                    raise csv.Error
                yield line, cells, None
                line += len(taken)
                taken.clear()
        except csv.Error as error:
            reread += len(taken) - 1
            if "field limit" in str(error) and len(taken) == 1:
                raise InputError(
                    f"Line {line} has a cell longer than the limit of {MAX_CELL_CHARACTERS:,} characters."
                ) from None
            if reread > 1_000_000 + 10 * line:
                raise InputError(f"Line {line} and many before it open a quote and never close it.") from None
            yield line, *_without_quoting(taken[0], separator)
            line += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
        else:
            return


def _are_rows(lines: list[str], cells: list[str], separator: str) -> bool:
    """Whether each line of a record is a whole row, so that two stray quotes only happened to pair up.

    In prose, a comma or a semicolon has a space after it.
    """
    gaps, swallowed = len(cells) - 1, max(cells, key=lambda cell: cell.count("\n"))
    is_tab = separator == "\t"

    def count(text: str) -> int:
        return text.count(separator) - (0 if is_tab else text.count(separator + " "))

    if gaps < (1 if is_tab else 2) or len(swallowed) < _SHORTEST_ROW:
        return False
    return count(swallowed) == gaps * (len(lines) - 1) and all(count(line) == gaps for line in lines)


def _without_quoting(text: str, separator: str) -> tuple[list[str], str | None]:
    if separator == "\t":
        # Most TSV, KBART and Annif's among it, has no quoting: a quote mark is part of the text.
        return text.split("\t"), None
    tight = re.sub(f'" +(?={re.escape(separator)}|$)', '"', text.rstrip())
    try:
        return next(csv.reader([tight], delimiter=separator, skipinitialspace=True, strict=True)), None
    except csv.Error:
        return text.split(separator), (
            "a quote is not closed, or has text after it. Put the whole cell in quotes, and write "
            'a quote inside it twice ("").'
        )
