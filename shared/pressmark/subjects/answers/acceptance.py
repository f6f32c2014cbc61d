"""The one rule by which answers go into a record with nobody looking.

Every route takes its `state` from here.
"""

from collections.abc import Sequence
from itertools import zip_longest

from pressmark.subjects.answers.question import Choice
from pressmark.subjects.results import Flag
from pressmark.subjects.vocabulary.thema import Demand


def accepted(
    choices: Sequence[Choice],
    flags: Sequence[Flag],
    least_confidence: float,
    lacking: Sequence[Demand | None] = (),
) -> list[bool]:
    """For each answer. None is accepted if the result has a warning, or if the main one is in doubt.

    `lacking` has, for each answer in Thema, the qualifier that it needs and does not have.
    """
    sure = [choice.stands_clear and round(choice.confidence, 4) >= least_confidence for choice in choices]
    sure = [each and not lack for each, lack in zip_longest(sure, lacking)]
    return [each and sure[0] and not flags for each in sure]
