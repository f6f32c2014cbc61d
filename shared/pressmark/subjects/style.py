"""What the manner of an English blurb says of a book whose form or readers are not stated.

A novel about a siege and a history of it use the same nouns. What differs is the words that analysis drops: a
novel's blurb follows someone in the present tense, and other blurbs speak of the book, or of the past.
"""

import re
from collections import Counter
from math import sqrt
from typing import NamedTuple

from pressmark.document import Document

_SAMPLE = 1200
_WORDS = re.compile(r"[a-z]+(?:'[a-z]+)?|!")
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
_KINDS = {
    word: [kind for kind, others in _CUES.items() if word in others.split()]
    for words in _CUES.values()
    for word in words.split()
}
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
    words = _WORDS.findall(text[:_SAMPLE].lower().replace("’", "'"))
    cues = Counter([kind for word in words if word in _KINDS for kind in _KINDS[word]])
    scale = 7 / sqrt(len(words) + 20)
    # A life told in the past tense is a biography.
    story = min(cues["someone"], 6) / (1 + cues["past"]) + cues["telling"] - 1.5 * cues["expounding"]
    young = cues["young"] - cues["grown"]
    return Style(
        0.0 if book.form else min(_MOST, max(_LEAST, scale * story)),
        0.0
        if book.readership
        else min(_MOST_YOUNG, max(_LEAST, scale * young + (_ANY_YOUNG if cues["young"] else 0))),
    )
