"""Thema's rules for qualifiers: the subjects that are incomplete without one, and the codes of ages."""

import re
from typing import NamedTuple

AGE_QUALIFIERS = {
    0: "5AB", 1: "5ABH", 2: "5ABK", 3: "5AC", 4: "5AD", 5: "5AF", 6: "5AG", 7: "5AH", 8: "5AJ",
    9: "5AK", 10: "5AL", 11: "5AM", 12: "5AN", 13: "5AP", 14: "5AQ", 15: "5AS", 16: "5AT", 17: "5AU",
}  # fmt: skip
"""The interest-age qualifiers, by the youngest reader's age."""


class Demand(NamedTuple):
    starts: tuple[str, ...]
    """A qualifier whose code starts with one of these meets it."""
    what: str


PLACE = Demand(("1",), "a qualifier for the place")
SETTING = Demand(("1", "3"), "a qualifier for the place or the period")
PERIOD = Demand(("3",), "a qualifier for the period")
AGE = Demand(("5A",), "a qualifier for the interest age")
LEVEL = Demand(("4",), "a qualifier for the educational level")

_BRANCHES = {"Y": AGE, "YP": LEVEL, "WTH": PLACE, "WTM": PLACE, "WTR": PLACE}
"""These hold for every code that starts so. The longest counts."""
_CODES = {
    **dict.fromkeys(("WBN", "WQH", "WQP", "RGXB", "RGXM", "QRRV", "QRST"), PLACE),
    **dict.fromkeys(
        ("NHD", "NHF", "NHG", "NHH", "NHK", "NHM", "NHQ", "FV", "FJH", "FJM", "FRH", "YFT"), SETTING
    ),
}
_IN_A_NOTE = re.compile(r"Use (?:all \S+ codes )?with: (?:the most specific )?((?:PLACE|TIME PERIOD)[^.]*)")
_CONDITION = re.compile(r"\b(?:appropriate|applicable|if|where|when|for|or (?!TIME))\b", re.IGNORECASE)


def demands_of(code: str, note: str | None, is_for_the_young: bool) -> list[Demand]:
    """By our own list, and by the subject's note in an uploaded Thema where that sets no condition."""
    branch = next((_BRANCHES[code[:end]] for end in (3, 2, 1) if code[:end] in _BRANCHES), None)
    demands = [branch, _CODES.get(code), AGE if is_for_the_young and code.startswith("X") else None]
    if note and not any(demands) and (noted := _IN_A_NOTE.search(note)) and not _CONDITION.search(noted[1]):
        has_place, has_period = "PLACE" in noted[1], "TIME PERIOD" in noted[1]
        demands.append(SETTING if has_place and has_period else PLACE if has_place else PERIOD)
    return [each for each in demands if each]
