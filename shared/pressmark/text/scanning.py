"""Finds a book's terms as arrays of keys, each with its place in the text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numba
import numpy as np

from pressmark.batches import batches
from pressmark.compiling import INTS, INTS_OUT, KEYS_OUT, array_of, compiled
from pressmark.document import Document, Passage
from pressmark.text.analyser import Analyser
from pressmark.text.biwords import find_terms
from pressmark.text.keys import SLOTS, Ints, Keys, pair_key
from pressmark.text.pieces import KIND, PLACE, STEM, PieceTable, piece_table

PASSAGE, START, END, FIRST, LAST = range(5)
"""The columns of `Tokens.places`. FIRST and LAST are rows of the piece table; FIRST is 0 for one word."""
_BATCH, _CHARACTERS = 64, 200_000


@dataclass(frozen=True, slots=True)
class Tokens:
    """One book's terms, in the order of the text. A biword follows its second word."""

    passages: list[Passage]
    keys: Keys
    places: Ints
    table: PieceTable
    trimmed: list[int]
    """The numbers of the passages that were changed before scanning, as by removing contents noise."""

    def __len__(self) -> int:
        return len(self.keys)

    def terms(self, tokens: Ints | slice = slice(None)) -> list[str]:
        stems = self.table.stems
        pairs = self.places[tokens, FIRST:].tolist()
        return [f"{stems[first]} {stems[last]}" if first else stems[last] for first, last in pairs]

    def where(self, token: int) -> tuple[Passage, int, int]:
        """A token's passage, and its start and end in that passage's text."""
        passage, start, end, _, _ = self.places[token].tolist()
        return self.passages[passage], start, end


def scan(document: Document, analyser: Analyser) -> Tokens:
    return scan_passages([list(document.passages())], analyser)[0]


def scan_in_batches(
    documents: Iterable[Document], analyser: Analyser
) -> Iterator[list[tuple[Document, Tokens]]]:
    """Scans the documents, a few dozen at a time, which keeps each step's tables in the CPU's cache."""
    books = ((document, list(document.passages())) for document in documents)
    for batch in batches(books, _BATCH, lambda book: sum([len(each.text) for each in book[1]]), _CHARACTERS):
        found = scan_passages([passages for _, passages in batch], analyser)
        yield [(document, tokens) for (document, _), tokens in zip(batch, found, strict=True)]


def scan_passages(books: list[list[Passage]], analyser: Analyser) -> list[Tokens]:
    texts: list[str] = []
    origins: list[int] = []
    joined = 0
    trimmed: list[list[int]] = [[] for _ in books]
    for book, passages in enumerate(books):
        for number, (field, _, text) in enumerate(passages):
            entry = ""
            for offset, entry in analyser.entries(text, field):
                texts.append(entry)
                origins += book, number, offset - joined
                joined += len(entry) + 1
            if entry != text:
                trimmed[book].append(number)
    table = piece_table(analyser.lexicon)
    rows, starts, ends = table.cut(texts)
    keys, places = np.empty(2 * len(rows), np.uint64), np.empty((2 * len(rows), LAST + 1), np.int32)
    lengths = np.zeros(len(books), np.int32)
    _locate_terms(
        table.rows, rows, starts, ends, np.array(origins, np.int32), analyser.biwords, keys, places, lengths
    )
    bounds = pairwise(accumulate(lengths.tolist(), initial=0))
    return [Tokens(books[n], keys[a:b], places[a:b], table, trimmed[n]) for n, (a, b) in enumerate(bounds)]


@compiled(
    SLOTS, INTS, INTS, INTS, INTS, numba.boolean, KEYS_OUT, array_of("int32", 2, writable=True), INTS_OUT
)
def _locate_terms(
    table: Keys,
    rows: Ints,
    starts: Ints,
    ends: Ints,
    origins: Ints,
    biwords: bool,
    keys: Keys,
    places: Ints,
    lengths: Ints,
) -> None:
    """Fills in each term's key and place, and each book's number of terms.

    `origins` has three numbers for each entry: its book, its passage, and what to add to `starts` to get
    offsets in that passage.
    """
    kinds = np.empty(len(rows), np.int8)
    for piece, row in enumerate(rows):
        kinds[piece] = table[row, KIND]
    firsts, lasts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    entry = 0
    for term in range(find_terms(kinds, biwords, firsts, lasts)):
        first, last = firsts[term], lasts[term]
        while last >= ends[entry]:
            entry += 1
        first_row, last_row, shift = rows[first], rows[last], origins[3 * entry + 2]
        key = table[last_row, STEM]
        keys[term] = pair_key(table[first_row, STEM], key) if first < last else key
        places[term, PASSAGE] = origins[3 * entry + 1]
        places[term, START] = shift + starts[first] + (np.int64(table[first_row, PLACE]) >> 32)
        places[term, END] = shift + starts[last] + (np.int64(table[last_row, PLACE]) & 0xFFFFFFFF)
        places[term, FIRST], places[term, LAST] = first_row if first < last else 0, last_row
        lengths[origins[3 * entry]] += 1
