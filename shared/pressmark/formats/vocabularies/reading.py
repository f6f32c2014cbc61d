"""Any vocabulary file, its format known from its content."""

from pathlib import Path

from pressmark.formats.vocabularies.csv_form import read_csv
from pressmark.subjects.vocabulary import Vocabulary


def read_vocabulary(
    path: Path, *, language: str | None = None, scheme: str | None = None, scheme_version: str | None = None
) -> tuple[Vocabulary, list[str]]:
    """The vocabulary, and warnings about what in the file was not read."""
    warnings: list[str] = []
    subjects = read_csv(path, warnings)
    return Vocabulary(subjects, language or "en", scheme and scheme.lower(), scheme_version), warnings
