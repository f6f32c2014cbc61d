"""What a facet is: a way to sort books that cuts across their subjects, such as their form."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pressmark.document import Document
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.vocabulary.model import Subject, Vocabulary


class Statement(NamedTuple):
    """What a record says of a facet, and the field that says it."""

    value: str
    field: str


@dataclass(frozen=True)
class Facet:
    name: str
    classes: tuple[str, ...]
    ordinary: str
    """The class of the subjects that are left unmarked where others are marked."""
    of_record: Callable[[Document], Statement | None]
    of_subject: Callable[[Subject], str | None]
    root_labels: Mapping[str, re.Pattern[str]]
    """The labels that mark a root, in a vocabulary that marks no subject."""
    near: Mapping[str, Mapping[str, float]]
    """For a class that a record or a vocabulary states, how far it admits others."""

    def admits(self, stated: str | None) -> Floats:
        """For each class, from 0 to 1. Where nothing is stated, every class is admitted."""
        near = self.near.get(stated or "", {})
        return np.array([near.get(each, stated in (each, None)) for each in self.classes], np.float32)

    def marks(self, vocabulary: Vocabulary) -> list[str | None]:
        """Each subject's class, its own or its parents'. None is for a subject whose books may be of any."""
        marks = [self.of_subject(subject) for subject in vocabulary.subjects]
        if not any(marks):
            marks = [None if each.parents else self._by_label(each.label) for each in vocabulary.subjects]
        unmarked = self.ordinary if any(marks) and self.ordinary not in marks else None
        for number in vocabulary.order:
            if not marks[number]:
                inherited = {marks[parent] for parent in vocabulary.parents[number]} or {unmarked}
                marks[number] = inherited.pop() if len(inherited) == 1 else None
        return marks

    def admitted(self, marks: list[str | None]) -> Floats:
        """[subject, class]"""
        rows = {mark: self.admits(mark) for mark in set(marks)}
        return np.array([rows[mark] for mark in marks])

    def _by_label(self, label: str) -> str | None:
        return next((name for name, words in self.root_labels.items() if words.search(label)), None)
