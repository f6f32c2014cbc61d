"""What an index files some documents under: the stems of their words, and once more those of their titles."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pressmark.document import Document
from pressmark.keywords.index import TITLE
from pressmark.text.analyser import Analyser
from pressmark.text.tokens import Tokeniser


def postings_of(documents: Iterable[Document], analyser: Analyser) -> dict[str, NDArray[np.int64]]:
    """For each key, the places of the documents that hold it, rising."""
    tokeniser, found, first = Tokeniser(analyser), [np.empty(0, np.int64)], 0
    for block in tokeniser.blocks(documents):
        stems, parts = tokeniser.words(block)
        anywhere = stems << 33 | first + (parts >> 1)
        found.append(_distinct(np.concatenate([anywhere, anywhere[parts & 1 == 0] | 1 << 32])))
        first += len(block.part_ends) // 2
    pairs = np.sort(np.concatenate(found))
    keys, starts = np.unique(pairs >> 32, return_index=True)
    names, places, bounds = list(tokeniser.stems), pairs & 0xFFFFFFFF, [*starts.tolist(), len(pairs)]
    return {
        TITLE * (key & 1) + names[key >> 1]: places[bounds[number] : bounds[number + 1]]
        for number, key in enumerate(keys.tolist())
    }


def _distinct(values: NDArray[np.int64]) -> NDArray[np.int64]:
    values.sort()
    return values[np.diff(values, prepend=-1) > 0]
