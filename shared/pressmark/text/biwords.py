"""The rule that makes terms of a text's pieces, compiled. `Analyser.terms` is its plain twin."""

import numba
import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import INTS_OUT, array_of, compiled
from pressmark.text.keys import Ints
from pressmark.text.words import GAP, LINK, WORD


@compiled(array_of("int8"), numba.boolean, INTS_OUT, INTS_OUT, nogil=True)
def find_terms(kinds: NDArray[np.int8], biwords: bool, firsts: Ints, lasts: Ints) -> int:
    """Lists the first and the last piece of each term, in the order of the text, and returns their number.

    A word is a term. So are two neighbours of which at least one is a word, with only links between them.
    `firsts` and `lasts` need room for two terms a piece.
    """
    count, previous, previous_kind = 0, 0, GAP
    for piece, kind in enumerate(kinds):
        if kind == LINK:
            continue
        if kind == WORD:
            firsts[count], lasts[count], count = piece, piece, count + 1
        if biwords and kind != GAP and previous_kind != GAP and max(kind, previous_kind) == WORD:
            firsts[count], lasts[count], count = previous, piece, count + 1
        previous, previous_kind = piece, kind
    return count
