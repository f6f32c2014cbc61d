"""ISBNs, which come hyphenated, with ten digits, or with a qualifier after them."""

import re

_ISBN = re.compile(r"(?<![0-9])(?:97[89][0-9]{10}|[0-9]{9}[0-9X])(?![0-9])")
_PREFIX = re.compile(r"^\s*(URN:)?(E-?)?ISBN(-1[03]\b)?:?")
_HYPHENS = re.compile(r"[-‐‑–]|(?<=[0-9]) (?=[0-9X])")
_UUID = re.compile(r"\s*[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-|\s*[0-9a-f]{32}", re.IGNORECASE)
# The nine digits between prefix and check digit, as people type them for a book that has no ISBN yet.
_PLACEHOLDERS = {digit * 9 for digit in "0123456789"} | {"012345678", "123456789", "987654321"}


def isbn13(text: str) -> str | None:
    """The ISBN that the text starts with, as thirteen digits. None for a placeholder or wrong check digit."""
    digits = None if _UUID.match(text) else written_isbn(text)
    if digits and digits[3:12] not in _PLACEHOLDERS and digits[12] == _check_digit(digits[:12]):
        return digits
    return None


def written_isbn(text: str) -> str | None:
    """What the text gives as its ISBN, as thirteen digits that may yet prove invalid."""
    if len(text) == 13 and text.startswith(("978", "979")) and text.isascii() and text.isdigit():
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
    return body + _check_digit(body)


def _check_digit(body: str) -> str:
    return str(-(sum(map(int, body[::2])) + 3 * sum(map(int, body[1::2]))) % 10)
