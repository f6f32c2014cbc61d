"""A corpus as arrays of integers, one for each word, link and gap, from which terms are counted."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.text.analyser import TITLE_FIELDS, Analyser
from pressmark.text.words import GAP, LINK

BLOCK_CHARACTERS = 2_000_000
"""Texts are handled in blocks of about this many, which bounds the size of temporary arrays."""
_MANY = 100_000

# A spelling of a biword is one integer: its two words, the last two links between them, and a hyphen flag.
_WORD_BITS, _LINK_BITS = 25, 6
_GAP, _HYPHEN = 0, 1


@dataclass(frozen=True)
class Block:
    """Whole documents. Each is two parts, its title and the rest, and every part ends in a gap."""

    tokens: NDArray[np.int32]
    part_ends: NDArray[np.int64]

    @property
    def parts(self) -> NDArray[np.int64]:
        """The number of the part that each token is in."""
        return np.repeat(np.arange(len(self.part_ends)), np.diff(self.part_ends, prepend=0))


@dataclass(frozen=True)
class Places:
    """Where in a block terms end, in the order of the text."""

    positions: NDArray[np.int64]
    firsts: NDArray[np.int64]
    """The position of a biword's first word; for a single word, its own."""
    keys: NDArray[np.int64]
    """A word's stem number, or for a biword (first stem number + 1) << 32 | second stem number."""
    parts: NDArray[np.int64]


class Tokeniser:
    """Numbers each spelling of a word as it first appears. The lowest numbers are the gap and the links."""

    def __init__(self, analyser: Analyser) -> None:
        self.analyser = analyser
        self.ids: list[str] = []
        self.spellings = ["", "-", *analyser.lists.links]
        self.stems: dict[str, int] = {}
        self._links = {link: number for number, link in enumerate(self.spellings)}
        self._numbers: dict[str, int] = {}
        self._kinds = array("b", [GAP] + [LINK] * (len(self.spellings) - 1))
        self._stem_numbers = array("i", [0] * len(self.spellings))

    def blocks(self, documents: Iterable[Document]) -> Iterator[Block]:
        from pressmark.text.pieces import KIND, piece_table  # imports numba, so only when it is needed

        table, numbers = piece_table(self.analyser.lexicon), np.empty(0, np.int32)
        for parts in batches(
            map(self._parts, documents), _MANY, lambda two: sum(map(len, two)), BLOCK_CHARACTERS
        ):
            rows, _, ends = table.cut(list(chain.from_iterable(parts)))
            numbers = np.pad(numbers, (0, len(table.stems) - len(numbers)), constant_values=-1)
            new, firsts = np.unique(rows[numbers[rows] < 0], return_index=True)
            new = new[np.argsort(firsts)]
            numbers[new] = [
                self._number(table.written[row], kind, table.stems[row])
                for row, kind in zip(new.tolist(), table.rows[new, KIND].tolist(), strict=True)
            ]
            yield Block(numbers[rows], ends.astype(np.int64))

    def words(self, block: Block) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The stem number and the part of each word and number."""
        positions = np.flatnonzero(np.frombuffer(self._kinds, np.int8)[block.tokens] > LINK)
        stems = np.frombuffer(self._stem_numbers, np.int32)[block.tokens[positions]].astype(np.int64)
        return stems, block.parts[positions]

    def places(self, block: Block) -> Places:
        """Finds the block's terms."""
        from pressmark.text.biwords import find_terms  # imports numba, so only when it is needed

        spans = np.empty((2, 2 * len(block.tokens)), np.int32)
        kinds = np.frombuffer(self._kinds, np.int8)[block.tokens]
        count = find_terms(kinds, self.analyser.biwords, spans[0], spans[1])
        firsts, lasts = spans[:, :count].astype(np.int64)
        stems = np.frombuffer(self._stem_numbers, np.int32)[block.tokens].astype(np.int64)
        keys = ((stems[firsts] + 1) * (firsts < lasts)) << 32 | stems[lasts]
        return Places(lasts, firsts, keys, block.parts[lasts])

    def terms(self, keys: NDArray[np.int64]) -> list[str]:
        """The terms that the keys of `Places` stand for."""
        stems = list(self.stems)
        pairs = zip((keys >> 32).tolist(), (keys & 0xFFFFFFFF).tolist(), strict=True)
        return [f"{stems[first - 1]} {stems[last]}" if first else stems[last] for first, last in pairs]

    def key(self, term: str) -> int | None:
        """The inverse of `terms`; None if a word of the term has not been seen."""
        numbers = [self.stems.get(stem, -1) for stem in term.split(" ")]
        if min(numbers) < 0 or len(numbers) > 2:
            return None
        return numbers[0] if len(numbers) == 1 else (numbers[0] + 1) << 32 | numbers[1]

    def spelling_codes(
        self, block: Block, firsts: NDArray[np.int64], lasts: NDArray[np.int64]
    ) -> NDArray[np.int64]:
        """Packs how each term is written, from its first token to its last, into one integer."""
        tokens = block.tokens.astype(np.int64)
        codes = np.where(firsts < lasts, tokens[firsts], _GAP) << _WORD_BITS | tokens[lasts]
        linked = np.flatnonzero(lasts - firsts > 1)
        hyphens = np.cumsum(tokens == _HYPHEN)
        hyphenated = hyphens[lasts[linked]] > hyphens[firsts[linked]]
        links = hyphenated.astype(np.int64)
        others = np.flatnonzero(tokens != _HYPHEN)
        rank = lasts[linked] - hyphens[lasts[linked]]
        for back in (2, 1):
            position = others[np.maximum(rank - back, 0)]
            links = links << _LINK_BITS | np.where(position > firsts[linked], tokens[position], _GAP)
        codes[linked] |= links << 2 * _WORD_BITS
        return codes

    def spell(self, code: int) -> str:
        """The text of one of `spelling_codes`."""
        code, last = divmod(code, 1 << _WORD_BITS)
        if not code:
            return self.spellings[last]
        code, first = divmod(code, 1 << _WORD_BITS)
        if not code:  # as most biwords are
            return f"{self.spellings[first]} {self.spellings[last]}"
        code, near = divmod(code, 1 << _LINK_BITS)
        hyphenated, far = divmod(code, 1 << _LINK_BITS)
        joint = "-" if hyphenated else " "
        words = (self.spellings[number] for number in (first, far, near) if number)
        return "".join(word if word[-1] == "'" else word + joint for word in words) + self.spellings[last]

    def in_small_letters(self, codes: NDArray[np.int64]) -> NDArray[np.bool_]:
        small = np.array([spelling == spelling.lower() for spelling in self.spellings])
        mask = (1 << _WORD_BITS) - 1
        both: NDArray[np.bool_] = small[codes & mask] & small[codes >> _WORD_BITS & mask]
        return both

    def _parts(self, document: Document) -> tuple[str, str]:
        self.ids.append(str(len(self.ids)) if document.id is None else document.id)
        title: list[str] = []
        rest: list[str] = []
        for field, _, text in document.passages():
            part = title if field in TITLE_FIELDS else rest
            part += [entry for _, entry in self.analyser.entries(text, field)]
        return " . ".join(title), " . ".join(rest)

    def _number(self, spelling: str, kind: int, stem: str) -> int:
        if kind <= LINK:
            return self._links[stem]
        number = self._numbers.setdefault(spelling, len(self.spellings))
        if number == len(self.spellings):
            if number >> _WORD_BITS:
                raise InputError(
                    f"The corpus has more than the limit of {1 << _WORD_BITS:,} different words. Split it."
                )
            self.spellings.append(spelling)
            self._kinds.append(kind)
            self._stem_numbers.append(self.stems.setdefault(stem, len(self.stems)))
        return number
