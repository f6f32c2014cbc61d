"""What the spelling of a code says: which codes lie above it, and whether it is for young readers."""

import re

_LCC = re.compile(r"([A-Z]{1,3}) ?(?:(\d+(?:\.\d+)?)(?:-[A-Z]{0,3}(\d+(?:\.\d+)?))?)?")
_OWN_LCC_SUBCLASSES = ("DAW", "DJK")
"""Despite their letters, these are no part of DA and DJ."""
_YOUNG = {"thema": ("Y", "5A"), "bic": ("Y", "5A"), "bisac": ("JUV", "JNF", "YAF", "YAN")}
_FICTION = {"thema": ("F", "YF"), "bic": ("F", "YF"), "bisac": ("FIC", "JUV", "YAF")}
_ADULT = {"thema": r"[A-W]", "bic": r"(?!FX)[A-W]", "bisac": r"(?!JUV|JNF|YA[FN]|CGN|NON|BIB)[A-Z]{3}"}


def is_qualifier(scheme: str, code: str) -> bool:
    return scheme in ("thema", "bic") and code[0] in "123456"


def is_for_the_young(scheme: str, code: str) -> bool:
    return code.startswith(_YOUNG.get(scheme, ())) and not code.startswith(("5AX", "5AZ"))


def is_for_adults(scheme: str, code: str) -> bool:
    """Comics and Bibles are for readers of any age, so their codes are neither."""
    return scheme in _ADULT and bool(re.match(_ADULT[scheme], code))


def is_fiction(scheme: str, code: str) -> bool:
    return code.startswith(_FICTION.get(scheme, ()))


def covers(scheme: str, broad: str, narrow: str) -> bool:
    """Whether `broad` is `narrow` or one of its ancestors."""
    if broad.casefold() == narrow.casefold() or narrow.casefold().startswith(f"{broad.casefold()}--"):
        return True
    if scheme in ("thema", "bic"):
        return narrow.startswith(broad)
    if scheme == "bisac":
        # FIC000000 is all fiction, and FIC022000 all of FIC022010 to FIC022999.
        return narrow.startswith(re.sub(r"(?:000){1,2}$", "", broad))
    if scheme == "ddc":
        return narrow.startswith(re.sub(r"^(\d\d??)0+$", r"\1", broad))
    if scheme == "udc":
        return narrow.replace(".", "").startswith(broad.replace(".", ""))
    return scheme in ("lcc", "nlm") and _covers_class(broad, narrow)


def _covers_class(broad: str, narrow: str) -> bool:
    above, below = _LCC.fullmatch(broad), _LCC.match(narrow)
    if not (above and below):
        return False
    letters, first, last = above.groups()
    if not first:
        is_apart = len(letters) == 2 and below[1] in _OWN_LCC_SUBCLASSES
        return below[1].startswith(letters) and not is_apart
    if letters != below[1] or not below[2]:
        return False
    if last:
        return float(first) <= float(below[2]) and float(below[3] or below[2]) < int(float(last)) + 1
    return not below[3] and (below[2] == first or below[2].startswith(first if "." in first else f"{first}."))
