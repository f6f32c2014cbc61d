"""Finding a book's second subject.

Log-odds pick one winner, even where half the contents are about something else. So the terms of the winning
branch are set aside, and if the rest still point clearly somewhere, that place gets a part of the book.
"""

import numpy as np

from pressmark.document import Form
from pressmark.subjects.rows import NO_ENTRIES
from pressmark.subjects.views import Clues, Views

_LEAST_TERMS = 3
_FAINT, _PLAIN = 0.35, 0.55
"""The rest's best match as a part of the whole book's: where it starts to count, and counts fully."""
_MOST = 0.42


def second_subject(views: Views, clues: Clues, form: Form | None) -> tuple[float, Clues]:
    """The part of the book that is about something else, and the clues to it."""
    matcher, (terms, weights) = views.matcher, clues.terms
    if views.concepts and 2 * views.concepts.matcher.evidence(terms, weights) >= matcher.evidence(
        terms, weights
    ):
        matcher = views.concepts.matcher
        known = terms < len(matcher.term_weights)
        terms, weights = terms[known], weights[known]
    whole, _ = matcher.read(terms, weights)
    winner = int(whole.argmax())
    elsewhere = (matcher.branches.column(terms, matcher.shape.roots.item(winner)) == 0) & (
        matcher.term_weights[terms] > 0
    )
    rest = terms[elsewhere], weights[elsewhere]
    means, _ = matcher.read(*rest)
    runner_up = int(means.argmax())
    ratio = float(means[runner_up]) / max(float(whole[winner]), 1e-12)
    if (
        ratio <= _FAINT
        or np.count_nonzero(matcher.branches.column(rest[0], matcher.shape.roots.item(runner_up)))
        < _LEAST_TERMS
    ):
        return 0.0, clues
    concepts = views.concepts.of_book(*rest, form, clues.style) if views.concepts else NO_ENTRIES
    return _MOST * min(1.0, (ratio - _FAINT) / (_PLAIN - _FAINT)), Clues(rest, concepts, style=clues.style)
