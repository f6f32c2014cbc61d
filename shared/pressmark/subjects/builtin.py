"""The built-in vocabulary `general`: one CSV file a top-level subject, in the folder beside this module."""

import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pressmark.formats.vocabularies.csv_form import read_csv
from pressmark.subjects.vocabulary.model import Vocabulary

if TYPE_CHECKING:
    from pressmark.subjects.classifier import Classifier

NAME = "general"
FOLDER = Path(__file__).with_name(NAME)


@cache
def general_vocabulary() -> Vocabulary:
    return Vocabulary(subject for path in sorted(FOLDER.glob("*.csv")) for subject in read_csv(path))


def general_classifier() -> "Classifier":
    from pressmark.subjects.build import build_classifier  # brings numba, which the vocabulary does not need

    return build_classifier(general_vocabulary())[0]


def general_key() -> str:
    """Changes when `general_classifier` could, so that a stored copy is known to be out of date."""
    digest = hashlib.sha256()
    package = FOLDER.parent
    for path in sorted(
        [*FOLDER.glob("*.csv"), *package.glob("*.py"), *package.with_name("text").rglob("*.py")]
    ):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
