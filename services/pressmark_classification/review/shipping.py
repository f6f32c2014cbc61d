"""What a result shows in the schemes that ship, from the classifier's suggestion and the standing verdicts.

A suggestion has `subjects` in the vocabulary's own scheme, which `own` names, and under `schemes` the
subjects of each scheme that the subscription lists. Feedback has `subjects` too, and under `codes` those
given in other schemes. With `is_nearest`, nobody gave its `subjects`: they are the nearest to those codes.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pressmark.formats.assigned import code
from pressmark.formats.books.schemes import scheme_key
from pressmark.formats.enrich.notations import covers
from pressmark.subjects.results import Answer as RankedSubject

Answer = Mapping[str, Any]
"""What a classifier or a cataloguer says of a book."""
Subjects = Sequence[Mapping[str, Any]]

_SECTION_LENGTHS = {"bisac": 3, "thema": 1}


def shipped(answer: Answer) -> Mapping[str, Subjects]:
    """The subjects of each scheme that ships."""
    return answer.get("schemes") or {answer.get("own", ""): answer["subjects"]}


def is_accepted(subjects: Subjects) -> bool:
    return any(subject["accepted"] for subject in subjects)


def confidence(answer: Answer) -> float:
    """That of the least sure main subject."""
    return min(round(float(some[0]["confidence"]), 4) if some else 0.0 for some in shipped(answer).values())


def doubted(suggestion: Answer, warning: Mapping[str, str]) -> Answer:
    def unaccepted(subjects: Subjects) -> Subjects:
        return [{**each, "accepted": False} for each in subjects]

    return {
        **suggestion,
        "warnings": [warning, *suggestion["warnings"]],
        "subjects": unaccepted(suggestion["subjects"]),
        "schemes": {name: unaccepted(some) for name, some in suggestion.get("schemes", {}).items()},
    }


def confirmed(suggestion: Answer, feedback: Answer) -> Answer:
    """The verdicts, with those details of the suggestion that they have not overturned."""
    roots = {subject["path"][0] for subject in feedback["subjects"]}
    is_upheld = is_right(suggestion, feedback) or any(
        main["path"][0] in roots for main in suggestion["subjects"][:1]
    )
    facets = suggestion.get("facets", {})
    schemes = dict.fromkeys([*suggestion.get("schemes", ()), *feedback.get("codes", ())])
    return {
        **{name: feedback[name] for name in ("classifier", "warnings", "subjects")},
        "schemes": {name: _confirmed_subjects(suggestion, feedback, name) for name in schemes},
        "qualifiers": feedback.get("qualifiers", suggestion.get("qualifiers", []) if is_upheld else []),
        "facets": {name: each for name, each in facets.items() if is_upheld or each["source"] == "record"},
        "keywords": suggestion.get("keywords", []) if is_upheld else [],
    }


def _confirmed_subjects(suggestion: Answer, feedback: Answer, scheme: str) -> Subjects:
    """A scheme without a verdict of its own follows from the others.

    The nearest subjects say less than the codes did, so an accepted suggestion stays if the codes uphold it.
    """
    given: Mapping[str, Subjects] = feedback.get("codes", {})
    if scheme in given:
        return given[scheme]
    if scheme == suggestion.get("own"):
        return list(feedback["subjects"])
    accepted = [each for each in suggestion["schemes"][scheme] if each["accepted"]]
    if accepted and feedback.get("is_nearest") and is_right(suggestion, feedback):
        return accepted
    mapped = _mapped(feedback["subjects"], scheme).items()
    return coded_subjects(dict(_specific(*each, scheme, suggestion["schemes"][scheme]) for each in mapped))


def _specific(name: str, label: str, scheme: str, suggested: Subjects) -> tuple[str, str]:
    """Retailers reject a section's General code, so it gives way to our best code in that section."""
    length = _SECTION_LENGTHS.get(scheme_key(scheme))
    if length and not name[length:].strip("0"):
        within = ((code(each), each["label"]) for each in suggested if code(each).startswith(name[:length]))
        return next(within, (name, label))
    return name, label


def coded_subjects(labels: Mapping[str, str]) -> list[dict[str, Any]]:
    """Confirmed codes, given with their labels, in the shape of the classifier's subjects."""
    return [
        RankedSubject(
            name, label, (name,), round(1 / len(labels), 7), 1.0, notation=name, accepted=True
        ).to_json()
        for name, label in labels.items()
    ]


def is_right(suggestion: Answer, feedback: Answer) -> bool:
    """Whether the verdicts bear out the main subject, in every scheme that ships and that they speak of.

    Where they speak of none, it is judged through the vocabulary's mappings.
    """
    given = {name: list(map(code, some)) for name, some in feedback.get("codes", {}).items()}
    own, theirs = suggestion.get("own", ""), feedback["subjects"]
    findings = []
    for scheme, ours in shipped(suggestion).items():
        if scheme in given:
            findings.append(_fits(scheme, map(code, ours[:1]), given[scheme]))
        elif not feedback.get("is_nearest") and scheme != own and (codes := _mapped(theirs, scheme)):
            findings.append(_fits(scheme, map(code, ours[:1]), list(codes)))
        elif not feedback.get("is_nearest") and scheme == own:
            findings.append(_fits_own(own, ours, theirs))
    findings = findings or [
        _fits(scheme, codes, given[scheme])
        for scheme in given
        if (codes := _mapped(suggestion["subjects"][:1], scheme))
    ]
    return all(findings) if findings else _fits_own(own, suggestion["subjects"], theirs)


def main_subjects(suggestion: Answer, own: str) -> Answer:
    """As little of a suggestion as `is_right` reads."""

    def main(subjects: Subjects) -> Subjects:
        return [
            {name: each.get(name) for name in ("id", "label", "notation", "mappings")}
            for each in subjects[:1]
        ]

    schemes = {name: main(some) for name, some in suggestion.get("schemes", {}).items()}
    return {"own": own, "subjects": main(suggestion["subjects"]), "schemes": schemes}


def _fits(scheme: str, ours: Iterable[str], theirs: Sequence[str]) -> bool:
    """In BISAC and Thema the section must agree. Elsewhere ours must be one of theirs, or above it."""
    key = scheme_key(scheme)
    if length := _SECTION_LENGTHS.get(key):
        return any(one[:length] == other[:length] for one in ours for other in theirs)
    return any(covers(key, one, other) for one in ours for other in theirs)


def _fits_own(scheme: str, ours: Subjects, theirs: Subjects) -> bool:
    if scheme_key(scheme) in _SECTION_LENGTHS:
        return _fits(scheme, map(code, ours[:1]), list(map(code, theirs)))
    return any(main["id"] in other["path"] for main in ours[:1] for other in theirs)


def _mapped(subjects: Subjects, scheme: str) -> dict[str, str]:
    """The subjects' codes in a scheme, each with the label of the first subject that has it."""
    labels: dict[str, str] = {}
    for subject in subjects:
        for name in subject["mappings"].get(scheme, ()):
            labels.setdefault(name, subject["label"])
    return labels
