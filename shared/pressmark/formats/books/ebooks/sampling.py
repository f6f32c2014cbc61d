"""A sample of a book's running text, and what is no part of that text."""

import re
from collections.abc import Iterable
from itertools import pairwise

from pressmark.formats.books import markup

PASSAGES = 12
PASSAGE_CHARACTERS = 850
"""About 150 words."""
_LEEWAY = 200

FRONT_MATTER = re.compile(
    r"(?:cover|(?:half[ -]?)?title[ -]?page|copyright(?: page| notice)?|imprint|impressum|dedication"
    r"|epigraph|(?:table of )?contents|inhalt(?:sverzeichnis)?|table des matières|list of \w+"
    r"|illustrations|vorwort|préface|(?:\w+['’]s )?(?:preface|foreword)(?: to .*)?|acknowledge?ments?"
    r"|danksagung|remerciements|(?:also|other books|books) by .*|praise for .*"
    r"|dramatis person(?:ae|æ)|abbreviations)\W*",
    re.IGNORECASE,
)
BACK_MATTER = re.compile(
    r"(?:(?:\w+ )?index(?: of .*)?|(?:end|foot|transcriber['’]?s? )?notes"
    r"|notes (?:to|on) (?:chapter|the text).*"
    r"|(?:select\w* )?bibliograph(?:y|ie)|references|works cited|further reading|glossary|colophon"
    r"|about the (?:authors?|publisher|translator)|(?:.*project gutenberg.* )?licen[cs]e"
    r"|uncopyright|anmerkungen"
    r"|literatur(?:verzeichnis)?|(?:stichwort|symbol|abbildungs)verzeichnis|(?:sach|personen)?register)\W*",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"©|all rights reserved|alle rechte vorbehalten|\bisbn\b|project gutenberg|creative commons"
    r"|no part of this \w+ may|cataloging.in.publication|\bdoi\b|\bpp\. ?\d|\bibid\b"
    r"|^\[(?:footnote|illustration)"
    r"|^\[\d+\]|^copyright\b|(?:\. ?){5}"
)
_INDEX_ENTRY = re.compile(r", \d{1,3}(?:[-–]\d{1,3})?[a-z]?[,;]?$")
_NOTE_MARK = re.compile(r"\[\d{1,3}\]|\u2060")
_SENTENCE_END = re.compile(r"""[.!?]["'”’»]? (?=\W?[^\Wa-z])|[。！？]""")
_LICENCE_ABOVE = re.compile(r"^\*{3} ?START OF.*", re.MULTILINE)
_LICENCE_BELOW = re.compile(r"^(?:\*{3} ?END OF|End of (?:the )?Project Gutenberg)", re.MULTILINE)
_GOES_ON = 0.3
"""The share of lines that start in lower case, from which on line ends are taken for wrapping."""


def is_apparatus(heading: str) -> bool:
    """Whether a heading starts front matter, notes, an index or the like."""
    return len(heading) < 100 and bool(FRONT_MATTER.fullmatch(heading) or BACK_MATTER.fullmatch(heading))


def is_running_text(line: str) -> bool:
    """False for a legal notice, a citation, an entry of the contents or the index, and bare figures."""
    start = line[:300]
    if not line or 2 * sum(map(str.isalpha, start[:60])) < len(start[:60]):
        return False
    return not (_NOTICE.search(start.lower()) or _INDEX_ENTRY.search(line[-20:]))


def without_licence(book: str) -> str:
    """The text between Project Gutenberg's marks, if it has them."""
    start, end = _LICENCE_ABOVE.search(book, 0, 20_000), _LICENCE_BELOW.search(book)
    return book[start.end() if start else 0 : end.start() if end else None]


def unwrapped(lines: list[str]) -> list[str]:
    """The paragraphs of lines that were wrapped at a margin. Verse keeps its lines."""
    width = max(map(len, lines), default=0)
    if width < 40 or sum(not line[0].isupper() for line in lines[1:]) < _GOES_ON * (len(lines) - 1):
        return lines
    pieces = lines[:1]
    for before, line in pairwise(lines):
        is_full = len(before) + len(line.partition(" ")[0]) >= 0.85 * width
        goes_on = is_full or (line[0].islower() and 2 * len(before) > width)
        pieces += (" " if goes_on else "\n"), line
    return "".join(pieces).split("\n")


def sample(lines: Iterable[str]) -> str | None:
    """Passages spread evenly over these paragraphs or lines of verse, with a blank line between them."""
    body = "\n".join(filter(is_running_text, without_licence("\n".join(lines)).split("\n")))
    step = len(body) / PASSAGES
    passages, end = [], 0
    for number in range(PASSAGES):
        place = int(number * step + (step - PASSAGE_CHARACTERS) / 2)
        start = _start(body, end, place) if place > end else end
        end = _end(body, start)
        passages.append("\n".join(markup.tidied(_NOTE_MARK.sub("", body[start:end]).split("\n"))))
    return "\n\n".join(filter(None, passages)) or None


def from_first_sentence(line: str) -> str:
    """Without the end of a sentence that began on the page before."""
    found = _SENTENCE_END.search(line) if line[:1].islower() else None
    return line[found.end() :] if found else line


def _start(body: str, earliest: int, place: int) -> int:
    """The start of the paragraph at this place, or in a very long one, of a sentence."""
    if (line_end := body.rfind("\n", max(earliest, place - 2 * PASSAGE_CHARACTERS), place)) >= 0:
        return line_end + 1
    found = _SENTENCE_END.search(body, place, place + PASSAGE_CHARACTERS)
    return found.end() if found else max(place, body.find(" ", place, place + _LEEWAY))


def _end(body: str, start: int) -> int:
    """The end of a paragraph, else of a sentence, else of a word, about one passage on."""
    first, last = start + PASSAGE_CHARACTERS - _LEEWAY, start + PASSAGE_CHARACTERS + _LEEWAY
    if last >= len(body):
        return len(body)
    ends = [found.start() for found in re.compile("\n").finditer(body, first, last)]
    ends = ends or [found.end() for found in _SENTENCE_END.finditer(body, first, last)]
    ends = ends or [found.end() for found in re.compile(" ").finditer(body, first, last)]
    return min(ends, key=lambda end: abs(end - start - PASSAGE_CHARACTERS), default=last)
