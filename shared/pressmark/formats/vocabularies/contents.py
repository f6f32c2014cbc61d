"""What a reader of one format found in a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pressmark.errors import InputError
from pressmark.subjects.vocabulary.model import Subject
from pressmark.text.languages import LANGUAGES, known_language


@dataclass(frozen=True, slots=True)
class Contents:
    """The language, scheme and version are None where the file does not say."""

    subjects: Sequence[Subject]
    language: str | None = None
    scheme: str | None = None
    scheme_version: str | None = None


def base_language(tag: str) -> str:
    """The language of a tag such as "en-GB", also where Pressmark cannot analyse it."""
    return known_language(tag) or tag.casefold().replace("_", "-").partition("-")[0]


def choose_language(labels_per_language: Mapping[str, int], wanted: str | None) -> str:
    """The wanted language; else English if it has nine labels in ten; else the supported one with most."""
    if wanted is None:
        most = max(labels_per_language, key=lambda tag: (tag in LANGUAGES, labels_per_language[tag]))
        return "en" if labels_per_language.get("en", 0) >= 0.9 * labels_per_language[most] else most
    if wanted not in labels_per_language:
        raise InputError(
            f"The file has no labels in the language {wanted!r}. "
            f"Choose one that it has: {', '.join(sorted(labels_per_language))}.",
            field="language",
        )
    return wanted


def some(items: Sequence[str]) -> str:
    """A count and the first few, for a warning."""
    return f"{len(items):,} ({', '.join(items[:3])}{', ...' if len(items) > 3 else ''})"
