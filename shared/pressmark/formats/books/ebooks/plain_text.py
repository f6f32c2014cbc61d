"""The body of a book in plain text."""

import re

from pressmark.formats.books import markup
from pressmark.formats.books.ebooks import sampling

MAX_WHOLE_CHARACTERS = 15_000
"""A text up to this length, such as an abstract or a list of chapters, is kept whole."""

_CHAPTER = re.compile(
    r"(?i:chapter|part|book|act|canto|kapitel|chapitre|cap[ií]tulo)\s+\w+\b.{0,80}|(?:[IVXL]+|\d{1,2})(?:\..{0,60})?"
)
_FRONT_SHARE, _BACK_SHARE = 0.2, 0.6
_PROSE = 200
"""So many characters between two headings show that the first is no entry in the contents."""


def text_of(book: str) -> str | None:
    book = sampling.without_licence("\n".join(book.splitlines()))
    if len(book) <= MAX_WHOLE_CHARACTERS:
        return "\n".join(markup.tidied(book.split("\n"))) or None
    blocks = (markup.tidied(block.split("\n")) for block in re.split(r"\n\s*\n", book))
    lines = [line for block in blocks for line in sampling.unwrapped(block)]
    return sampling.sample(_body(lines)) or sampling.sample(lines) or markup.tidy(book[:MAX_WHOLE_CHARACTERS])


def _body(lines: list[str]) -> list[str]:
    """From the first chapter to the notes or the index, without the chapters' headings and own notes."""
    size, place = sum(map(len, lines)), 0
    body: list[str] = []
    chapter: list[str] | None = None
    has_begun = in_apparatus = False
    for line in lines:
        place += len(line)
        if _CHAPTER.fullmatch(line):
            # Notes are often grouped under their chapters' headings.
            in_apparatus = in_apparatus and place > _BACK_SHARE * size
            chapter = []
        elif sampling.is_apparatus(line):
            # Without chapters, nothing would show where a preface ends.
            in_apparatus = has_begun or place > _BACK_SHARE * size
            chapter = None
        elif not in_apparatus:
            body.append(line)
            if chapter is not None and not has_begun:
                chapter.append(line)
                has_begun = sum(map(len, chapter)) > _PROSE
                body = chapter if has_begun and place < _FRONT_SHARE * size else body
    return body
