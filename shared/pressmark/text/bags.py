"""A corpus as bags of numbered terms."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from pressmark.artefact import Artefact
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.text.analyser import Analyser
from pressmark.text.dictionary import Dictionary
from pressmark.text.tokens import Block, Tokeniser

MAX_TERMS = 200_000
_SMALL_LETTERS_WEIGHT = 4
"""Headings capitalise any word, so a spelling in small letters says more about how a term is written."""

Integers = NDArray[np.int64]
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Bags:
    """Document d holds `words[offsets[d]:offsets[d + 1]]`, in the order of its text."""

    ids: list[str]
    offsets: Integers
    words: NDArray[np.int32]
    dictionary: Dictionary
    title_lengths: NDArray[np.int32] | None = None
    """How many of each document's first words come from its title and subtitle, where that is known."""

    def __len__(self) -> int:
        return len(self.ids)

    def to_artefact(self) -> Artefact:
        titles = {} if self.title_lengths is None else {"title_lengths": self.title_lengths}
        bags = Artefact({"ids": self.ids}, {"offsets": self.offsets, "words": self.words, **titles})
        return bags.with_part("dictionary", self.dictionary.to_artefact())

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        arrays, dictionary = artefact.arrays, Dictionary.from_artefact(artefact.part("dictionary"))
        ids = artefact.meta["ids"]
        return cls(ids, arrays["offsets"], arrays["words"], dictionary, arrays.get("title_lengths"))


def default_min_documents(documents: int) -> int:
    return 1 if documents < 100 else 2 if documents < 2_000 else 3 if documents < 10_000 else 5


def count_terms(
    documents: Iterable[Document],
    analyser: Analyser,
    *,
    min_documents: int | None = None,
    max_terms: int = MAX_TERMS,
    keep: set[str] | None = None,
    threads: int = 1,
) -> Bags:
    """Turns documents into bags in one pass. Terms are numbered from the one in most documents down.

    With `keep`, no other term is kept, and by default one document is enough for those. A document with no
    term keeps its place, with an empty bag.
    """
    if min_documents is not None and min_documents < 1:
        raise InputError("min_documents must be at least 1.", field="min_documents")
    tokeniser = Tokeniser(analyser)
    blocks = list(tokeniser.blocks(documents))
    if min_documents is None:
        min_documents = default_min_documents(len(tokeniser.ids)) if keep is None else 1

    keys, frequencies = _document_frequencies(tokeniser, blocks, threads)
    wanted = frequencies >= min_documents
    if keep is not None:
        wanted &= np.isin(keys, [key for key in map(tokeniser.key, keep) if key is not None])
    keys, frequencies = keys[wanted], frequencies[wanted]
    # Keys are sorted, so single words win a tie with biwords.
    keys = keys[np.argsort(-frequencies, kind="stable")[:max_terms]]

    words, part_lengths, written = _encode(tokeniser, blocks, keys, threads)
    offsets = np.concatenate([[0], np.cumsum(part_lengths)[1::2]]).astype(np.int64)
    dictionary = Dictionary(tokeniser.terms(keys), written)
    return Bags(tokeniser.ids, offsets, words, dictionary, part_lengths[::2].astype(np.int32))


class _KeyCounter:
    """Sums counts by key. It merges only when the entries have doubled, which keeps the work near linear."""

    def __init__(self) -> None:
        self._keys = [np.empty(0, np.int64)]
        self._counts = [np.empty(0, np.int32)]

    def add(self, keys: Integers, counts: Integers) -> None:
        self._keys.append(keys)
        self._counts.append(counts.astype(np.int32))
        if sum(map(len, self._keys)) > 2 * len(self._keys[0]):
            self.totals()

    def totals(self) -> tuple[Integers, NDArray[np.int32]]:
        keys, counts = np.concatenate(self._keys), np.concatenate(self._counts)
        self._keys, self._counts = [], []
        order = np.argsort(keys, kind="stable")  # It merges the runs, which are sorted already.
        keys, counts = keys[order], counts[order]
        del order
        starts = run_starts(keys)
        self._keys, self._counts = [keys[starts]], [np.add.reduceat(counts, starts, dtype=np.int32)]
        return self._keys[0], self._counts[0]


def run_starts(values: Integers) -> Integers:
    """The index at which each run of equal values starts."""
    changes = np.ones(len(values), bool)
    changes[1:] = values[1:] != values[:-1]
    return np.flatnonzero(changes)


def _map_blocks(work: Callable[[Block], _Result], blocks: Iterable[Block], threads: int) -> Iterator[_Result]:
    """Maps `work` over the blocks, in order. Threads help because numpy sorts without the interpreter."""
    with ThreadPoolExecutor(threads, "counting") as pool:
        yield from (pool.map if threads > 1 else map)(work, blocks)


def _document_frequencies(
    tokeniser: Tokeniser, blocks: list[Block], threads: int
) -> tuple[Integers, NDArray[np.int32]]:
    def count(block: Block) -> tuple[Integers, Integers]:
        places = tokeniser.places(block)
        keys, numbers = np.unique(places.keys, return_inverse=True)
        pairs = np.sort(numbers << 32 | places.parts >> 1)
        return keys, np.bincount(pairs[run_starts(pairs)] >> 32, minlength=len(keys))

    counter = _KeyCounter()
    for keys, counts in _map_blocks(count, blocks, threads):
        counter.add(keys, counts)
    return counter.totals()


def _encode(
    tokeniser: Tokeniser, blocks: list[Block], keys: Integers, threads: int
) -> tuple[NDArray[np.int32], Integers, list[str]]:
    """Returns the words, the length of each title and body, and each term's spelling. Empties `blocks`."""
    words, lengths = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    order = np.argsort(keys)
    # The last key is above all others, so that every search lands on one.
    sorted_keys = np.append(keys[order], np.iinfo(np.int64).max)
    numbers = np.append(order, -1).astype(np.int32)

    def encode(block: Block) -> tuple[NDArray[np.int32], Integers, Integers, Integers, NDArray[np.int32]]:
        """Its words and lengths; and its spellings, with the count and the term of each."""
        places = tokeniser.places(block)
        distinct, inverse = np.unique(places.keys, return_inverse=True)
        found = np.searchsorted(sorted_keys, distinct)
        terms = np.where(sorted_keys[found] == distinct, numbers[found], -1)[inverse]
        kept = np.flatnonzero(terms >= 0)
        terms, sizes = terms[kept], np.bincount(places.parts[kept], minlength=len(block.part_ends))

        codes = tokeniser.spelling_codes(block, places.firsts[kept], places.positions[kept])
        by_code = np.argsort(codes)
        starts = run_starts(codes[by_code])
        firsts = by_code[starts]
        return terms, sizes, codes[firsts], np.diff(starts, append=len(codes)), terms[firsts]

    spellings, spelt_terms, waiting = _KeyCounter(), [], (blocks.pop(0) for _ in range(len(blocks)))
    for block_words, sizes, block_codes, block_counts, block_terms in _map_blocks(encode, waiting, threads):
        words.append(block_words)
        lengths.append(sizes)
        spellings.add(block_codes, block_counts)
        spelt_terms.append((block_codes, block_terms))

    codes, counts = spellings.totals()
    terms = np.empty(len(codes), np.int64)
    for block_codes, block_terms in spelt_terms:
        terms[np.searchsorted(codes, block_codes)] = block_terms
    weights = counts * np.where(tokeniser.in_small_letters(codes), _SMALL_LETTERS_WEIGHT, 1)
    best_first = np.lexsort((-weights, terms))
    commonest = codes[best_first[run_starts(terms[best_first])]]
    return np.concatenate(words), np.concatenate(lengths), list(map(tokeniser.spell, commonest.tolist()))
