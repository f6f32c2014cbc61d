"""Choosing codes as the book trade wants them: a few specific ones, the first from the likeliest section.

Retailers reject a section's General code, and several specific codes may fit one book.
"""

import numpy as np

from pressmark.subjects.arrays.kernels import Floats, greatest
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.vocabulary.hierarchy import Hierarchy

TRADE_SCHEMES = ("bisac", "thema")
DEFAULT_CODES = 3
_SPARE = 8
"""Further candidates, for those that are passed over."""


class TradeCodes:
    def __init__(self, codes: Hierarchy, scheme: str, parameters: Parameters) -> None:
        self._codes, self._parameters = codes, parameters
        self._is_specific = (codes.assignable & (codes.depths > 1)).astype(np.float32)
        # Thema forbids a code beside its own ancestor. BISAC's "Fantasy / General" may stand beside "Fantasy
        # / Epic".
        self._nests = scheme == "thema"

    def choose(self, own: Floats, shares: Floats, limit: int, only_rivals: bool) -> tuple[list[int], bool]:
        """The codes, and whether the first is specific and stands clear of the others."""
        codes, parameters = self._codes, self._parameters
        section = codes.roots.item(shares.take(codes.roots).argmax())
        specific = own * self._is_specific
        first = int((specific * (codes.shape.roots == section)).argmax())
        has_specific = codes.shape.roots[first] == section and specific[first] > 0
        if not has_specific or (
            codes.assignable[section] and own[section] > parameters.general_code_lead * specific[first]
        ):
            first = section
        if not shares[section] or not codes.assignable[first]:
            return greatest(specific, limit)[0].tolist(), False
        chosen = [first]
        for code in greatest(specific, limit + _SPARE)[0].tolist():
            if not any(self._repeats(code, other) for other in chosen):
                chosen.append(code)
        rival = own.item(chosen[1]) if len(chosen) > 1 else 0.0
        stands_clear = first != section and own.item(first) >= parameters.clear_code_lead * rival
        least = parameters.rival_code_share * own.item(first) if only_rivals else 0.0
        return [code for code in chosen[:limit] if own.item(code) >= least], stands_clear

    def _repeats(self, code: int, other: int) -> bool:
        path = self._codes.vocabulary.path
        return code == other or (self._nests and (code in path(other) or other in path(code)))
