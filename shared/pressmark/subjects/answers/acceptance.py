"""The one rule by which answers go into a record with nobody looking.

Every route takes its `state` from here.
"""

from collections.abc import Sequence

from pressmark.subjects.answers.question import Choice
from pressmark.subjects.results import Flag


def accepted(choices: Sequence[Choice], flags: Sequence[Flag], least_confidence: float) -> list[bool]:
    """For each answer. None is accepted if the result has a warning, or if the main one is in doubt."""
    sure = [choice.stands_clear and round(choice.confidence, 4) >= least_confidence for choice in choices]
    return [each and sure[0] and not flags for each in sure]
