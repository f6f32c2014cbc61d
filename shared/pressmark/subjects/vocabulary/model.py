"""A subject hierarchy: a tree, or a thesaurus in which a subject has several parents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal, Self

from pressmark.document import Readership
from pressmark.errors import InputError

MAX_SUBJECTS = 1_000_000
MAX_DEPTH = 50

SubjectForm = Literal["fiction", "non-fiction", "verse", "drama", "comics", "life"]


@dataclass(frozen=True, slots=True)
class Subject:
    id: str
    label: str
    parents: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    notation: str | None = None
    note: str | None = None
    assignable: bool = True
    labels: Mapping[str, str] = field(default_factory=dict)
    """The label in other languages."""
    mappings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The subject's codes in other schemes."""
    form: SubjectForm | None = None
    """The form of the books in this branch; None takes the parent's."""
    audience: Readership | None = None
    """The readers of the books in this branch; None takes the parent's."""
    line: int | None = field(default=None, compare=False)
    """Where the subject stood in its file, for messages."""

    @property
    def place(self) -> str:
        return f"Line {self.line}: subject {self.id!r}" if self.line else f"Subject {self.id!r}"

    def to_json(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return {name: value for name, value in values.items() if value or value is False}

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        lists = {name: tuple(values.get(name, ())) for name in ("parents", "terms")}
        mappings = {scheme: tuple(codes) for scheme, codes in values.get("mappings", {}).items()}
        return cls(**{**values, **lists, "mappings": mappings})


class Vocabulary:
    """Checked subjects in their file's order. Subjects are referred to by their index in that order.

    Roots have depth 1. With several parents, a subject's depth and path are those of the shortest way from a
    root, and the parent listed first wins a tie.
    """

    def __init__(
        self,
        subjects: Iterable[Subject],
        language: str = "en",
        scheme: str | None = None,
        scheme_version: str | None = None,
        qualifiers: Iterable[Subject] = (),
    ) -> None:
        self.subjects = tuple(subjects)
        self.qualifiers = tuple(qualifiers)
        """Thema's codes for places, periods and the like. They add to a subject, and are none themselves."""
        self.language = language
        self.scheme = scheme
        self.scheme_version = scheme_version
        self.index = _index(self.subjects)
        self.parents = tuple(self._parents_of(subject) for subject in self.subjects)
        self.order = self._parents_first()
        self.children: tuple[list[int], ...] = tuple([] for _ in self.subjects)
        for child, parents in enumerate(self.parents):
            for parent in parents:
                self.children[parent].append(child)
        self.depths = [1] * len(self.subjects)
        for child in self.order:
            self.depths[child] = 1 + min((self.depths[p] for p in self.parents[child]), default=0)
            if self.depths[child] > MAX_DEPTH:
                raise InputError(
                    f"{self.subjects[child].place} lies deeper than the limit of {MAX_DEPTH} levels."
                )

    def __len__(self) -> int:
        return len(self.subjects)

    @property
    def depth(self) -> int:
        return max(self.depths)

    def with_subjects(self, subjects: Iterable[Subject]) -> Self:
        return type(self)(subjects, self.language, self.scheme, self.scheme_version, self.qualifiers)

    def main_parent(self, subject: int) -> int | None:
        parents = self.parents[subject]
        return parents[0] if len(parents) == 1 else min(parents, key=self.depths.__getitem__, default=None)

    def path(self, subject: int) -> list[int]:
        """The subjects from a root down to this one, itself included."""
        path = [subject]
        while (parent := self.main_parent(path[-1])) is not None:
            path.append(parent)
        return path[::-1]

    def to_json(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "scheme": self.scheme,
            "scheme_version": self.scheme_version,
            "subjects": [subject.to_json() for subject in self.subjects],
            **({"qualifiers": [each.to_json() for each in self.qualifiers]} if self.qualifiers else {}),
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        lists = {name: map(Subject.from_json, values.get(name, ())) for name in ("subjects", "qualifiers")}
        return cls(**{**values, **lists})

    def _parents_of(self, subject: Subject) -> tuple[int, ...]:
        for parent in subject.parents:
            if parent not in self.index:
                raise InputError(
                    f"{subject.place} names the parent {parent!r}, which is missing. "
                    "Add that subject, or leave the parent empty to make this one a root."
                )
        return tuple(self.index[parent] for parent in dict.fromkeys(subject.parents))

    def _parents_first(self) -> tuple[int, ...]:
        try:
            return tuple(TopologicalSorter(dict(enumerate(self.parents))).static_order())
        except CycleError as error:
            cycle = [self.subjects[each] for each in error.args[1]]
            way = " > ".join(subject.id for subject in cycle[:20])
            raise InputError(
                f"{cycle[0].place} is its own ancestor: the parents form a cycle, {way}."
            ) from None


def _index(subjects: tuple[Subject, ...]) -> dict[str, int]:
    if not subjects:
        raise InputError("The vocabulary has no subjects.")
    if len(subjects) > MAX_SUBJECTS:
        raise InputError(f"The vocabulary has more than the limit of {MAX_SUBJECTS:,} subjects.")
    index: dict[str, int] = {}
    for number, subject in enumerate(subjects):
        if not subject.id:
            raise InputError(f"{subject.place} has no id.")
        if not subject.label:
            raise InputError(f"{subject.place} has no label.")
        if (first := index.setdefault(subject.id, number)) != number:
            earlier = f" of line {subjects[first].line}" if subjects[first].line else ""
            raise InputError(f"{subject.place} is a repeated id{earlier}. Give each subject its own.")
    return index
