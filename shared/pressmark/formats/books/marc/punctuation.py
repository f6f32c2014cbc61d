"""Titles and contents notes without the punctuation, numbering and authors that cataloguers add."""

import re
from collections.abc import Iterator

from pressmark.formats.books import markup
from pressmark.formats.books.marc.records import Field

_NON_SORTING = re.compile("<<|>>|[\x98\x9c¬]")
_CLOSING_PUNCTUATION = re.compile(r"(?:\s[/:;=]|[,;:/]|(?<![A-Z.])(?<!\.\w)\.)$")
_DIVISION = (
    r"(?i:(?:v|vol|t|pt|part|ch|chap|chapter|bd|band|teil|kap|kapitel|section|book|bk|no)\.?\s*"
    r"(?:\d+|[ivxlc]+)\s?[.:])"
)
_NUMBERING = re.compile(
    rf"(?:{_DIVISION}(?:\s+(?:- )?|$))+"
    r"|(?:\[\d{1,3}\]\.?|\d{1,3}(?:\.\d{1,3})*\s?\.|\d{1,2}(?:\.\d{1,2})+(?=\s[A-Z]))\s+"
)
_BARE_NUMBERING = re.compile(
    r"(?:(?i:(?:v|vol|pt|ch|chap|bd|kap|bk)\.|part|chapter|teil|kapitel) ?(?:\d+|[IVXLC]+)"
    r"(?: [-–—])?(?: (?![a-z])|$))+"
)
"""Without a full stop after it: "ch. 1 Lead"."""
# Chapters listed within a part: "Part 1. Rocks. Chapter 1. Basalt ; Chapter 2. Granite".
_BEFORE_DIVISION = re.compile(rf"(?:(?<=\w\w\.)|;) (?={_DIVISION} )")


def phrase(text: str) -> str:
    """Without the marks around articles, and the punctuation that leads on to the next subfield."""
    return _CLOSING_PUNCTUATION.sub("", markup.tidy(_NON_SORTING.sub("", text))).strip()


def contents(notes: list[Field]) -> Iterator[str]:
    """Titles only. Enhanced notes have numbers in $g and authors in $r; in basic ones, after " / "."""
    for note in notes:
        if titles := note.all("t"):
            entries = [entry for title in titles for entry in title.split("--")]
        else:
            entries = _basic_entries(markup.tidy(" ".join(note.all("a"))))
        for part in (part for entry in entries for part in _BEFORE_DIVISION.split(markup.tidy(entry))):
            title = part.partition(" / ")[0]
            if numbering := _NUMBERING.match(title):
                title = title[numbering.end() :]
            if title := phrase(title):
                yield title


def without_numbering(entry: str) -> str:
    numbering = _BARE_NUMBERING.match(entry)
    return entry[numbering.end() :] if numbering else entry


def _basic_entries(note: str) -> list[str]:
    """Where semicolons part the entries, they part an author from a translator too: "Ash / A ; B"."""
    entries = markup.split_entries(note)
    credited = [" / " in entry for entry in entries]
    if len(entries) != note.count(" ; ") + 1 or "--" in note or 2 * sum(credited) < len(entries):
        return entries
    return [
        entry
        for place, entry in enumerate(entries)
        if credited[place] or not any(credited[place - 1 : place])
    ]
