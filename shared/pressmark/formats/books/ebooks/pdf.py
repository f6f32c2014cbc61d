"""PDF, by its outline (the bookmarks) and its metadata."""

import re
import threading
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.books import markup
from pressmark.formats.books.streams.source import Source
from pressmark.formats.records import Item, Record

MAX_OUTLINE_ENTRIES = 100_000
MAX_OUTLINE_DEPTH = 30

_PDFIUM = threading.Lock()
"""PDFium is not thread-safe, even across documents."""

_FILE_NAME = re.compile(r"^(untitled|microsoft word - .*)$|\.(docx?|pdf|indd|qxd|qxp|dvi|tex|rtf|odt)$", re.I)
_NO_OUTLINE = "The PDF has no outline (bookmarks)"
_CUT_SHORT = "The PDF is cut short or damaged. Send it again."


def read(source: Source) -> Iterator[Item]:
    with source.on_disk() as path:
        _check_end(path)
        with _PDFIUM:
            about, toc = _metadata_and_outline(path)
    title = markup.tidy(about.get("Title", ""))
    document = Document(
        title=title if title and not _FILE_NAME.search(title) else None,
        toc=toc,
        description=markup.tidy(about.get("Subject", "")) or None,
        keywords=markup.keywords(about.get("Keywords", "")),
    )
    if not any(document.passages()):
        raise InputError(f"{_NO_OUTLINE} and no title. Add bookmarks, or send its contents as text.")
    yield Record(1, document, () if toc else (f"{_NO_OUTLINE}, so only its metadata was read.",))


def _check_end(path: Path) -> None:
    """PDFium would piece together what there is of a truncated file, and lose the outline silently."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 4096))
        if b"%%EOF" not in file.read():
            raise InputError(_CUT_SHORT)


def _metadata_and_outline(path: Path) -> tuple[dict[str, str], tuple[str, ...]]:
    import pypdfium2  # Loads a large library, which only PDFs need.

    try:
        pdf = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error), re.IGNORECASE):
            raise InputError("The PDF is encrypted. Send a copy without the password.") from None
        raise InputError(_CUT_SHORT) from None
    try:
        bookmarks = islice(pdf.get_toc(max_depth=MAX_OUTLINE_DEPTH), MAX_OUTLINE_ENTRIES + 1)
        titles = [bookmark.get_title() for bookmark in bookmarks]
        if len(titles) > MAX_OUTLINE_ENTRIES:
            raise InputError(f"The PDF's outline has more than the limit of {MAX_OUTLINE_ENTRIES:,} entries.")
        about = {key: pdf.get_metadata_value(key) for key in ("Title", "Subject", "Keywords")}
        return about, tuple(markup.tidied(titles))
    except UnicodeError:
        raise InputError("The PDF is damaged: its outline or metadata is not valid text.") from None
    finally:
        pdf.close()
