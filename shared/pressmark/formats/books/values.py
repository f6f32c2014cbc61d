"""Field values that every format needs in the same form."""

import unicodedata
from typing import Any

from pressmark.document import Form
from pressmark.formats.books import schemes
from pressmark.text.languages import known_language

_NO_LANGUAGE = {"", "und", "mul", "zxx", "mis", "|||", "n/a"}


def language_of(stated: str) -> str | None:
    """The two-letter code of a language that Pressmark analyses, and any other as the record gives it."""
    stated = unicodedata.normalize("NFKC", stated).strip().rstrip(".").lower()
    return None if stated in _NO_LANGUAGE else known_language(stated) or stated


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
