"""Codes that a cataloguer gives in another scheme: their form, and their nearest subjects."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from pressmark.errors import InputError
from pressmark.formats.books.schemes import scheme_key
from pressmark.formats.enrich.notations import covers
from pressmark.subjects.reports.notations import BISAC_SECTIONS
from pressmark.subjects.vocabulary.crosswalks import broader_codes
from pressmark.subjects.vocabulary.model import Vocabulary

_NATIONAL_EXTENSION = r"(-[A-Z]{2}-[A-Z0-9]{1,9})?"
_NOTATIONS = {
    "thema": (rf"[ACDFGJ-NP-Y][A-Z]{{0,3}}[0-9]{{0,3}}{_NATIONAL_EXTENSION}", "FBA"),
    "bisac": (rf"({BISAC_SECTIONS})[0-9]{{6}}", "FIC019000"),
    "bic": (r"[A-HJ-MPRT-WY][A-Z]{0,3}[0-9]?", "FA"),
    "ddc": (r"[0-9]{3}(\.[0-9]{1,20})?", "547.2"),
    "lcc": (r"[A-HJ-NP-VZ][A-Z]{0,2}( ?[0-9]{1,4}(\.[0-9]{1,4})?( ?\.?[A-Z][0-9]{1,6}){0,2})?", "QD251.3"),
}
"""The form of each published scheme's codes, and an example. Pressmark does not carry their lists."""
_QUALIFIER = re.compile(rf"[1-6][A-Z]{{1,8}}[0-9]{{0,2}}{_NATIONAL_EXTENSION}")


def checked(vocabulary: Vocabulary, scheme: str, given: Iterable[str]) -> list[str]:
    """The codes as their scheme spells them. Raises `InputError` for one that cannot be of that scheme."""
    known, codes = _subjects_by_code(vocabulary, scheme), []
    pattern, example = _NOTATIONS.get(scheme_key(scheme), (None, None))
    for each in map(str.strip, given):
        if each in known:
            codes.append(each)
        elif pattern and re.fullmatch(pattern, each.upper()):
            codes.append(each.upper())
        else:
            cure = f"One looks like {example}." if example else "The vocabulary's crosswalk does not have it."
            raise InputError(f"{each[:200]!r} is no code of the scheme {scheme}. {cure}", field="subjects")
    return list(dict.fromkeys(codes))


def is_qualifier(code: str) -> bool:
    return bool(_QUALIFIER.fullmatch(code.strip().upper()))


def checked_qualifiers(scheme: str, given: Sequence[str]) -> list[str]:
    if given and scheme_key(scheme) != "thema":
        raise InputError(
            'Qualifiers belong to Thema. Send "scheme": "thema" and its codes.', field="qualifiers"
        )
    for each in given:
        if not is_qualifier(each):
            raise InputError(
                f"{each[:200]!r} is no Thema qualifier. One looks like 1DST.", field="qualifiers"
            )
    return list(dict.fromkeys(each.strip().upper() for each in given))


def nearest_subject(
    vocabulary: Vocabulary, scheme: str, code: str, suggested: Collection[str] = ()
) -> str | None:
    """The subject that has this code or else the narrowest code above it, or else lies over its neighbours.

    Of several with the very code, one that is among `suggested` is taken.
    """
    known, key = _subjects_by_code(vocabulary, scheme), scheme_key(scheme)
    if code in known:
        found = _broadest(vocabulary, known[code])
        found = [each for each in found if vocabulary.subjects[each].id in suggested][:1] or found
    elif above := [each for each in known if covers(key, each, code)]:
        narrowest = max(above, key=lambda each: sum(covers(key, other, each) for other in above))
        found = _broadest(vocabulary, known[narrowest])
    else:
        branches = (
            [subject for each in known if covers(key, broader, each) for subject in known[each]]
            for broader in (code, *broader_codes(key, code))
        )
        found = next(filter(None, branches), [])
    return vocabulary.subjects[_over_most(vocabulary, found)].id if found else None


def _broadest(vocabulary: Vocabulary, subjects: Sequence[int]) -> list[int]:
    """A code that a subject shares with its children does not say which child is meant."""
    sharing = set(subjects)
    return [each for each in subjects if sharing.isdisjoint(vocabulary.path(each)[:-1])]


def _over_most(vocabulary: Vocabulary, subjects: Sequence[int]) -> int:
    """The deepest subject whose branch holds more than half of these, or else the highest of them."""
    below = Counter(ancestor for each in subjects for ancestor in vocabulary.path(each))
    over_most = [each for each, count in below.items() if 2 * count > len(subjects)]
    depth = vocabulary.depths.__getitem__
    return max(over_most, key=depth) if over_most else min(subjects, key=depth)


@lru_cache(maxsize=8)
def _subjects_by_code(vocabulary: Vocabulary, scheme: str) -> Mapping[str, Sequence[int]]:
    found: dict[str, list[int]] = {}
    for number, subject in enumerate(vocabulary.subjects):
        for code in filter(None, subject.mappings.get(scheme, ())):
            found.setdefault(code, []).append(number)
    return found
