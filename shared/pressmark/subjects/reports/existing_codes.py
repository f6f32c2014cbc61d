"""Placing a record's own codes among the codes that a classifier answers in."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.answers.options import Options
from pressmark.subjects.answers.selection import Indices
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.reports.bic import thema_code
from pressmark.subjects.reports.notations import NOTATIONS, Notation

_WELL_FORMED = 0.8
"""A vocabulary of no stated scheme is taken for one whose shape this part of its codes has."""


@dataclass(frozen=True)
class Branch:
    """Some of the classifier's codes, by their numbers."""

    members: Indices
    part: float
    """The part of all wrong codes that is taken to fall here. It grows as the root of the branch's size."""


@dataclass(frozen=True)
class Code:
    """One of a record's codes. Without a `field` it cannot be judged, and `problem` says why."""

    id: str
    problem: str | None = None
    is_invalid: bool = False
    is_malformed: bool = False
    """No edition of the scheme can hold it."""
    judged_as: str | None = None
    """The code itself, or the nearest broader one that the classifier has."""
    label: str | None = None
    field: Branch | None = None
    subfield: Branch | None = None
    narrower: Indices | None = None
    """The classifier's codes below this one."""
    number: int | None = None
    """That of `judged_as`."""
    is_bare: bool = False
    """Whether it names only a field, or may not be assigned."""
    names_kind: bool = False


def stated_codes(book: Document, scheme: str) -> list[str]:
    """The book's codes, main first, without the qualifiers of Thema and BIC."""
    given = (
        code.strip().strip("<>")
        for name, codes in book.subjects.items()
        if name.lower() == scheme
        for code in codes
    )
    has_qualifiers = scheme in ("thema", "bic")
    return [code for code in dict.fromkeys(given) if code and not (has_qualifiers and code[0] in "123456")]


class CodeList:
    """The codes that a classifier can answer with in one scheme. For BIC, those of Thema."""

    def __init__(self, classifier: Classifier, scheme: str) -> None:
        self.scheme = scheme
        self.answered_scheme = "thema" if scheme == "bic" and classifier.scheme != "bic" else scheme
        self._is_own = self.answered_scheme not in classifier.schemes
        self.options = Options(scheme=None if self._is_own else self.answered_scheme)
        self.hierarchy = classifier.question(self.options).answered_in
        self._subjects = self.hierarchy.vocabulary.subjects
        self.codes = [each.notation or each.id for each in self._subjects]
        self.notation = NOTATIONS.get(self.answered_scheme)
        if self.notation and self._is_own:
            self._require_scheme(classifier, self.notation)
        self._labels = self._labels_from(classifier)
        self._numbers = self._by_spelling()
        self._keyed: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        self.field_numbers: Indices = (
            self._file_by_notation(self.notation) if self.notation else self.hierarchy.shape.roots.astype(int)
        )
        """For each code, a number that those of one field share."""
        self._level_weights: dict[str, float] = defaultdict(float)
        for (level, _), members in self._keyed.items():
            self._level_weights[level] += len(members) ** 0.5
        self._weights = np.sqrt(self.hierarchy.add_up(np.ones(len(self.codes), np.float32)))
        self._branch = cache(self._keyed_branch)
        self.place = lru_cache(maxsize=20_000)(self._place)

    def heading(self, code: str) -> str | None:
        """The scheme's own heading for a code, which only a vocabulary of that scheme has."""
        return self._labels[self._numbers[code]] if self._is_own and code in self._numbers else None

    def _require_scheme(self, classifier: Classifier, notation: Notation) -> None:
        fitting = sum(bool(notation.read(code)) for code in self.codes)
        seems_so = not classifier.scheme and fitting >= _WELL_FORMED * len(self.codes)
        if classifier.scheme != notation.scheme and not seems_so:
            raise InputError(
                f"The classifier's vocabulary has no {notation.name} codes. Give it a crosswalk, or audit "
                "with the classifier general.",
                field="scheme",
            )

    def _labels_from(self, classifier: Classifier) -> list[str | None]:
        """A mapped code takes the label of the broadest subject that has it."""
        if self._is_own:
            return [each.label for each in self._subjects]
        vocabulary, stating = classifier.vocabulary, classifier.crosswalk(self.answered_scheme).subjects_of
        broadest = (
            min(stating.get(c, ()), key=vocabulary.depths.__getitem__, default=None) for c in self.codes
        )
        return [None if each is None else vocabulary.subjects[each].label for each in broadest]

    def _by_spelling(self) -> dict[str, int]:
        """Ids and notations come before their other cases, and those before labels."""
        exact = {
            name: n for n, each in enumerate(self._subjects) for name in (each.notation, each.id) if name
        }
        if not self._is_own:
            return {name.casefold(): n for name, n in exact.items()} | exact
        labels = {each.label.casefold(): n for n, each in reversed(list(enumerate(self._subjects)))}
        return labels | {name.casefold(): n for name, n in exact.items()} | exact

    def _file_by_notation(self, notation: Notation) -> Indices:
        fields: dict[str, int] = {}
        numbers = np.zeros(len(self.codes), int)
        for number in range(len(self.codes)):
            line = (notation.read(self.codes[each]) for each in self.hierarchy.vocabulary.path(number)[::-1])
            code = next(filter(None, line), None)
            numbers[number] = fields.setdefault(notation.field(code) if code else "", len(fields))
            if code:
                keys = [("field", notation.field(code)), ("subfield", notation.subfield(code))]
                for key in (*keys, *(("below", each) for each in notation.broader(code))):
                    if key[1]:
                        self._keyed[key].append(number)
        return numbers

    def _keyed_branch(self, level: str, name: str | None) -> Branch | None:
        members = self._keyed.get((level, name))
        return (
            Branch(np.array(members), len(members) ** 0.5 / self._level_weights[level]) if members else None
        )

    def _place(self, given: str) -> Code:
        number = self._numbers.get(given, self._numbers.get(given.casefold()))
        if not self.notation:
            return self._in_hierarchy(given, number)
        stated = NOTATIONS[self.scheme]
        is_listed = number is not None and stated is self.notation
        code = stated.read(self.codes[number] if is_listed and number is not None else given)
        if code is None and is_listed:
            return self._in_hierarchy(given, number)
        if code is None and self.scheme == "bisac" and " / " in given:
            return Code(given, f"{given} is a heading. Only BISAC's own list can tell its code.")
        if code is None:
            problem = f"{given} cannot be a {stated.name} code, which is {stated.rule}."
            return Code(given, problem, is_invalid=True, is_malformed=True)
        if stated is not self.notation:
            code = thema_code(code)
        return self._by_notation(given, code.ljust(9, "0") if self.scheme == "bisac" else code, self.notation)

    def _by_notation(self, given: str, code: str, notation: Notation) -> Code:
        field = self._branch("field", notation.field(code)) if code else None
        exact = self._numbers.get(code)
        has_list = self._is_own and self.scheme == notation.scheme and not notation.is_shelf_mark
        if has_list and exact is None and not code.endswith("000000"):
            return self._unlisted(given)
        if not field:
            return self._unreached(given)
        known = (self._numbers.get(each) for each in (code, *notation.broader(code)))
        number = next((each for each in known if each is not None), None)
        subfield = notation.subfield(code)
        narrower = set(self._keyed.get(("below", code), ()))
        narrower.update(self._below([exact]).tolist() if exact is not None else ())
        if code.startswith(notation.by_country):
            narrower = set()
        return Code(
            given,
            judged_as=None if number is None else self.codes[number],
            label=None if exact is None else self._labels[exact],
            field=field,
            subfield=self._branch("subfield", subfield),
            narrower=np.array(sorted(narrower - {exact}), int),
            number=number,
            is_bare=not subfield or (exact is not None and not self.hierarchy.assignable[exact]),
            names_kind=code.startswith(notation.kinds),
        )

    def _in_hierarchy(self, given: str, number: int | None) -> Code:
        """In a house scheme the roots are the fields, and their children the subfields."""
        if number is None:
            return self._unlisted(given) if self._is_own else self._unreached(given)
        line = self.hierarchy.with_ancestors([number])
        field, subfield = (self._branch_at(depth, line) for depth in (1, 2))
        below = self._below([number])
        return Code(
            given,
            judged_as=self.codes[number],
            label=self._labels[number],
            field=field,
            subfield=subfield,
            narrower=below[below != number],
            number=number,
            is_bare=not self.hierarchy.assignable[number],
        )

    def _branch_at(self, depth: int, line: Iterable[int]) -> Branch | None:
        tops = [each for each in line if self.hierarchy.depths[each] == depth]
        if not tops:
            return None
        part = self._weights[tops].sum() / self._weights[self.hierarchy.levels[depth - 1]].sum()
        return Branch(self._below(tops), float(part))

    def _below(self, numbers: Iterable[int]) -> Indices:
        return np.flatnonzero(self.hierarchy.below(numbers))

    @staticmethod
    def _unlisted(given: str) -> Code:
        return Code(given, f"{given} is not in the classifier's vocabulary.", is_invalid=True)

    @staticmethod
    def _unreached(given: str) -> Code:
        return Code(given, f"The classifier has no subject in the part of the scheme where {given} lies.")
