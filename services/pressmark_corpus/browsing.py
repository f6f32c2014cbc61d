"""Finding subjects in a vocabulary as a person does: by part of a word, or by any scheme's code."""

import unicodedata
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from pressmark.subjects.vocabulary.model import Vocabulary

_searchable: WeakKeyDictionary[Vocabulary, list[tuple[list[str], str, str]]] = WeakKeyDictionary()


def subjects(vocabulary: Vocabulary, parent: int | None, depth: int | None, text: str) -> Sequence[int]:
    found: Sequence[int] = range(len(vocabulary)) if parent is None else vocabulary.children[parent]
    if depth is not None:
        found = [subject for subject in found if vocabulary.depths[subject] == depth]
    if wanted := _fold(text):
        texts = _texts(vocabulary)
        ranked = ((_rank(wanted, *texts[subject]), vocabulary.depths[subject], subject) for subject in found)
        found = [subject for rank, _, subject in sorted(ranked) if rank < _NO_MATCH]
    return found


def subject_json(vocabulary: Vocabulary, subject: int) -> dict[str, Any]:
    return {
        "parents": [],
        "terms": [],
        **vocabulary.subjects[subject].to_json(),
        "path": [vocabulary.subjects[step].id for step in vocabulary.path(subject)],
        "depth": vocabulary.depths[subject],
        "children": len(vocabulary.children[subject]),
    }


_NO_MATCH = 5


def _rank(wanted: str, names: list[str], labels: str, everything: str) -> int:
    words = wanted.split()
    if wanted in names:
        return 0
    if not all(word in everything for word in words):
        return _NO_MATCH
    if any(name.startswith(wanted) for name in names):
        return 1
    if all(f" {word}" in labels for word in words):
        return 2
    return 3 if all(f" {word}" in everything for word in words) else 4


def _texts(vocabulary: Vocabulary) -> list[tuple[list[str], str, str]]:
    if vocabulary not in _searchable:
        texts = []
        for subject in vocabulary.subjects:
            labels = [_fold(label) for label in (subject.label, *subject.labels.values())]
            names = [*labels, _fold(subject.id), _fold(subject.notation or "")]
            names += [_fold(code) for codes in subject.mappings.values() for code in codes if code]
            texts.append((names, " ".join(["", *labels]), " ".join(["", *names, *map(_fold, subject.terms)])))
        _searchable[vocabulary] = texts
    return _searchable[vocabulary]


def _fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())
