"""Books for the tests, and an index over them in memory."""

import gzip
import json
import random
from collections import defaultdict

from pressmark.document import Document
from pressmark.keywords.counts import keyword_bags
from pressmark.keywords.discovery import discover
from pressmark.keywords.index import search
from pressmark.keywords.postings import postings_of
from pressmark.keywords.query import parse
from pressmark.keywords.rounds import DiscoveryOptions
from pressmark.text.analyser import Analyser

THEMES = {
    "volcanoes": "magma lava crater basalt eruption caldera tephra pumice",
    "baking": "flour yeast dough oven crust pastry butter icing",
    "sailing": "keel mast rudder harbour anchor tide rigging hull",
    "chess": "gambit pawn bishop endgame castling rook checkmate knight",
    "gardens": "compost pruning seedling mulch hedge lawn border bulb",
}
COMMON = "methods history practice examples problems basics tools future"


def invented_books(theme, count, *, named=0, prefix="", extra=()):
    """Only the first `named` books have the theme's name in their title. Ids start with the theme."""
    chance = random.Random(theme + prefix)
    return [
        Document(
            id=f"{theme}-{prefix}{number}",
            title=f"A book on {theme}" if number < named else "A book",
            toc=(*chance.sample(THEMES[theme].split(), 4), *chance.sample(COMMON.split(), 3), *extra),
        )
        for number in range(count)
    ]


def invented_library():
    return [book for theme in THEMES for book in invented_books(theme, 40, named=15)]


def real_books(folder, name):
    with gzip.open(folder / "books" / f"{name}.jsonl.gz") as lines:
        return [Document.from_json(json.loads(line)) for line in lines]


class Catalogue:
    def __init__(self, books, language="en"):
        self.books, self.analyser = books, Analyser(language)
        self.bags = keyword_bags(books, self.analyser)
        self.read = []
        self.postings = defaultdict(set)
        self.postings |= {key: set(at.tolist()) for key, at in postings_of(books, self.analyser).items()}

    def numbers(self, query):
        def documents(numbers):
            self.read += numbers
            return ((number, self.books[number]) for number in numbers)

        node, everything = parse(query, self.analyser), set(range(len(self.books)))
        return search(node, self.postings.__getitem__, lambda: everything, documents, self.analyser)

    def find(self, query):
        return {self.books[number].id for number in self.numbers(query)}

    def discover(self, reference, within=None, added=None, **options):
        query = parse(reference, self.analyser)
        return discover(
            self.bags,
            self.find(reference),
            within,
            query=query,
            added=added,
            options=DiscoveryOptions(**options),
        )
