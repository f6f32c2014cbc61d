"""A small vocabulary, and books made from it."""

import random

from pressmark.document import Document
from pressmark.subjects.answers.options import Options
from pressmark.subjects.vocabulary.model import Subject, Vocabulary


def vocabulary(*rows, language="en"):
    """A row is "id | parents | label | terms"."""
    cells = ([cell.strip() for cell in f"{row}|".split("|")] for row in rows)
    return Vocabulary(
        (Subject(c[0], c[2], tuple(c[1].split()), tuple(filter(None, c[3].split(";")))) for c in cells),
        language,
    )


SCIENCES = vocabulary(
    "physics | | Physics | theory;introduction",
    "optics | physics | Optics | lens;laser;refraction;mirror;theory;introduction",
    "acoustics | physics | Acoustics | sound;echo;ultrasound;loudness;theory;introduction",
    "mechanics | physics | Mechanics | force;momentum;inertia;torque;theory;introduction",
    "geology | | Geology | volcano;magma;earthquake;basalt;theory;introduction",
    "cookery | | Cookery | recipe;theory;introduction",
    "baking | cookery | Baking | bread;dough;pastry;yeast",
    "soups | cookery | Soups | broth;chowder;stew;bisque",
)
JARGON = {
    leaf: [f"{stem}{letter}x" for letter in "bdfgk"]
    for leaf, stem in zip(
        ("optics", "acoustics", "mechanics", "geology", "baking", "soups"),
        ("zor", "qua", "vim", "plo", "nur", "tek"),
        strict=True,
    )
}
"""Words that each subject's books use and no vocabulary knows."""


def catalogue(size, seed):
    chance = random.Random(seed)
    books = []
    for number in range(size):
        leaf = list(JARGON)[number % len(JARGON)]
        words = [*SCIENCES.subjects[SCIENCES.index[leaf]].terms[:4], *JARGON[leaf]]
        title, *toc = (", ".join(chance.sample(words, 3)) for _ in range(7))
        books.append(Document(f"{seed}-{number}", title, toc=tuple(toc), subjects={"own": (leaf,)}))
    return books


def classify(classifier, book, **options):
    document = Document(title=book) if isinstance(book, str) else book
    return classifier.classify([document], Options(**options))[0]


def ids(classifier, book, **options):
    return [answer.id for answer in classify(classifier, book, **options).subjects]


def scores(classifier, book, **options):
    return {
        each.id: each.score
        for each in classify(classifier, book, limit=1000, threshold=0, **options).subjects
    }
