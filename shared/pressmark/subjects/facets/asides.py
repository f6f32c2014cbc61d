"""Finds the parts of a description that are not about the book: praise, credits and the author's life."""

import re

Span = tuple[int, int]

_QUOTED_PRAISE = re.compile(
    r"""[“"‘](?<!\w.)[^“”"‘]{8,700}[”"’'][ \n]{0,3}(?:(?:[—–―]|--?)[^“"‘\n]{0,110}|\([^()]{3,50}\))"""
)
_ATTRIBUTION = re.compile(r"""[—–―](?:(?<=[”"’].)|(?<=[”"’\n] .)|(?<=\n.)) ?[A-Z][^“"‘\n]{0,160}""")
_AUTHOR = re.compile(
    r"About the [Aa]uthor| is the (?:[\w#-]+ ){0,6}author of| is an? (?:[\w-]+ ){0,3}"
    r"(?:[Pp]rofessor|[Ll]ecturer|writer|author|journalist|novelist|illustrator)\b"
    r"|Praise for |PRAISE FOR |Also by |Other books |Books by "
)
_HOME = re.compile(
    r" (?:lives|resides|teaches|is based|was born|grew up|divides h\w+ time|makes h\w+ home)"
    r" (?:and \w+ )?(?:in|on|at|near|with|between|outside)\b"
)
_CREDIT = re.compile(
    r"ublished (?:in|by)\b|rinted in\b|Annotation c.*|opyright\b|©|ranslated (?:from|into)\b|first printing"
    r"|Publisher's request|copies sold|uthor of |[Ff]ans of |Reprint\b|Reader's Guide|anned in "
    r"|ince its (?:first |original )?(?:release|publication)"
)
_CLAUSES = ("ublished in", "ince", "uthor of", "fans of", "Fans of")
"""These credits end at a comma, and the sentence goes on to the book."""
_SENTENCE_END = re.compile(r"(?<![A-Z])(?<!\b[DMS][rt])[.!?][”\"’]?(?= ?[A-Z“\"])|\n")
_MAIN_CLAUSE = re.compile(r", (?!and )[a-z]| will | (?!and |of |the |in )[a-z]+s ")
_LAST_WORDS = 220
"""Where someone lives is the author's home if it stands this near the end, and else a character's."""
_LONGEST_SENTENCE = 400
_LONGEST_DESCRIPTION = 10_000


def asides(description: str) -> list[Span]:
    """Spans of the description. They may overlap."""
    text = description[:_LONGEST_DESCRIPTION]
    spans = [found.span() for found in _QUOTED_PRAISE.finditer(text)]
    spans += [found.span() for found in _ATTRIBUTION.finditer(text)]
    for found in _CREDIT.finditer(text):
        end = _sentence_end(text, found.end())
        clause = rest.start() if (rest := _MAIN_CLAUSE.search(text, found.end(), end)) else 0
        spans.append((found.start(), clause if found[0].startswith(_CLAUSES) and clause > 0 else end))
    author = _AUTHOR.search(text, len(text) // 2) or _HOME.search(text, max(0, len(text) - _LAST_WORDS))
    if author and (start := _sentence_start(text, author.start() + 1)):
        spans.append((start, len(description)))
    elif author := re.search(r"\b[Tt]he author (?:lives|was born|grew up)", text):
        spans.append((author.start(), _sentence_end(text, author.end())))
    return spans


def _sentence_start(text: str, place: int) -> int:
    earliest = max(0, place - _LONGEST_SENTENCE)
    return max((end.end() for end in _SENTENCE_END.finditer(text, earliest, place + 1)), default=earliest)


def _sentence_end(text: str, place: int) -> int:
    end = _SENTENCE_END.search(text, place, place + _LONGEST_SENTENCE)
    return end.end() if end else min(len(text), place + _LONGEST_SENTENCE)
