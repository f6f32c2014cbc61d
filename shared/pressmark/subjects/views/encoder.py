"""The cosine between a book's vector and each subject's, by a sentence encoder."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.byte_matrix import ByteMatrix
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.encoders.encoder import unit
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support
from pressmark.subjects.vocabulary.hierarchy import Shape

_FEW_SUBJECTS = 20
"""The mean of fewer subjects is mostly their themes, so it is drawn towards the mean of books."""


@dataclass(frozen=True)
class EncoderView:
    """Books and subjects each have their mean taken away, so that sounding like a blurb or a label is no
    likeness.
    """

    name: ClassVar[str] = "encoder"
    subjects: Floats
    """[dimension, subject]"""
    mean_book: Floats
    shape: Shape
    parameters: Parameters

    @classmethod
    def build(cls, sources: Sources) -> Self | None:
        if sources.vectors is None:
            return None
        subjects = centred(sources.vectors, sources.mean_book)
        if sources.examples:
            books = unit(
                np.concatenate([each.vectors for each in sources.examples.books.inputs]) - sources.mean_book
            )
            subjects = unit(2 * subjects + sources.examples.labels @ books)
        return cls(
            np.ascontiguousarray(subjects.T),
            sources.mean_book,
            sources.hierarchy.shape,
            sources.reader.parameters,
        )

    def score(self, batch: Batch) -> Opinion:
        if not batch.vectors.size:
            return Opinion({}, 0.0)
        cosines = self._subjects.after(unit(batch.vectors - self.mean_book))
        evidence = self.parameters.word_evidence * batch.legible_words
        return Opinion({"encoder": Feature(cosines)}, 1.0, evidence, cosines)

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        support.similarity = kernels.greatest_below(self.shape.links, opinion.notes[book], subject)

    @cached_property
    def _subjects(self) -> ByteMatrix:
        return ByteMatrix(self.subjects)

    def store(self) -> Artefact:
        return Artefact({}, {"subjects": self.subjects, "mean_book": self.mean_book})

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        return cls(stored.arrays["subjects"], stored.arrays["mean_book"], shape, parameters)


def centred(subjects: Floats, mean_book: Floats) -> Floats:
    """Unit vectors [subject, dimension] about the subjects' mean."""
    return unit(
        subjects - (subjects.sum(axis=0) + _FEW_SUBJECTS * mean_book) / (len(subjects) + _FEW_SUBJECTS)
    )
