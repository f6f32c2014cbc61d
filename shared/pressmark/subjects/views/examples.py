"""How much a book is like the examples of each branch, by a linear model of their terms and vectors."""

from dataclasses import dataclass
from typing import ClassVar, Self

from pressmark.artefact import Artefact
from pressmark.subjects.linear.features import Features, Inputs
from pressmark.subjects.linear.model import LinearModel
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support
from pressmark.subjects.vocabulary.hierarchy import Shape


@dataclass(frozen=True)
class ExamplesView:
    """A subject scores the mean margin of the branches on its path, and also its root's alone."""

    name: ClassVar[str] = "examples"
    model: LinearModel
    shape: Shape
    parameters: Parameters

    @classmethod
    def build(cls, sources: Sources) -> Self | None:
        if not (examples := sources.examples):
            return None
        from pressmark.subjects.linear.svm import train_margins

        parameters = sources.reader.parameters
        features = Features.fit(examples.books, parameters.shelf_model)
        labels = (sources.hierarchy.branches @ examples.labels).sign()
        weights = train_margins(
            *features.matrices(examples.books.inputs), labels, parameters.shelf_model, lambda _: None
        )
        return cls(LinearModel(features, *weights), sources.hierarchy.shape, parameters)

    def score(self, batch: Batch) -> Opinion:
        books = Inputs.of(batch)
        margins = self.model.margins(books)
        by_root = margins.values.take(self.shape.roots, axis=1)
        features = {
            "examples": Feature(self.shape.path_means(margins.values)),
            "root examples": Feature(by_root),
        }
        evidence = self.parameters.word_evidence * self.model.evidence(books, margins)
        return Opinion(features, 1.0, evidence, margins)

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        support.terms += weight * self.model.support(opinion.notes, book, subject)

    def store(self) -> Artefact:
        return self.model.to_artefact()

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        return cls(LinearModel.from_artefact(stored, parameters.shelf_model), shape, parameters)
