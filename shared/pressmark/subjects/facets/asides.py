"""Finds the parts of a description that are not about the book: praise, credits and the author's life."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_QUOTED_PRAISE = re.compile(
    r"""[“"‘](?<!\w.)[^“”"‘]{8,700}[”"’'][ \n]{0,3}(?:(?:[—–―]|--?)[^“"‘\n]{0,110}|\([^()]{3,50}\))"""
)
_SIGNED_PRAISE = re.compile(
    r"""['‘](?<!\w.)[A-Z](?:[^'‘’]|['’](?=[a-z])){8,300}['’] (?:[A-Z]\w*\.? ){1,3}[A-Z][a-z]+"""
)
"""British blurbs use single quotation marks, and no dash before the name."""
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
_HOME_OF_AUTHOR = re.compile(r"he author (?:lives|was born|grew up)")
_CREDITS = (
    "ublished by", "rinted in ", "opyright", "©", "ranslated from", "ranslated into", "first printing",
    "Publisher's request", "copies sold", "Reprint", "Reader's Guide", "anned in ",
)  # fmt: skip
"""Each starts a credit that runs to the sentence's end. A first letter that may be a capital is left off."""
_CLAUSES = (
    "ublished in ", "uthor of ", " fans of ", "Fans of ", "ince its release", "ince its publication",
    "ince its first", "ince its original",
)  # fmt: skip
"""These credits end with their clause, and the sentence goes on to the book."""
_ANNOTATION = "Annotation c"
_IMPRINT = re.compile(r": [A-Z][\w &.]{2,40}, (?:1[89]|20)\d\d\b")
"""What follows the place of publication in "London: Faber, 1954"."""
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
    spans += [found.span() for each in (_SIGNED_PRAISE, _ATTRIBUTION) for found in each.finditer(text)]
    spans += _credits(text)
    author = _AUTHOR.search(text, len(text) // 2) or _HOME.search(text, max(0, len(text) - _LAST_WORDS))
    if author and (start := _sentence_start(text, author.start() + 1)):
        spans.append((start, len(description)))
    elif "e author " in text and (author := _HOME_OF_AUTHOR.search(text)):
        spans.append((author.start(), _sentence_end(text, author.end())))
    return spans


def _credits(text: str) -> Iterator[Span]:
    for words in [each for each in (*_CREDITS, *_CLAUSES) if each in text]:
        for found in re.finditer(re.escape(words), text):
            end = _sentence_end(text, found.end())
            rest = _MAIN_CLAUSE.search(text, found.end(), end) if words in _CLAUSES else None
            yield found.start(), rest.start() if rest else end
    if (start := text.find(_ANNOTATION)) >= 0:
        yield start, len(text)
    for found in _IMPRINT.finditer(text):
        yield _sentence_start(text, found.start()), found.end()


def _sentence_start(text: str, place: int) -> int:
    earliest = max(0, place - _LONGEST_SENTENCE)
    return max((end.end() for end in _SENTENCE_END.finditer(text, earliest, place + 1)), default=earliest)


def _sentence_end(text: str, place: int) -> int:
    end = _SENTENCE_END.search(text, place, place + _LONGEST_SENTENCE)
    return end.end() if end else min(len(text), place + _LONGEST_SENTENCE)
