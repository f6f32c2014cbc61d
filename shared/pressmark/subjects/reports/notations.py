"""What an audit can tell from the spelling of a code, without the scheme's list.

A code's *field* is its broadest class, such as BISAC's section. Its *subfield* is the next step down.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pressmark.subjects.vocabulary.crosswalks import broader_codes

BISAC_SECTIONS = (
    "ANT|ARC|ART|BIB|BIO|BUS|CGN|CKB|COM|CRA|DES|DRA|EDU|FAM|FIC|FOR|GAM|GAR|HEA|HIS|HOM|HUM|JNF|JUV|LAN|LAW|"
    "LCO|LIT|MAT|MED|MUS|NAT|NON|OCC|PER|PET|PHI|PHO|POE|POL|PSY|REF|REL|SCI|SEL|SOC|SPO|STU|TEC|TRA|TRU|TRV|"
    "YAF|YAN"
)


@dataclass(frozen=True)
class Notation:
    scheme: str
    name: str
    shape: re.Pattern[str]
    """Matches a possible code. Its first group is the code without what may follow, such as a cutter."""
    rule: str
    """The shape in words."""
    field: Callable[[str], str]
    division: Callable[[str], str | None]
    """A code's subfield, if it names one."""
    kinds: tuple[str, ...] = ()
    """The starts of codes that say what kind of book it is, and so are never just one of its topics."""
    by_country: tuple[str, ...] = ()
    """The starts of the classes that are divided by country or language, which a blurb seldom gives away."""
    is_shelf_mark: bool = False
    """Whether books are shelved by it. Such numbers are built by rule, so no list holds them all."""

    def read(self, code: str) -> str | None:
        """The code in its usual form, or None if no code of the scheme can look so."""
        found = self.shape.fullmatch(re.sub(r"[/'′]", "", code).upper())
        return found and found[1].replace(" ", "")

    def subfield(self, code: str) -> str | None:
        return None if code.startswith(self.by_country) else self.division(code)

    def broader(self, code: str) -> Iterator[str]:
        """The codes that could stand above this one, nearest first."""
        if self.scheme == "bisac" and not code.endswith("000"):
            yield code[:6] + "000"
        yield from broader_codes(self.scheme, code)
        if self.scheme == "ddc" and code[1] != "0":
            yield code[0] + "00"


def _thema_subfield(code: str) -> str | None:
    # A narrative theme (FX) or a special feature (FY) goes with any genre.
    return code[:2] if len(code) > 1 and code[:2] not in ("FX", "FY") else None


def _lcc_subfield(code: str) -> str | None:
    letters = code[: 1 + code[1:2].isalpha()]
    return letters if len(letters) == 2 or code != letters else None


THEMA = Notation(
    "thema",
    "Thema",
    re.compile(r"([ACDFGJ-NP-Y](?:[A-Z]{0,3}|[A-Z]{3}[1-9]{1,2}))"),
    "one of its 20 first letters, up to three more, and then up to two digits",
    lambda code: code[0],
    _thema_subfield,
    kinds=("F", "Y"),
)
_BIC = Notation(
    "bic",
    "BIC",
    re.compile(r"([A-HJ-MPRT-WY](?:[A-Z]{0,3}|[A-Z]{3}[1-9]{1,2}))"),
    "one of its 19 first letters, up to three more, and then up to two digits",
    THEMA.field,
    THEMA.division,
)
_BISAC = Notation(
    "bisac",
    "BISAC",
    re.compile(rf"((?:{BISAC_SECTIONS})(?:[0-9]{{6}})?)"),
    "the three letters of a section and six digits",
    lambda code: code[:3],
    lambda code: code[:6] if code[3:6].strip("0") else None,
    kinds=("FIC", "JUV", "JNF", "YAF", "YAN"),
)
_LCC = Notation(
    "lcc",
    "LCC",
    re.compile(r"([A-HJ-NP-VZ][A-Z]{0,2}(?: ?[0-9]{1,4}(?![0-9])(?:\.[0-9]+)?|$)).*"),
    "up to three letters, the first none of I, O, W, X and Y, and then a number",
    lambda code: "D" if code[0] in "EF" else code[0],
    _lcc_subfield,
    by_country=tuple("DEFJKP"),
    is_shelf_mark=True,
)
_DDC = Notation(
    "ddc",
    "DDC",
    re.compile(r"\D{0,5}([0-9]{3}(?:\.[0-9]+)?)(?![0-9]).*"),
    "three digits, and perhaps a point and more",
    lambda code: code[0],
    lambda code: None if code[1:] == "00" else code[:2],
    by_country=tuple("489"),
    is_shelf_mark=True,
)
NOTATIONS = {each.scheme: each for each in (THEMA, _BIC, _BISAC, _LCC, _DDC)}
