"""Which subjects suit a book whose form or audience is known, so that a war novel is not history."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from pressmark.document import Form, Readership
from pressmark.subjects.kernels import Floats
from pressmark.subjects.vocabulary.model import Subject, Vocabulary

_UNMARKED = 0.15
"""The weight of a branch that may be of either kind, such as poetry, beside those of the book's own kind."""
_NEAREST_READERS = {"children": ("children", "teen"), "teen": ("teen", "children"), "adult": ("adult",)}

# For vocabularies that mark nothing, the labels of the roots tell.
_FORM_LABELS = {
    "non-fiction": re.compile(r"\bnon-? ?fiction\b", re.IGNORECASE),
    "fiction": re.compile(r"^((adult|juvenile|children['’]s|teen\w*|young adult) )?(fiction|novels)\b", re.I),
}
_READER_LABELS = {
    "children": re.compile(
        r"^(juvenile (non-?)?fiction|children['’]s(,| /| books| (non-?)?fiction|$))", re.I
    ),
    "teen": re.compile(r"^(young adult|teenage|teen)( (non-?)?fiction| books|$)", re.IGNORECASE),
}


class Restriction:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.forms = np.array(_kinds(vocabulary, lambda subject: subject.form, _FORM_LABELS, "non-fiction"))
        self.readers = np.array(_kinds(vocabulary, lambda subject: subject.audience, _READER_LABELS, "adult"))
        self._weights: dict[tuple[Form | None, Readership | None], tuple[Floats | None, bool]] = {}

    def weights(self, form: Form | None, readers: Readership | None) -> tuple[Floats | None, bool]:
        """Each subject's weight, or None if all are alike; and whether any branch fits."""
        if (form, readers) not in self._weights:
            self._weights[form, readers] = self._work_out(form, readers)
        return self._weights[form, readers]

    def _work_out(self, form: Form | None, readers: Readership | None) -> tuple[Floats | None, bool]:
        weights = np.ones(len(self.forms), np.float32)
        fits = True
        for kinds, wanted in (
            (self.readers, _NEAREST_READERS[readers] if readers else ()),
            (self.forms, (form,) if form else ()),
        ):
            if not wanted:
                continue
            present = next((kind for kind in wanted if weights[kinds == kind].any()), None)
            narrowed = weights * np.where(kinds == "", _UNMARKED if present else 1, kinds == present)
            if narrowed.any():
                weights = narrowed.astype(np.float32)
            else:
                fits = False
        return (None if (weights == weights[0]).all() else weights / weights.max()), fits


def _kinds(
    vocabulary: Vocabulary,
    stated: Callable[[Subject], str | None],
    labels: dict[str, re.Pattern[str]],
    ordinary: str,
) -> Sequence[str]:
    """Each subject's form or readers, with "" where it may be either."""
    kinds = [stated(subject) or "" for subject in vocabulary.subjects]
    if not any(kinds):
        for number, subject in enumerate(vocabulary.subjects):
            if not subject.parents:
                kinds[number] = next(
                    (kind for kind, words in labels.items() if words.search(subject.label)), ""
                )
    # Whoever marks only the fiction means that the rest is not fiction.
    unmarked = ordinary if any(kinds) and ordinary not in kinds else ""
    for number in vocabulary.order:
        if not kinds[number]:
            inherited = {kinds[parent] for parent in vocabulary.parents[number]} or {unmarked}
            kinds[number] = inherited.pop() if len(inherited) == 1 else ""
    return kinds
