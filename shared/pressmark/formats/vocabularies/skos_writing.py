"""A vocabulary as SKOS in Turtle."""

from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from pressmark.formats.vocabularies.iris import OWL, PRESSMARK, RDF, SKOS, code_iri, subject_iri
from pressmark.subjects.vocabulary.model import Subject, Vocabulary

_SCHEME = NamedNode("urn:pressmark:vocabulary")

_Statements = Iterator[tuple[str, NamedNode | Literal]]


def write_skos(vocabulary: Vocabulary, path: Path) -> None:
    prefixes = {"skos": SKOS, "owl": OWL, "pressmark": PRESSMARK}
    with path.open("wb") as file:
        serialize(_triples(vocabulary), file, RdfFormat.TURTLE, prefixes=prefixes)


def _triples(vocabulary: Vocabulary) -> Iterator[Triple]:
    for predicate, value in _about_scheme(vocabulary):
        yield Triple(_SCHEME, NamedNode(predicate), value)
    for subject in vocabulary.subjects:
        concept = _concept(subject.id)
        for predicate, value in _about_subject(subject, vocabulary.language):
            yield Triple(concept, NamedNode(predicate), value)


def _concept(subject_id: str) -> NamedNode:
    return NamedNode(subject_iri(subject_id))


def _about_scheme(vocabulary: Vocabulary) -> _Statements:
    yield RDF + "type", NamedNode(SKOS + "ConceptScheme")
    yield PRESSMARK + "language", Literal(vocabulary.language)
    if vocabulary.scheme:
        yield PRESSMARK + "scheme", Literal(vocabulary.scheme)
    if vocabulary.scheme_version:
        yield OWL + "versionInfo", Literal(vocabulary.scheme_version)
    for subject in vocabulary.subjects:
        if not subject.parents:
            yield SKOS + "hasTopConcept", _concept(subject.id)


def _about_subject(subject: Subject, language: str) -> _Statements:
    yield RDF + "type", NamedNode(SKOS + "Concept")
    yield SKOS + ("inScheme" if subject.parents else "topConceptOf"), _SCHEME
    yield SKOS + "prefLabel", Literal(subject.label, language=language)
    for tag, label in subject.labels.items():
        # SKOS allows one preferred label in a language.
        yield SKOS + ("altLabel" if tag == language else "prefLabel"), _in_language(label, tag)
    for term in subject.terms:
        yield SKOS + "altLabel", Literal(term, language=language)
    for parent in subject.parents:
        yield SKOS + "broader", _concept(parent)
    if subject.note:
        yield SKOS + "scopeNote", Literal(subject.note, language=language)
    for scheme, codes in subject.mappings.items():
        for code in codes:
            yield SKOS + "closeMatch", NamedNode(code_iri(scheme, code))
    plain = {
        SKOS + "notation": subject.notation,
        PRESSMARK + "form": subject.form,
        PRESSMARK + "audience": subject.audience,
    }
    yield from ((predicate, Literal(text)) for predicate, text in plain.items() if text)
    if not subject.assignable:
        yield PRESSMARK + "assignable", Literal(False)


def _in_language(text: str, tag: str) -> Literal:
    try:
        return Literal(text, language=tag.replace("_", "-"))
    except ValueError:
        # A column such as label_de_1 is no language tag, but starts with one.
        return Literal(text, language=tag[:3].strip("-_"))
