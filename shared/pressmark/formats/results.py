"""Tables out, as CSV, xlsx or JSON. Rows are written as they come, so a table may be larger than memory."""

import csv
import json
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

from pressmark.errors import InputError

Cell = str | int | float | bool | None
TableFormat = Literal["csv", "xlsx", "json"]

MEDIA_TYPES: dict[TableFormat, str] = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384
MAX_SHEET_CELL_CHARACTERS = 32_767

# Apostrophes count as part of the start, so that taking one off always undoes putting one on.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


class Sheet(NamedTuple):
    """`widths` are the first columns', in characters. With `filters`, each column has a filter button."""

    name: str | None
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    widths: Sequence[int] = ()
    filters: bool = False


def write_table(
    header: Sequence[str], rows: Iterable[Sequence[Cell]], path: Path, format: TableFormat
) -> None:
    """Numbers stay numbers and text stays text. None, NaN and infinity are empty cells."""
    writers = {"csv": _write_csv, "xlsx": _write_xlsx, "json": _write_json}
    if format not in writers:
        raise InputError(f"There is no table format {format!r}. Choose csv, xlsx or json.", field="format")
    writers[format](header, ([_finite(cell) for cell in row] for row in rows), path)


def disarm_formula(text: str) -> str:
    """CSV has no types: only an apostrophe in front keeps a spreadsheet from running "=A1"."""
    return f"'{text}" if _FORMULA.match(text) else text


def restore_formula(text: str) -> str:
    """The inverse of `disarm_formula`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _finite(cell: Cell) -> Cell:
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _write_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]], path: Path) -> None:
    # Without the byte order mark, Excel reads UTF-8 in the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(disarm_formula, header))
        writer.writerows([disarm_formula(c) if isinstance(c, str) else c for c in row] for row in rows)


def _write_json(header: Sequence[str], rows: Iterable[Sequence[Cell]], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("[")
        for number, row in enumerate(rows):
            file.write(",\n" if number else "\n")
            file.write(json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False))
        file.write("\n]\n")


def _write_xlsx(header: Sequence[str], rows: Iterable[Sequence[Cell]], path: Path) -> None:
    write_workbook([Sheet(None, header, rows)], path)


def write_workbook(sheets: Sequence[Sheet], path: Path) -> None:
    """Rows that one sheet cannot hold go on in another."""
    from xlsxwriter import Workbook

    if any(len(each.header) > MAX_SHEET_COLUMNS for each in sheets):
        raise InputError(f"A workbook holds at most {MAX_SHEET_COLUMNS:,} columns. Export as CSV.")
    with (
        TemporaryDirectory() as scratch,
        Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}) as workbook,
    ):
        for wanted in sheets:
            sheet, line = _add_sheet(workbook, wanted), 1
            for row in wanted.rows:
                if line == MAX_SHEET_ROWS:
                    sheet, line = _add_sheet(workbook, wanted._replace(name=None)), 1
                for column, cell in enumerate(row):
                    _write_cell(sheet, line, column, cell)
                line += 1


def _add_sheet(workbook: Any, wanted: Sheet) -> Any:
    sheet, last = workbook.add_worksheet(wanted.name), len(wanted.header) - 1
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    for column, name in enumerate(wanted.header):
        sheet.set_column(column, column, wanted.widths[column] if column < len(wanted.widths) else 20)
        _write_cell(sheet, 0, column, name)
    if wanted.filters:
        sheet.autofilter(0, 0, MAX_SHEET_ROWS - 1, last)
    return sheet


def _write_cell(sheet: Any, line: int, column: int, cell: Cell) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(line, column, cell)
    elif isinstance(cell, str):
        if len(cell) > MAX_SHEET_CELL_CHARACTERS:
            raise InputError(
                f"Row {line + 1} has a text longer than the {MAX_SHEET_CELL_CHARACTERS:,} characters that a "
                "workbook's cell holds. Export as CSV."
            )
        if cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter takes such a string for markup of its own and writes it unescaped.
            sheet.write_rich_string(line, column, cell[0], cell[1], cell[2:])
        elif cell:
            sheet.write_string(line, column, cell)
    elif cell is not None:
        sheet.write_number(line, column, cell)
