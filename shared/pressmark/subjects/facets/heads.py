"""Judging a book's facets from its text: one logistic regression a facet, over its style and its vector."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from pressmark.artefact import Artefact
from pressmark.document import Document
from pressmark.subjects.arrays.dense import each_times, softmax
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.arrays.rows import stack
from pressmark.subjects.facets import FACETS
from pressmark.subjects.facets.style import style_of

_LEAST_BOOKS = 3
"""A feature of fewer examples is left out."""
_ENDS = np.cumsum([len(facet.classes) for facet in FACETS]).tolist()


@dataclass(frozen=True)
class Heads:
    """The columns are the classes of all the facets, side by side."""

    features: Lexicon
    style_weights: Floats
    """[feature, class]"""
    vector_weights: Floats
    """[dimension, class]"""
    bias: Floats

    @classmethod
    def train(
        cls,
        books: Sequence[Document],
        vectors: Floats,
        classes: Mapping[str, Sequence[str]],
        english: bool,
        cost: float,
    ) -> Self:
        from sklearn.linear_model import LogisticRegression

        styles = [style_of(book, english) for book in books]
        counts = Counter(name for style in styles for name in style)
        features = Lexicon(sorted(name for name, count in counts.items() if count >= _LEAST_BOOKS))
        rows = stack((_numbered(features, style) for style in styles), len(features))
        matrix = sparse.hstack([rows, sparse.csr_array(vectors)], format="csr", dtype=np.float32)
        models = [
            LogisticRegression(C=cost, tol=1e-3, max_iter=300).fit(
                matrix, [facet.classes.index(each) for each in classes[facet.name]]
            )
            for facet in FACETS
        ]
        weights = np.ascontiguousarray(np.concatenate([model.coef_ for model in models]).T, np.float32)
        bias = np.concatenate([model.intercept_ for model in models]).astype(np.float32)
        return cls(features, weights[: len(features)], weights[len(features) :], bias)

    def judge(self, books: Sequence[Document], vectors: Floats, english: Sequence[bool]) -> dict[str, Floats]:
        """For each facet, the chances [book, class]."""
        size = min(vectors.shape[1], len(self.vector_weights))
        logits = each_times(vectors[:, :size], self.vector_weights[:size]) + self.bias
        for row, book, is_english in zip(logits, books, english, strict=True):
            numbers, values = _numbered(self.features, style_of(book, is_english))
            row += values @ self.style_weights.take(numbers, axis=0)
        return {
            facet.name: softmax(logits[:, end - len(facet.classes) : end])
            for facet, end in zip(FACETS, _ENDS, strict=True)
        }

    def to_artefact(self) -> Artefact:
        arrays = {
            "style_weights": self.style_weights,
            "vector_weights": self.vector_weights,
            "bias": self.bias,
        }
        return Artefact({}, arrays).with_part("features", self.features.to_artefact())

    @classmethod
    def from_artefact(cls, stored: Artefact) -> Self:
        arrays = stored.arrays
        features = Lexicon.from_artefact(stored.part("features"))
        return cls(features, arrays["style_weights"], arrays["vector_weights"], arrays["bias"])


def _numbered(features: Lexicon, style: Mapping[str, float]) -> tuple[np.ndarray, Floats]:
    index = features.index
    known = {index[name]: value for name, value in style.items() if name in index}
    return np.fromiter(known, np.int32), np.fromiter(known.values(), np.float32)
