"""Answering in the codes of a scheme that the vocabulary maps to."""

import re
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.model import Subject, Vocabulary


def mapped_schemes(vocabulary: Vocabulary) -> tuple[str, ...]:
    names = {name for subject in vocabulary.subjects for name, codes in subject.mappings.items() if codes}
    return tuple(sorted(names))


def broader_codes(scheme: str, code: str) -> Iterator[str]:
    """The codes that could stand above this one, nearest first, where the scheme's notation shows them.

    The last is the broadest class that still says what a book is about. In LCC that is the subclass and in
    DDC the division, because Q and 500 are for science at large and are wrong for a book on optics.
    """
    if scheme in ("thema", "bic") and code[0].isalpha():
        yield from (code[:length] for length in range(len(code) - 1, 0, -1))
    elif scheme == "lcc" and (found := re.match(r"([A-Z]{1,3}) ?\d", code)):
        yield found[1]
    elif scheme == "ddc" and re.fullmatch(r"\d{3}(\.\d+)?", code):
        shorter = [code[:length] for length in range(len(code) - 1, 2, -1) if code[length - 1] != "."]
        yield from (each for each in dict.fromkeys([*shorter, code[:2] + "0"]) if each != code)
    elif scheme == "bisac" and re.fullmatch(r"[A-Z]{3}\d{6}", code) and code[3:] != "000000":
        yield code[:3] + "000000"


class Crosswalk:
    """The mapped codes as a hierarchy of their own, and each subject's way into it.

    A subject without a code takes its parent's, and one with several codes divides its weight among them.
    """

    def __init__(self, vocabulary: Vocabulary, scheme: str) -> None:
        self.scheme = scheme
        self.codes_of: list[tuple[str, ...]] = [()] * len(vocabulary)
        self.subjects_of: dict[str, list[int]] = {}
        """The subjects that state each code."""
        for number in vocabulary.order:
            stated = tuple(dict.fromkeys(filter(None, vocabulary.subjects[number].mappings.get(scheme, ()))))
            inherited = (self.codes_of[parent] for parent in vocabulary.parents[number])
            self.codes_of[number] = stated or next(filter(None, inherited), ())
            for code in stated:
                self.subjects_of.setdefault(code, []).append(number)
        self.hierarchy = Hierarchy(Vocabulary(self._code_subjects()))
        index = self.hierarchy.vocabulary.index
        cells = [(1 / len(codes), n, index[code]) for n, codes in enumerate(self.codes_of) for code in codes]
        parts, subjects, codes = zip(*cells, strict=True)
        self._parts = Rows.of(sparse.csr_array((parts, (subjects, codes)), (len(vocabulary), len(index))))
        self._every_subject = np.arange(len(vocabulary), dtype=np.int32)

    def carry(self, weights: Floats) -> Floats:
        """Each code's own weight: the sum over all the subjects that map to it."""
        return self._parts.sum(self._every_subject, weights)

    def source_of(self, code: int, shares: Floats) -> int:
        """Lends a code its label and evidence: the strongest subject that has it, or a narrower one."""
        name = self.hierarchy.vocabulary.subjects[code].id
        stating = self.subjects_of.get(name, [])
        if not shares[stating].any():
            stating = self.subjects_below(name)
        return stating[int(np.argmax(shares[stating]))]

    def subjects_below(self, code: str) -> list[int]:
        """The subjects that have this code or a narrower one, as their own or their parent's."""
        codes = self.hierarchy.below([self.hierarchy.vocabulary.index[code]])
        subjects = np.repeat(np.arange(len(self.codes_of)), np.diff(self._parts.offsets))
        return list(np.unique(subjects[codes[self._parts.columns]]).tolist())

    def _code_subjects(self) -> Iterator[Subject]:
        """Between a code and its broadest class stand only mapped codes: others may not exist."""
        classes: dict[str, None] = {}
        for code in self.subjects_of:
            broader = list(broader_codes(self.scheme, code))
            parent = next((each for each in broader if each in self.subjects_of), None)
            if broader and not parent:
                classes[parent := broader[-1]] = None
            is_thema_root = self.scheme == "thema" and len(code) == 1
            yield Subject(code, code, (parent,) if parent else (), assignable=not is_thema_root)
        yield from (Subject(code, code, assignable=self.scheme != "thema") for code in classes)
