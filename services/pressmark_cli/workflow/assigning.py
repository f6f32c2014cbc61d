"""Makes the `Assigner` that a command asks: the built-in classifier in this process, or one of a suite's."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pressmark.document import Document
from pressmark.formats.assigned import Asked, Assigner, options_by_scheme
from pressmark.subjects.answers.options import Options

if TYPE_CHECKING:
    from pressmark.client import Client


def assigner_here(schemes: Sequence[str], asked: Asked) -> Assigner:
    """The built-in classifier, with no suite."""
    from pressmark_cli.workflow.general import general_classifier

    classifier, name = general_classifier(), "general"
    options = options_by_scheme(name, classifier.schemes, schemes, asked)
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
        options_by_scheme(own, version["mappings"], schemes, asked),
        lambda books, asked: client.classify(map(Document.to_json, books), name, **asked),
    )
