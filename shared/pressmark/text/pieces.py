"""Cuts texts into pieces (words, links and gaps), with a cache of every run of characters seen before."""

import secrets
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pressmark.compiling import INTS, INTS_OUT, KEYS, array_of, compiled
from pressmark.text.keys import SLOTS, Ints, Keys, empty_slots, file_values, keys_of, slot_of
from pressmark.text.runs import GAP_KEY, HYPHEN_KEY, split
from pressmark.text.words import GAP, LINK, WORD, Lexicon, spelling

SHARED_PIECES = 400_000
"""When a table outgrows this, later texts get a new one. Tokens that refer to the old one keep it alive."""

STEM, SPELLING, KIND, PLACE = range(4)
"""The columns of `PieceTable.rows`: two keys, the kind, and start << 32 | end within the run."""


class Cut(NamedTuple):
    """The pieces of some texts, in order. Each text ends in a gap."""

    rows: Ints
    starts: Ints
    """Where each piece's run begins, if the texts are joined by single spaces."""
    ends: Ints
    """For each text, how many pieces there are up to its end."""


class PieceTable:
    """A cache of the pieces of each run. Rows are only ever added, so threads can share it."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # With a known seed, one user could write a run that passes for a common word in everyone's books.
        self._seed = np.uint64(secrets.randbits(63))
        self._adding = threading.Lock()
        self.rows = np.array([[0, 0, GAP, 0], [0, 0, LINK, 0]], np.uint64)
        self.stems = ["", "-"]
        self.written = ["", "-"]
        self._slots, self._runs = empty_slots(0), 0
        """For each run's key, its first row << 32 | the number of its rows."""
        self._insert(np.array([GAP_KEY, HYPHEN_KEY], np.uint64), [0 << 32 | 1, 1 << 32 | 1])

    def cut(self, texts: Sequence[str]) -> Cut:
        """Cuts each run of the texts as `Lexicon.cut` would, and gives the pieces' rows in this table."""
        text, keys, starts, stops, ends = split(texts, self._seed)
        new = np.empty(len(keys), np.int32)
        if count := _find_new(self._slots, keys, new):
            spans = zip(starts.take(new[:count]).tolist(), stops.take(new[:count]).tolist(), strict=True)
            self._add(keys.take(new[:count]), [text[start:stop] for start, stop in spans])
        # No piece is shorter than a character.
        rows, row_starts = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
        count = _list_rows(self._slots, keys, starts, ends, rows, row_starts)
        return Cut(rows[:count], row_starts[:count], ends)

    def _add(self, keys: Keys, runs: list[str]) -> None:
        lexicon = self._lexicon
        stems: list[str] = []
        written, spellings, facts, spans = [], [], [], []
        for run, ordinary in zip(runs, lexicon.ordinary_stems(runs), strict=True):
            first = len(stems)
            for kind, stem, start, end in ((WORD, ordinary, 0, len(run)),) if ordinary else lexicon.cut(run):
                stems.append(stem)
                written.append(word := run[start:end])
                spellings.append(spelling(stem, word.lower() if ordinary else lexicon.fold(word)))
                facts += [kind, start << 32 | end]
            spans.append(first << 32 | len(stems) - first)
        with self._adding:
            before, after = len(self.stems), len(self.stems) + len(stems)
            if after > len(self.rows):
                self.rows = np.pad(self.rows, ((0, after), (0, 0)))
            _fill(self.rows[before:after], keys_of(stems + spellings), np.array(facts, np.uint64))
            self.stems += stems
            self.written += written
            if max(before, self._runs) <= SHARED_PIECES < max(after, self._runs + len(runs)):
                piece_table.cache_clear()
            self._insert(keys, [span + (before << 32) for span in spans])

    def _insert(self, keys: Keys, spans: list[int]) -> None:
        self._runs += len(keys)
        if 2 * self._runs > len(self._slots):
            slots = empty_slots(2 * self._runs)
            file_values(slots, *self._slots[self._slots[:, 1] > 0].T.copy())
            self._slots = slots
        file_values(self._slots, keys, np.array(spans, np.uint64))


piece_table = lru_cache(maxsize=8)(PieceTable)


@compiled(array_of("uint64", 2, writable=True), KEYS, KEYS)
def _fill(rows: Keys, keys: Keys, facts: Keys) -> None:
    for row in range(len(rows)):
        rows[row, STEM], rows[row, SPELLING] = keys[row], keys[len(rows) + row]
        rows[row, KIND], rows[row, PLACE] = facts[2 * row], facts[2 * row + 1]


@compiled(SLOTS, KEYS, INTS_OUT)
def _find_new(slots: Keys, keys: Keys, new: Ints) -> int:
    """Lists the first place of each key that the slots lack, and gives their number."""
    # A pass with no branch comes first, so that the slots arrive from memory side by side.
    for place, key in enumerate(keys):
        new[place] = slots[key & np.uint64(len(slots) - 1), 0] != key
    lacking = 0
    for place, key in enumerate(keys):
        if new[place] and not slots[slot_of(slots, key), 1]:
            new[lacking], lacking = place, lacking + 1
    size, count = 2, 0
    while size < 2 * lacking:
        size *= 2
    seen = np.zeros((size, 2), np.uint64)
    for place in new[:lacking]:
        slot = slot_of(seen, keys[place])
        if not seen[slot, 1]:
            seen[slot, 0], seen[slot, 1] = keys[place], 1
            new[count], count = place, count + 1
    return count


@compiled(SLOTS, KEYS, INTS, INTS_OUT, INTS_OUT, INTS_OUT)
def _list_rows(slots: Keys, keys: Keys, run_starts: Ints, ends: Ints, rows: Ints, starts: Ints) -> int:
    """Expands each run to its rows, and turns `ends` from counts of runs into counts of pieces."""
    count = run = 0
    for text, end in enumerate(ends):
        while run < end:
            span = np.int64(slots[slot_of(slots, keys[run]), 1])
            for row in range(span >> 32, (span >> 32) + (span & 0xFFFFFFFF)):
                rows[count], starts[count], count = row, run_starts[run], count + 1
            run += 1
        ends[text] = count
    return count
