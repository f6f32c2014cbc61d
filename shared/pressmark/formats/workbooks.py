"""The cells of xlsx, xlsb, xls and ods files, as text."""

import datetime
import zipfile
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from pressmark.errors import InputError

MAX_UNPACKED_BYTES = 1 << 30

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
                sheet = workbook.get_sheet_by_name(about.name)
                if sheet.start is not None:
                    yield about.name, ([_text(cell) for cell in row] for row in sheet.iter_rows())
    except PasswordError:
        raise InputError(_ENCRYPTED) from None
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(_DAMAGED) from None


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20:,} MB. Save it as CSV."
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
