"""One book's terms as arrays, with the place of each. It is the compiled twin of `Analyser.terms`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numba
import numpy as np

from pressmark.batches import batches
from pressmark.compiling import INTS, INTS_OUT, KEYS_OUT, array_of, compiled
from pressmark.document import Document, Passage
from pressmark.text.analyser import Analyser
from pressmark.text.keys import SLOTS, Ints, Keys, pair_key
from pressmark.text.pieces import KIND, PLACE, STEM, PieceTable, piece_table
from pressmark.text.words import GAP, LINK, WORD

PASSAGE, START, END, FIRST, LAST = range(5)
"""The columns of `Tokens.places`. The last two are rows of the table; a single word has no first."""
_BATCH, _CHARACTERS = 64, 200_000


@dataclass(frozen=True, slots=True)
class Tokens:
    """In the order of the text; a biword follows its second word."""

    passages: list[Passage]
    keys: Keys
    places: Ints
    table: PieceTable
    trimmed: list[int]
    """The passages that were not read just as they stand."""

    def __len__(self) -> int:
        return len(self.keys)

    def terms(self, tokens: Ints | slice = slice(None)) -> list[str]:
        stems = self.table.stems
        pairs = self.places[tokens, FIRST:].tolist()
        return [f"{stems[first]} {stems[last]}" if first else stems[last] for first, last in pairs]

    def where(self, token: int) -> tuple[Passage, int, int]:
        """The passage, and the offsets in its text as given."""
        passage, start, end, _, _ = self.places[token].tolist()
        return self.passages[passage], start, end


def scan(document: Document, analyser: Analyser) -> Tokens:
    return scan_passages([list(document.passages())], analyser)[0]


def scan_in_batches(
    documents: Iterable[Document], analyser: Analyser
) -> Iterator[list[tuple[Document, Tokens]]]:
    """Taking a batch through one step after another keeps each step's code and tables in the CPU's cache."""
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
    _join(
        table.rows, rows, starts, ends, np.array(origins, np.int32), analyser.biwords, keys, places, lengths
    )
    bounds = pairwise(accumulate(lengths.tolist(), initial=0))
    return [Tokens(books[n], keys[a:b], places[a:b], table, trimmed[n]) for n, (a, b) in enumerate(bounds)]


@compiled(
    SLOTS, INTS, INTS, INTS, INTS, numba.boolean, KEYS_OUT, array_of("int32", 2, writable=True), INTS_OUT
)
def _join(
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
    """`origins` holds each entry's book, its passage, and what turns `starts` into offsets in that."""
    count = entry = last_kind = last_row = last_start = 0
    for piece, row in enumerate(rows):
        entry += piece == ends[entry]
        kind, place = int(np.int64(table[row, KIND])), np.int64(table[row, PLACE])
        if kind == LINK:
            continue
        book, passage, base = (
            origins[3 * entry],
            origins[3 * entry + 1],
            origins[3 * entry + 2] + starts[piece],
        )
        start, end, before = base + (place >> 32), base + (place & 0xFFFFFFFF), count
        if kind == WORD:
            keys[count] = table[row, STEM]
            places[count, PASSAGE], places[count, START], places[count, END] = passage, start, end
            places[count, FIRST], places[count, LAST] = 0, row
            count += 1
        if biwords and kind != GAP and last_kind != GAP and max(kind, last_kind) == WORD:
            keys[count] = pair_key(table[last_row, STEM], table[row, STEM])
            places[count, PASSAGE], places[count, START], places[count, END] = passage, last_start, end
            places[count, FIRST], places[count, LAST] = last_row, row
            count += 1
        lengths[book] += count - before
        last_kind, last_row, last_start = kind, row, start
