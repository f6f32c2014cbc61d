"""A classifier with the question that it is asked, in this process or in a suite."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pressmark.document import Document
from pressmark.formats.subject_tables import other_scheme
from pressmark.subjects.answers.options import Options

if TYPE_CHECKING:
    from pressmark.client import Client

Asked = Mapping[str, Any]


@dataclass(frozen=True)
class Assigner:
    name: str
    own_scheme: str
    """The scheme of the vocabulary's own ids."""
    scheme_version: str | None
    options: Mapping[str, Asked]
    """The API's options for each scheme asked for. Their `scheme` is None for the vocabulary's own."""
    answer: Callable[[list[Document], Asked], Sequence[Mapping[str, Any]]]

    @property
    def schemes(self) -> list[str]:
        return list(self.options)

    def classify(self, books: list[Document]) -> list[dict[str, Mapping[str, Any]]]:
        """Each book's answers, by scheme."""
        answers = [self.answer(books, asked) for asked in self.options.values()]
        return [dict(zip(self.options, each, strict=True)) for each in zip(*answers, strict=True)]


def assigner_here(schemes: Sequence[str], asked: Asked) -> Assigner:
    """The built-in classifier, with no suite."""
    from pressmark_cli.workflow.general import general_classifier

    classifier, name = general_classifier(), "general"
    options = _by_scheme(name, classifier.schemes, schemes, asked)
    for each in options.values():
        classifier.check(Options(**each))

    def answer(books: list[Document], asked: Asked) -> Sequence[Mapping[str, Any]]:
        return [each.to_json() for each in classifier.classify(books, Options(**asked))]

    return Assigner(name, name, None, options, answer)


def assigner_in_suite(client: "Client", classifier: str, schemes: Sequence[str], asked: Asked) -> Assigner:
    version = client.get("classifiers", classifier)
    name, own = version["reference"], version["scheme"] or version["vocabulary"].partition("@")[0]
    return Assigner(
        name,
        own,
        version["scheme_version"],
        _by_scheme(own, version["mappings"], schemes, asked),
        lambda books, asked: client.classify(map(Document.to_json, books), name, **asked),
    )


def _by_scheme(own: str, mapped: Sequence[str], schemes: Sequence[str], asked: Asked) -> dict[str, Asked]:
    others = [other_scheme(own, scheme, mapped) for scheme in schemes or [own]]
    return {other or own: {**asked, "scheme": other} for other in others}
