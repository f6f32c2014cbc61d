"""ISBNs, which come hyphenated, with ten digits, or with a qualifier after them."""

import re
from itertools import cycle

_ISBN = re.compile(r"(?<![0-9])(?:97[89][0-9]{10}|[0-9]{9}[0-9X])(?![0-9])")
_PREFIX = re.compile(r"^\s*(URN:)?(E-?)?ISBN(-1[03]\b)?:?")
_HYPHENS = re.compile(r"[-‐‑–]|(?<=[0-9]) (?=[0-9X])")


def isbn13(text: str) -> str | None:
    """The ISBN that the text starts with, as thirteen digits."""
    if len(text) == 13 and text.startswith(("978", "979")) and text.isdigit():
        return text
    text = _PREFIX.sub("", text.upper()).strip()
    found = _ISBN.match(text.replace("-", "")) or _ISBN.match(_HYPHENS.sub("", text))
    if not found:
        return None
    digits = found[0]
    if len(digits) == 13:
        return digits
    if sum((10 - place) * "0123456789X".index(digit) for place, digit in enumerate(digits)) % 11:
        return None
    body = "978" + digits[:9]
    return body + str(-sum(int(digit) * weight for digit, weight in zip(body, cycle((1, 3)))) % 10)
