"""PDF, by its metadata, its outline (the bookmarks) and the text of some of its pages."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.books import markup
from pressmark.formats.books.ebooks import sampling, xmp
from pressmark.formats.books.streams.source import Source
from pressmark.formats.books.values import real_title
from pressmark.formats.identity import former_id, with_author
from pressmark.formats.records import Item, Record, filled_fields

MAX_OUTLINE_ENTRIES = 100_000
MAX_OUTLINE_DEPTH = 30
MAX_PAGES_READ = 36
MAX_PAGE_CHARACTERS = 20_000

_PDFIUM = threading.Lock()
"""PDFium is not thread-safe, even across documents."""

_MAX_SECTIONS = 1000
_FRONT_SHARE, _BACK_SHARE = 0.04, 0.92
"""Where the body is taken to start and end, if no outline says so."""
_FORMER_FILE_NAME = re.compile(
    r"(?i)^(untitled|microsoft word - .*)$|\.(docx?|pdf|indd|qxd|qxp|dvi|tex|rtf|odt)$"
)
_SCANNED = "The PDF has no outline (bookmarks), and no text on its pages: it seems to be scanned."
_CUT_SHORT = "The PDF is cut short or damaged. Send it again."


def read(source: Source) -> Iterator[Item]:
    with source.on_disk() as path:
        _check_end(path)
        with _PDFIUM:
            about, toc, pages = _contents(path)
        packet = xmp.read(path)
    document = Document(
        title=real_title(about["Title"]) or real_title(packet.get("Title", "")),
        toc=toc,
        description=about["Subject"] or packet.get("Subject") or None,
        keywords=markup.keywords(about["Keywords"] or packet.get("Keywords", "")),
        text=sampling.sample(_body_lines(pages)),
    )
    warning = None
    if not any(pages):
        if not any(document.passages()):
            raise InputError(f"{_SCANNED} Run text recognition (OCR) on it, or send its contents as text.")
        warning = "The PDF has no text on its pages: it seems to be scanned." if toc else _SCANNED
    elif not toc:
        warning = "The PDF has no outline (bookmarks), so it was read by its text."
    record = Record(
        1, document, (warning,) if warning else (), None, filled_fields(document), _former_id(about, toc)
    )
    yield with_author(record, markup.tidy(about["Author"]))


def _former_id(about: dict[str, str], toc: tuple[str, ...]) -> str:
    title = None if _FORMER_FILE_NAME.search(about["Title"]) else about["Title"]
    keywords = markup.keywords(about["Keywords"])
    return former_id(Document(title=title, toc=toc, description=about["Subject"], keywords=keywords))


def _check_end(path: Path) -> None:
    """PDFium would piece together what there is of a truncated file, and lose the outline silently."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 4096))
        if b"%%EOF" not in file.read():
            raise InputError(_CUT_SHORT)


def _contents(path: Path) -> tuple[dict[str, str], tuple[str, ...], list[list[str]]]:
    """The metadata, the outline, and the lines of pages that are spread over the body."""
    import pypdfium2  # Loads a large library, which only PDFs need.

    try:
        pdf = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error), re.IGNORECASE):
            raise InputError("The PDF is encrypted. Send a copy without the password.") from None
        raise InputError(_CUT_SHORT) from None
    try:
        bookmarks = list(islice(pdf.get_toc(max_depth=MAX_OUTLINE_DEPTH), MAX_OUTLINE_ENTRIES + 1))
        if len(bookmarks) > MAX_OUTLINE_ENTRIES:
            raise InputError(f"The PDF's outline has more than the limit of {MAX_OUTLINE_ENTRIES:,} entries.")
        about = {key: markup.tidy(pdf.get_metadata_value(key)) for key in ("Title", "Subject", "Author")}
        about["Keywords"] = pdf.get_metadata_value("Keywords")
        body = _body_pages(bookmarks, len(pdf))
        count = min(len(body), MAX_PAGES_READ)
        pages = [_page_lines(pdf, body[(2 * n + 1) * len(body) // (2 * count)]) for n in range(count)]
        return about, tuple(markup.tidied(bookmark.get_title() for bookmark in bookmarks)), pages
    except UnicodeError:
        raise InputError("The PDF is damaged: its outline or metadata is not valid text.") from None
    finally:
        pdf.close()


def _body_pages(bookmarks: list[Any], count: int) -> list[int]:
    """The pages from the first bookmark on, without those of front matter, notes and indexes."""
    is_body: dict[int, bool] = {}
    apparatus_level = MAX_OUTLINE_DEPTH
    for bookmark in islice((each for each in bookmarks if each.level < 2), _MAX_SECTIONS):
        place = bookmark.get_dest()
        if bookmark.level <= apparatus_level and place and (page := place.get_index()) is not None:
            is_body[page] = not sampling.is_apparatus(markup.tidy(bookmark.get_title()))
            apparatus_level = MAX_OUTLINE_DEPTH if is_body[page] else bookmark.level
    pages, inside = [], False
    for page in range(count):
        if inside := is_body.get(page, inside):
            pages.append(page)
    # An outline that leaves out most of the book does not say where its body is.
    if 2 * len(pages) > count:
        return pages
    return list(range(int(_FRONT_SHARE * count), count - int((1 - _BACK_SHARE) * count)))


def _page_lines(pdf: Any, number: int) -> list[str]:
    import pypdfium2

    try:
        page = pdf[number]
        characters = page.get_textpage()
    except pypdfium2.PdfiumError:
        return []
    text = characters.get_text_range(count=min(characters.count_chars(), MAX_PAGE_CHARACTERS))
    page.close()
    return markup.tidied(text.splitlines())


def _body_lines(pages: list[list[str]]) -> Iterator[str]:
    """The paragraphs of the pages that hold running text, without their running heads."""
    margins = Counter(_without_figures(line) for page in pages for line in {*page[:1], *page[-1:]})
    for page in pages:
        if any(map(sampling.is_apparatus, map(_without_figures, page[:2]))):
            continue
        lines = [
            line
            for place, line in enumerate(page)
            if 0 < place < len(page) - 1 or not _is_running_head(line, margins)
        ]
        if lines and 3 * sum(map(sampling.is_running_text, lines)) >= 2 * len(lines):
            first, *rest = sampling.unwrapped(list(filter(sampling.is_running_text, lines)))
            yield from (sampling.from_first_sentence(first), *rest)


def _is_running_head(line: str, margins: Counter[str]) -> bool:
    words = _without_figures(line)
    return len(line) < 70 and (words != line or margins[words] > 2) and not line.endswith((".", ","))


def _without_figures(line: str) -> str:
    return line.strip("0123456789 ")
