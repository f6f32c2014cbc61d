"""The cells of xlsx, xlsb, xls and ods files, as text."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from pressmark.errors import InputError

MAX_UNPACKED_BYTES = 1 << 30
MAX_SHEET_CELLS = 30_000_000

_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,10})"[^<>/]{0,100}>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?![\w-])([^<>]*)")
_ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["']([0-9]{1,18})""")
_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_DAMAGED = "The workbook is cut short or damaged, or the file is no workbook. Save it again as xlsx or CSV."
_ENCRYPTED = "The workbook is encrypted. Save a copy without the password."


def is_workbook(path: Path) -> bool:
    """Whether the file starts as workbooks do. Other zip files start so too."""
    with path.open("rb") as file:
        return file.read(4) in (_ZIP, _COMPOUND_FILE)


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The name and the rows, from row 1, of each visible sheet."""
    try:
        with path.open("rb") as file:
            if file.read(4) == _ZIP:
                _check_archive(path)
            file.seek(0)
            # Given a path, calamine would trust its extension.
            workbook = CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.start is not None:
                    yield about.name, ([_text(cell) for cell in row] for row in sheet.iter_rows())
    except PasswordError:
        raise InputError(_ENCRYPTED) from None
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        OSError,
        UnicodeError,
    ):
        raise InputError(_DAMAGED) from None


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20:,} MB. "
                "Save it as CSV."
            )
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise InputError(_ENCRYPTED)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    _check_area(sheet)
            elif name == "content.xml":
                with archive.open(name) as content:
                    _check_ods_areas(content)


def _check_area(sheet: IO[bytes]) -> None:
    """calamine sets aside memory for the whole rectangle of cells, and ends the process if there is none."""
    columns: set[bytes] = set()
    last_row, tail = 0, b""
    while block := sheet.read(1 << 20):
        if cells := _FILLED_CELL.findall(tail + block):
            columns.update(column for column, _ in cells)
            last_row = max(last_row, int(cells[-1][1]))
        tail = block[-200:]
    last_column = max(columns, key=lambda letters: (len(letters), letters), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last_column)))
    _check_extent(last_row, width)


def _check_ods_areas(content: IO[bytes]) -> None:
    """ods gives no cell's place, but says how often each row and cell repeats, empty ones too."""
    row = column = last_row = width = 0
    rest = b""
    while block := content.read(1 << 20):
        whole, _, rest = (rest[-4096:] + block).rpartition(b">")
        for kind, attributes in _ODS_TAG.findall(whole):
            repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
            if not kind:
                row = last_row = width = 0
            elif kind == b"-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value" in attributes and (row > last_row or column > width):
                    last_row, width = row, max(width, column)
                    _check_extent(last_row, width)


def _check_extent(last_row: int, width: int) -> None:
    if width * last_row > MAX_SHEET_CELLS:
        column = ""
        while width:
            width, letter = divmod(width - 1, 26)
            column = chr(65 + letter) + column
        raise InputError(
            f"A sheet reaches to row {last_row:,} and column {column}, past the limit of "
            f"{MAX_SHEET_CELLS:,} cells. Delete any stray cell far from the table, or save the sheet as CSV."
        )


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # A spreadsheet keeps 15 digits, and turns ids and ISBNs into numbers.
        return f"{cell:.15g}"
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell)
