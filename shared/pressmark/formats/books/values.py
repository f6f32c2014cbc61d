"""Field values that every format needs in the same form."""

import re
import unicodedata
from typing import Any

from pressmark.document import Form
from pressmark.formats.books import schemes
from pressmark.text.languages import known_language

_NO_LANGUAGE = {"und", "mul", "zxx", "mis", "xxx", "none", "unknown"}
_NO_TITLE = re.compile(
    r"^(?:unknown|(?:untitled|unbenannt|sans titre|document|dokument|layout)[ -]?\d*|microsoft word - .*)$"
    r"|\.(?:docx?|pdf|ind[bd]|idml|qx[bdp]|dvi|tex|rtf|odt|pages|epub|x?html?|txt|e?ps|fm|p65|pmd|sla|afpub|3d)$"
    r"|^97[89][\d-]{10,}(?:_.*)?$|^\w+_\w+_\w+$",
    re.IGNORECASE,
)


def language_of(stated: str) -> str | None:
    """The two-letter code of a language that Pressmark analyses, and any other as the record gives it.

    Of several languages, the first. None for what can be no language, such as "???".
    """
    stated = re.split("[,;]", unicodedata.normalize("NFKC", stated))[0].strip().rstrip(".").lower()
    if stated in _NO_LANGUAGE or not re.match(r"[^\W\d_][^\s\d/|?#]", stated):
        return None
    return known_language(stated) or stated


def real_title(title: str) -> str | None:
    """None for the file name or the stand-in that a program wrote where it had no title."""
    return title if title and not _NO_TITLE.search(title) else None


def trade_values(
    subjects: schemes.Labels,
    audience: str | None = None,
    age_range: str | None = None,
    form: Form | None = None,
) -> tuple[dict[str, Any], list[str]]:
    """The form, audience and age range as stated or else as people's codes imply, and which were implied."""
    stated = {"form": form, "audience": audience, "age_range": age_range}
    implied = {
        "form": None if form else schemes.form_from(subjects),
        "audience": schemes.audience_from(subjects) if _is_vague(audience) else None,
        "age_range": None if age_range else schemes.age_range_from(subjects),
    }
    return {name: implied[name] or stated[name] for name in stated}, [
        name for name in stated if implied[name]
    ]


def _is_vague(audience: str | None) -> bool:
    """Whether a children's code says more than the audience: publishers mark children's books general too."""
    return set((audience or "general").split("; ")) - {"children", "teen"} in ({"general"}, {"general adult"})
