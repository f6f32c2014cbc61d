"""The built-in classifier `general`."""

from typing import Any

from pressmark.subjects.build import build_classifier
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.encoders.encoder import Encoder
from pressmark.subjects.encoders.memo import VectorMemo
from pressmark.subjects.general.data import general_vocabulary
from pressmark.subjects.general.training import edition
from pressmark.subjects.parameters import default_parameters
from pressmark.subjects.reading import Reader
from pressmark.text.analyser import Analyser


def general_classifier(encoder: Encoder | None) -> tuple[Classifier, dict[str, Any]]:
    """With its report. The first call on a machine learns from the shelf, and later ones find that cached."""
    return build_classifier(general_vocabulary(), encoder=VectorMemo(encoder) if encoder else None)


def general_edition(encoder: Encoder | None) -> str:
    return edition(Reader(Analyser("en"), default_parameters(), encoder=encoder))
