"""The text of an EPUB's XHTML, as a reader sees it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pressmark.formats.books import markup
from pressmark.formats.books.ebooks import sampling
from pressmark.formats.books.streams.xml_parsing import Element

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "br", "li", "dd", "tr", "blockquote", "section", "article", "pre", "hr", *_HEADINGS}
_LABELS = {"td", "th", "dt"}
"""In plays, these hold the speaker's name."""
_UNSEEN = {"rt", "rp", "script", "style"}
_NO_BODY = {"head", "nav", "aside", "figure", "svg", "math", "footer", *_UNSEEN}
_APPARATUS = re.compile(
    r"(?:^|[\s/_:-])(?:frontmatter|backmatter|cover|(?:half)?title-?page|copyright|uncopyright|imprint|colophon"
    r"|toc|dedication|epigraph|preface|foreword|acknowledge?ments|(?:foot|end|rear)notes?|noteref|fnanchor"
    r"|bibliography|glossary|pagebreak|pagenum|l(?:ine)?num|boilerplate|pg-header|pg-footer)(?:$|[\s_.\d-])"
    r"|^(?:doc-)?index$",
    re.IGNORECASE,
)
_SPEECHES = 3
"""A heading that comes this often in one file is a speaker's name."""


class _Line(NamedTuple):
    text: str
    level: int
    """A heading's level, and 0 for other text."""


def label(element: Element) -> str:
    """A title or an entry of the contents, without ruby readings and the list that is nested in it."""
    text = markup.one_line("".join(_label_pieces(element)))
    images = (
        image.get("alt", "")
        for child in element
        if child.tag not in ("ol", "ul")
        for image in child.iter("img")
    )
    return text or markup.tidy(" ".join(images))


def _label_pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag not in ("ol", "ul", *_UNSEEN):
            before = child.getprevious()
            # A style sheet sets a chapter's number apart from its title. A drop capital is part of its word.
            is_apart = child.tag in _BLOCKS or (
                before is not None
                and child.tag == before.tag == "span"
                and not (before.tail or (child.text or "")[:1].islower())
                and not re.fullmatch(r"[A-HJ-UWYZ]", before.text or "")
            )
            yield " " * is_apart + "".join(_label_pieces(child)) + " " * (child.tag in _BLOCKS)
        yield child.tail or ""


def is_apparatus_file(path: str) -> bool:
    """By its name, but for "index": converters call every chapter so."""
    return bool(_APPARATUS.search(path.rpartition("/")[2]))


def body_lines(page: Element) -> Iterator[str]:
    """Each paragraph or line of verse, without headings and the sections that are no part of the body."""
    lines = _Lines()
    lines.read(page, 0)
    lines.end(0)
    return _outside_apparatus(lines.found)


def _outside_apparatus(lines: list[_Line]) -> Iterator[str]:
    repeats = Counter(line.text for line in lines if line.level)
    skipping = 0
    for place, (text, level) in enumerate(lines):
        # Converted books set a file's heading as a paragraph.
        if (level or not place) and sampling.is_apparatus(text):
            skipping = min(skipping or 6, level or 6)
        elif level and level <= skipping:
            skipping = 0
        if not skipping and (not level or repeats[text] >= _SPEECHES):
            yield text


class _Lines:
    def __init__(self) -> None:
        self.found: list[_Line] = []
        self._pieces: list[str] = []
        self._speaker = ""

    def read(self, element: Element, level: int) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in _NO_BODY or _is_marked_apparatus(element):
            return
        if tag in _BLOCKS:
            self.end(level)
        level = _HEADINGS.get(tag, level)
        if tag == "pre":
            self.found += [_Line(line, 0) for line in markup.tidied(_texts(element).splitlines())]
            return
        self._pieces.append(element.text or "")
        for child in element:
            is_note_mark = child.tag == "sup" and not _texts(child).strip("0123456789*†[] ")
            if not is_note_mark:
                self.read(child, level)
            self._pieces.append(child.tail or "")
        if tag in _LABELS and element.getnext() is not None:
            if name := self._taken():
                self._speaker += name.rstrip(".:") + ": "
        elif tag in _BLOCKS:
            self.end(level)

    def end(self, level: int) -> None:
        if text := self._taken():
            self.found.append(_Line(self._speaker + text, level))
            self._speaker = ""

    def _taken(self) -> str:
        text = " ".join("".join(self._pieces).split())
        self._pieces.clear()
        return text


def _texts(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _is_marked_apparatus(element: Element) -> bool:
    marks: Iterable[tuple[object, object]] = element.items()
    return any(
        _APPARATUS.search(str(value))
        for name, value in marks
        if str(name).endswith(("type", "role", "class"))
    )
