"""The limits on a vocabulary's or a crosswalk's file, which is read into memory whole."""

from itertools import islice
from pathlib import Path

from pressmark.errors import InputError
from pressmark.formats.tables import Row, read_tables
from pressmark.subjects.vocabulary.model import MAX_SUBJECTS

MAX_FILE_BYTES = 256 << 20
MAX_ROWS = 2 * MAX_SUBJECTS

_OTHER_FILES = {
    b"\x1f\x8b": "The file is compressed with gzip. Unpack it first.",
    b"%PDF-": "The file is a PDF. Upload the vocabulary as a table, an outline or SKOS.",
}


def check_file(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES >> 20} MB for a vocabulary.")
    with path.open("rb") as file:
        start = file.read(8)
    for signature, message in _OTHER_FILES.items():
        if start.startswith(signature):
            raise InputError(message)


def read_sheets(path: Path) -> dict[str, list[Row]]:
    """The rows of each sheet that has any. A text file is one sheet without a name."""
    sheets = {}
    room = MAX_ROWS
    for table in read_tables(path):
        if rows := list(islice(table.rows, room + 1)):
            sheets[table.name] = rows
            room -= len(rows)
        if room < 0:
            raise InputError(f"The file has more than the limit of {MAX_ROWS:,} rows.")
    if not sheets:
        raise InputError("The file is empty.")
    return sheets
