"""Learning from a user's labelled books.

Books that are a fair sample of the catalogue also show, on some that are held out, how far to trust them and
how sure the answers are. Other books, such as a cataloguer's first verdicts, move only their look-alikes.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.blend import Blend
from pressmark.subjects.fingerprints import fingerprints
from pressmark.subjects.general.data import shelf
from pressmark.subjects.learning.examples import Examples, Tick
from pressmark.subjects.learning.fairness import is_fair_sample
from pressmark.subjects.learning.held_out import STARTING_WEIGHTS, choices_of, outcomes_of
from pressmark.subjects.learning.look_alikes import shortfall_of
from pressmark.subjects.learning.trainer import Trainer
from pressmark.subjects.ranking.regression import fit_choices, fit_outcomes
from pressmark.subjects.reading import Reader
from pressmark.subjects.reports.metrics import ratio

_LEAST_CONTRASTS = 300
_WEIGHTS_PRIOR, _CONFIDENCE_PRIOR, _NOISE = 2.0, 20.0, 0.01
_NEVER_AGAINST = (
    "margin",
    "margin if few",
    "root of margin",
    "share",
    "behind",
    "evidence",
    "agreement",
    "share if few",
    "share if new",
)


class Learnt(NamedTuple):
    blend: Blend
    report: dict[str, Any]
    held_out: list[tuple[Document, list[int], bool]]
    """Books with their subjects, and whether each was answered rightly by what was learnt without it."""


def learn(
    blend: Blend, reader: Reader, examples: Examples, catalogue: Sequence[Document], tick: Tick
) -> Learnt:
    """`catalogue` is a random sample of the books that the classifier is for. It may be empty."""
    if not examples.books.names:
        raise InputError("None of the labelled books has any words to learn from.", field="labels")
    trainer = Trainer(blend, reader, examples, tick)
    is_fair = is_fair_sample(blend, reader, examples, catalogue)
    report: dict[str, Any] = {
        "subjects_with_examples": trainer.taught,
        "fair_sample": is_fair,
        "held_out": 0,
        "held_out_precision": None,
    }
    if not is_fair:
        seen = set(examples.fingerprints)
        contrasts = [book for book in catalogue if seen.isdisjoint(fingerprints(book))]
        if blend.general and (lacking := _LEAST_CONTRASTS - len(contrasts)) > 0:
            contrasts += [each.book for each in shelf()[:: len(shelf()) // lacking]]
        trainer.contrast_with(contrasts)
        supervised = trainer.train(None)
        supervised = replace(supervised, shortfall=shortfall_of(blend, reader, examples, supervised))
        return Learnt(replace(blend, supervised=supervised), report, [])
    if not (cases := list(trainer.cases())):
        return Learnt(replace(blend, supervised=trainer.train(None)), report, [])
    weights = fit_choices(
        list(choices_of(blend, cases, tick)), STARTING_WEIGHTS, _WEIGHTS_PRIOR, _NEVER_AGAINST, _NOISE
    )
    outcomes, judged = outcomes_of(
        blend, [each._replace(supervised=replace(each.supervised, weights=weights)) for each in cases], tick
    )
    start = {name: weight for name, weight in blend.calibration.items() if not name.startswith("in ")}
    start |= {"behind": 0.0, "margin": 0.0}
    confidence = fit_outcomes(outcomes, start, _CONFIDENCE_PRIOR, _NEVER_AGAINST) if outcomes else start
    report |= {
        "held_out": trainer.held_out,
        "held_out_precision": ratio(sum(right for _, _, right in judged), len(judged)),
    }
    supervised = replace(trainer.train(None), weights=weights, confidence=confidence)
    return Learnt(replace(blend, supervised=supervised), report, judged)
