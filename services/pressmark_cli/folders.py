"""The files in a folder that may hold books, and which of some files is an ONIX or MARC feed."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pressmark.errors import InputError

JOURNAL = ".pressmark-watch.sqlite"
"""What `pressmark watch` keeps in its output folder. No folder that holds it is read for books."""

_IGNORED = re.compile(
    r"(\.|~\$).*|.*(~|\.(part|partial|filepart|tmp|temp|crdownload|download))|thumbs\.db|desktop\.ini|__macosx"
    r"|lost\+found",
    re.IGNORECASE | re.DOTALL,
)
"""Hidden files, unfinished uploads, and what editors and file managers leave behind."""


def files_in(folder: Path) -> Iterator[Path]:
    """The regular files in a folder and its subfolders, in no order. Links to folders are not followed.

    A subfolder that may not be read is given as if it were a file, so that it is reported like one.
    """
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if not _IGNORED.fullmatch(entry.name)]
    for entry in entries:
        path = folder / entry.name
        if entry.is_file():
            yield path
        elif entry.is_dir(follow_symlinks=False) and not os.path.exists(path / JOURNAL):  # noqa: PTH110
            yield from files_in(path) if os.access(path, os.R_OK | os.X_OK) else [path]


def natural_order(path: Path) -> list[str | int]:
    """A sort key that puts feed-9 before feed-10."""
    parts = re.split(r"([0-9]+)", str(path).casefold())
    return [int(part) if number % 2 else part for number, part in enumerate(parts)]


def records_suffix(path: Path) -> str | None:
    """.xml or .mrc for a file that subjects can be written into, else None."""
    from pressmark.formats.enrich import enriched_type

    try:
        return enriched_type(path)[1]
    except InputError:
        return None
