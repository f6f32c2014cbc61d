"""Subject schemes by their names in Pressmark, ONIX and MARC, and what their codes say about a book."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from pressmark.document import Form
from pressmark.subjects.vocabulary.thema import AGE_QUALIFIERS

OUR_NAME = "Pressmark"
"""What marks our subjects: ONIX's `sourcename`, and $a of MARC's 883."""

ONIX_HOUSE_SCHEME = "24"
ONIX_SCHEMES = {
    "01": "ddc",
    "02": "ddc",
    "03": "lcc",
    "04": "lcsh",
    "05": "nlm",
    "06": "mesh",
    "07": "nal",
    "08": "aat",
    "09": "udc",
    "10": "bisac",
    "11": "bisac-region",
    "12": "bic",
    **dict.fromkeys(("13", "14", "15", "16", "17"), "bic-qualifier"),
    "18": "sdnb",
    "23": "publisher",
    "26": "wgs",
    "29": "clil",
    "32": "nur",
    "36": "ddc",
    "61": "jel",
    "62": "csh",
    "63": "rvm",
    "66": "ykl",
    "71": "yso",
    "74": "sears",
    "91": "gnd",
    "93": "thema",
    **dict.fromkeys(("94", "95", "96", "97", "98", "99"), "thema-qualifier"),
    "A5": "rameau",
    "A8": "lcshac",
    "B0": "eurovoc",
    "B6": "fast",
}
"""ONIX code list 27. A scheme that is not here is known as `onix-<code>`."""

MARC_SOURCES = {"bisac": "bisacsh", "bic": "bicssc", "jel": "jelc", "rameau": "ram"}
"""The codes for $2 that differ from our names."""

MARC_THESAURI = {"0": "lcsh", "1": "lcshac", "2": "mesh", "3": "nal", "5": "csh", "6": "rvm"}
"""By the second indicator of a 650."""

_ALIASES = {source: name for name, source in MARC_SOURCES.items()} | {"dewey": "ddc"}
_MACHINE = re.compile(
    r"pressmark|annif|^(machine|auto|ai)$|\bautomat(ed|ic)"
    r"|\b(machine|auto|ai)[- _]?(gen|made|assign|class|learn)",
    re.IGNORECASE,
)
_LCC = re.compile(r"[A-HJ-NP-VZ][A-Z]{0,2}(?: ?\d{1,4}(?!\d)(?:\.\d+)?(?:\.?[A-Z]\d+)*|$)")
# Libraries put a letter or two in front, as in j599 or REF 030.
_DDC = re.compile(r"\D{0,5}(\d{3}(?:\.\d+)?)(?!\d)")
_TRADE_CODE = re.compile(r"[A-Z]{1,4}|[a-z]{1,4}|[Ａ-Ｚ]{1,4}|[\w.-]*\d[\w.-]*")
_LEADING_BISAC = re.compile(r"^([A-Z]{3}\d{6})\W+[A-Za-z]{2}(?![A-Za-z]\d).*")
_CODE_LIST = re.compile(r"[A-Z0-9-]+(?:[;,] ?[A-Z0-9-]+)+")

# Comics, poetry, plays and picture books may be either.
_THEMA_FORMS = (re.compile(r"F(?!Z)|YF"), re.compile(r"(?!D[CDNQ]?$|D[BCD]|Y$|Y[BDZ]|WZ)[A-EG-WY]"))
_FORMS = {
    "thema": _THEMA_FORMS,
    "bic": _THEMA_FORMS,
    "bisac": (
        re.compile(r"(?:FIC|JUV|YAF)(?![A-Z])|(?:JUVENILE |YOUNG ADULT )?FICTION /"),
        re.compile(r"(?!CGN|POE|DRA|NON|LCO)[A-Z]{3}\d|(?:JUVENILE|YOUNG ADULT) NONFICTION /"),
    ),
}

Labels = Mapping[str, tuple[str, ...]]


@lru_cache(maxsize=1024)
def scheme_key(name: str) -> str:
    key = "-".join(name.casefold().split())
    return _ALIASES.get(key, key)


def is_ours(source: str | None) -> bool:
    return (source or "").casefold().startswith(OUR_NAME.casefold())


def is_machine_made(source: str | None) -> bool:
    return bool(source and _MACHINE.search(source))


def labels(found: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    """(scheme, code) pairs by scheme, in their order, with each code in its usual form.

    Words that stand in the place of a Thema, BIC or BISAC code go under `<scheme>-heading`.
    """
    by_scheme: dict[str, dict[str, None]] = {}
    for scheme, given in found:
        if scheme in _FORMS and _is_words(scheme, given := _LEADING_BISAC.sub(r"\1", given.strip())):
            by_scheme.setdefault(f"{scheme}-heading", {})[given] = None
            continue
        several = scheme in _FORMS and _CODE_LIST.fullmatch(given)
        for part in re.split("[;,]", given) if several else (given,):
            if code := _usual_form(scheme, part.strip()):
                is_qualifier = scheme in ("thema", "bic") and code[0].isdigit()
                by_scheme.setdefault(f"{scheme}-qualifier" if is_qualifier else scheme, {})[code] = None
    return {scheme: tuple(codes) for scheme, codes in by_scheme.items()}


def form_from(subjects: Labels) -> Form | None:
    """By the main, that is the first, code of a trade scheme."""
    for scheme, (fiction, non_fiction) in _FORMS.items():
        for code in subjects.get(scheme, ())[:1]:
            if fiction.match(code):
                return "fiction"
            if non_fiction.match(code):
                return "non-fiction"
    return None


def audience_from(subjects: Labels) -> str | None:
    main = {scheme: subjects[scheme][0] for scheme in _FORMS if scheme in subjects}
    if main.get("bisac", "").startswith(("YAF", "YAN", "YOUNG ADULT ")):
        return "teen"
    young = main.pop("bisac", "").startswith(("JUV", "JNF"))
    return "children" if young or any(code.startswith("Y") for code in main.values()) else None


def age_range_from(subjects: Labels) -> str | None:
    given = subjects.get("thema-qualifier", ())
    return next((f"{age}+" for age, code in AGE_QUALIFIERS.items() if code in given), None) if given else None


def _is_words(scheme: str, given: str) -> bool:
    if not given or (scheme == "bisac" and " / " in given):
        return False
    return not all(_TRADE_CODE.fullmatch(part.strip()) for part in re.split("[;,]", given) if part)


def _usual_form(scheme: str, code: str) -> str | None:
    if scheme in ("ddc", "lcc", *_FORMS):
        code = unicodedata.normalize("NFKC", code)
    if scheme == "ddc":
        # Slashes and primes only show where a number may be shortened.
        found = _DDC.match(re.sub(r"[/'′]", "", code))
        return found[1] if found else None
    if scheme == "lcc":
        found = (
            None if code.isalpha() and code[1:].islower() and code[0].isupper() else _LCC.match(code.upper())
        )
        return found[0].replace(" ", "") if found else None
    return code.upper() if scheme in _FORMS else code
