"""Faults in a vocabulary that do not stop it from working, but that its owner should know."""

from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark.subjects.vocabulary.terms import names
from pressmark.text.analyser import Analyser

_SHOWN = 20


def check_vocabulary(vocabulary: Vocabulary) -> list[str]:
    """Labels that analyse to nothing, and labels that analyse alike."""
    analyser = Analyser(vocabulary.language)
    empty: list[str] = []
    alike: dict[tuple[str, ...], list[int]] = {}
    for number, subject in enumerate(vocabulary.subjects):
        analysed = (analyser.terms(name, "label") for name in names(subject, analyser.language))
        if terms := next(filter(None, analysed), None):
            alike.setdefault(tuple(terms), []).append(number)
        else:
            empty.append(
                f"{subject.place} has the label {subject.label!r}, which holds no word that can be matched. "
                + ("Only its terms will find it." if subject.terms else "Give it terms.")
            )
    colliding = [
        _collision([vocabulary.subjects[number] for number in numbers])
        for numbers in alike.values()
        if len(numbers) > 1
    ]
    return _first(empty, "labels hold no word") + _first(colliding, "groups of labels collide")


def _collision(subjects: list[Subject]) -> str:
    listed = ", ".join(f"{subject.label!r} ({subject.id})" for subject in subjects[:5])
    more = f" and {len(subjects) - 5:,} more" if len(subjects) > 5 else ""
    return f"The labels {listed}{more} collide: they have the same stems. Terms of their own tell them apart."


def _first(messages: list[str], what: str) -> list[str]:
    rest = len(messages) - _SHOWN
    return messages[:_SHOWN] + ([f"{rest:,} more {what}."] if rest > 0 else [])
