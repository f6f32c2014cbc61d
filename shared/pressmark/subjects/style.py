"""What the manner of an English blurb says of a book whose form or readers are not stated.

A novel about a siege and a history of it use the same nouns. What differs is the words that analysis drops: a
novel's blurb follows someone in the present tense, and other blurbs speak of the book, or of the past.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from pressmark.compiling import INTS_OUT, compiled
from pressmark.document import Document
from pressmark.text.keys import CODES, SLOTS, Codes, Ints, Keys, code_points, count_listed, listed

_SAMPLE = 1200
_CUES = {
    "someone": "he she him her his himself herself he's she's he'll she'll",
    "telling": """he's she's he'll she'll they're they'll can't doesn't isn't won't couldn't when until
        suddenly soon meets finds discovers decides arrives knows wants realises realizes must someone
        something nobody nothing novel tale adventure adventures mysterious strange secret villain hero
        heroine mum mom dad""",
    "expounding": """guide handbook textbook chapter chapters edition provides presents covers includes
        including examines explains offers practical research analysis study studies theory methods
        techniques students information advice history biography memoir autobiography account career
        interviews essays poems recipes photographs tips such these its your""",
    "past": "was were became born died wrote",
    "young": """! children children's kids youngsters toddlers preschoolers ages olds mum mom dad mummy
        mommy daddy grandma granny grandpa grandad classmates homework pupils fun silly naughty scary bully
        friends""",
    "grown": """husband wife marriage married divorce lover affair sex sexual erotic career novel thriller
        woman women man men parents parenting research analysis theory policy political professionals""",
}
_LISTS = listed([words.split() for words in _CUES.values()])
_A, _Z, _APOSTROPHE, _BANG = map(ord, "az'!")
_LEAST, _MOST = -2.0, 3.5
_MOST_YOUNG = 3.0
_ANY_YOUNG = 1.0
"""The first sign of young readers says more than further ones."""


class Style(NamedTuple):
    """Log-odds to add to the subjects of fiction, and to those for children and teenagers."""

    fiction: float = 0.0
    young: float = 0.0


PLAIN = Style()


def read_style(book: Document) -> Style:
    if not (text := book.description or book.text):
        return PLAIN
    counts = np.zeros(len(_CUES), np.int32)
    words = _count_cues(code_points(text[:_SAMPLE].lower().replace("’", "'") + "  "), _LISTS, counts)
    cues, scale = dict(zip(_CUES, counts.tolist(), strict=True)), 7 / sqrt(words + 20)
    # A life told in the past tense is a biography.
    story = min(cues["someone"], 6) / (1 + cues["past"]) + cues["telling"] - 1.5 * cues["expounding"]
    young = cues["young"] - cues["grown"]
    return Style(
        0.0 if book.form else min(_MOST, max(_LEAST, scale * story)),
        0.0
        if book.readership
        else min(_MOST_YOUNG, max(_LEAST, scale * young + (_ANY_YOUNG if cues["young"] else 0))),
    )


@compiled(CODES, SLOTS, INTS_OUT)
def _count_cues(text: Codes, lists: Keys, counts: Ints) -> int:
    """A word is `[a-z]+('[a-z]+)?|!`. Gives their number. The text ends in two spaces."""
    words = end = 0
    while end < len(text):
        start = end
        while _A <= text[end] <= _Z:
            end += 1
        if start < end and text[end] == _APOSTROPHE and _A <= text[end + 1] <= _Z:
            end += 1
            while _A <= text[end] <= _Z:
                end += 1
        is_word, end = start < end or text[start] == _BANG, max(end, start + 1)
        if is_word:
            count_listed(text, start, end, lists, counts)
            words += 1
    return words
