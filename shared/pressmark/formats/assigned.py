"""Turns a classifier's answers into a book's result, and that into a table's row or a record's subjects."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pressmark.document import Document
from pressmark.formats.enrich import Enrichment, Heading, Scheme
from pressmark.formats.subject_tables import other_scheme

Json = Mapping[str, Any]
Asked = Mapping[str, Any]


@dataclass(frozen=True)
class Assigner:
    """A classifier, wherever it runs, with the schemes and options that it is asked for."""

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


def options_by_scheme(
    own: str, mapped: Sequence[str], schemes: Sequence[str], asked: Asked
) -> dict[str, Asked]:
    """An `Assigner`'s options. With no scheme named, the answers are in the vocabulary's own."""
    others = [other_scheme(own, scheme, mapped) for scheme in schemes or [own]]
    return {other or own: {**asked, "scheme": other} for other in others}


def book_result(book: Document, answers: Mapping[str, Json]) -> dict[str, Any]:
    """Joins a book's answers, by scheme. The first is the result, and `schemes` has the others' subjects.

    The book is accepted if it has an accepted subject in every scheme.
    """
    first, *others = answers
    subjects = {scheme: answer["subjects"] for scheme, answer in answers.items()}
    is_accepted = all(any(each["accepted"] for each in some) for some in subjects.values())
    result = {"id": book.id, "title": book.title, "isbn": book.isbn, **answers[first]}
    result.pop("classifier", None)
    result |= {"state": "accepted" if is_accepted else "needs_review", "subjects": subjects[first]}
    if others:
        result["schemes"] = {scheme: subjects[scheme] for scheme in others}
    for scheme in others:
        if qualifiers := answers[scheme].get("qualifiers"):
            result["qualifiers"] = qualifiers
        result["warnings"] = [
            *result["warnings"],
            *(w for w in answers[scheme]["warnings"] if w not in result["warnings"]),
        ]
    return result


def subjects_by_scheme(assigner: Assigner, result: Json) -> dict[str, Sequence[Json]]:
    return {assigner.schemes[0]: result["subjects"], **result.get("schemes", {})}


def table_book(assigner: Assigner, result: Json) -> dict[str, Any]:
    """The result as `write_subjects` takes it."""
    subjects = {
        scheme: [{"id": each.code, "label": each.label, "confidence": each.confidence} for each in headings]
        for scheme, headings in _headings(assigner, result, unreviewed=True).items()
    }
    first = assigner.schemes[0]
    about = {"document": result["id"], "scheme": first, "classifier": assigner.name}
    return {**result, **about, "subjects": subjects.pop(first), "schemes": subjects}


def enrichment(assigner: Assigner, result: Json, unreviewed: bool) -> Enrichment:
    """What is written into the book's record."""
    return Enrichment.of_result(result, _headings(assigner, result, unreviewed))


def record_schemes(assigner: Assigner) -> list[Scheme]:
    own = assigner.own_scheme
    return [Scheme(name, assigner.scheme_version if name == own else None) for name in assigner.schemes]


def _headings(assigner: Assigner, result: Json, unreviewed: bool) -> dict[str, list[Heading]]:
    # In a mapped scheme our label is not the code's heading, so it is left out.
    return {
        scheme: [
            Heading(
                code(each),
                each["label"] if scheme == assigner.own_scheme else None,
                each["confidence"],
                model=model_of(result),
            )
            for each in subjects
            if each["accepted"] or unreviewed
        ]
        for scheme, subjects in subjects_by_scheme(assigner, result).items()
    }


def model_of(result: Json) -> str | None:
    """The language model that had a part in the result, if any."""
    reading = result.get("llm")
    return reading["model"] if reading and reading["subjects"] else None


def code(subject: Json) -> str:
    return str(subject["notation"] or subject["id"])
