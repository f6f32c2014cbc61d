"""The subfields of a heading such as "Fisheries--Norway--History--19th century"."""

import re
from functools import cache

_PERIOD = re.compile(r"\b\d{3,4}\b|\d\w* centur|\bB\.C\b")
_FORMS = frozenset(
    "atlases, bibliography, biography, case studies, catalogs, comic books, "  # noqa: SIM905
    "congresses, correspondence, diaries, dictionaries, directories, drama, early works to 1800, "
    "encyclopedias, exhibitions, fiction, guidebooks, handbooks, humor, interviews, juvenile fiction, "
    "juvenile literature, juvenile poetry, maps, periodicals, personal narratives, pictorial works, poetry, "
    "popular works, problems, sources, statistics, textbooks".split(", ")
)
_REGIONS = re.compile(
    r"(?:africa|america|antarctica|arctic regions|asia|europe|great britain|latin america|middle east"
    r"|russia|(?:north|south|central) america|scandinavia|soviet union|turkey|rome|korea)(?:,|$)"
    r"|.* (?:region|ocean|sea|islands|mountains|river|valley|countries)$"
)


def subfields(heading: str) -> list[tuple[str, str]]:
    """$a, then each subdivision as a form ($v), a period ($y), a place ($z) or a topic ($x)."""
    first, *parts = [part.strip() for part in heading.split("--") if part.strip()] or [heading]
    found = [("a", first)]
    for part in parts:
        name = part.casefold().rstrip(".")
        if name.partition(",")[0] in _FORMS:
            code = "v"
        elif _PERIOD.search(part):
            code = "y"
        else:
            code = "z" if _is_place(name) else "x"
        found.append((code, part))
    return found


def _is_place(name: str) -> bool:
    return bool(_REGIONS.match(name)) or name.partition(" (")[0] in _place_names()


@cache
def _place_names() -> frozenset[str]:
    import pycountry  # Its tables take a while to load, and few records need them.

    names = [getattr(each, "common_name", each.name) for each in pycountry.countries]
    names += [each.name for each in pycountry.subdivisions]
    return frozenset(re.split(r", | \[", name)[0].casefold() for name in names)
