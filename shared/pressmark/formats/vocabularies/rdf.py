"""Turtle and RDF/XML as a small graph that holds only the statements asked for."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import NamedTuple

from lxml import etree
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from pressmark.errors import InputError
from pressmark.formats.vocabularies.iris import NO_BASE, RDF


class Value(NamedTuple):
    """An IRI, a blank node's name or a text. `language` is empty unless a text has one."""

    text: str
    language: str = ""


Node = dict[str, list[Value]]
Graph = dict[str, Node]
"""Values by subject and predicate, all in the order of the file."""

BLANK = "_:"
MAX_TRIPLE_TERMS = 100


def read_turtle(text: str, predicates: Container[str]) -> Graph:
    """N-Triples too, which is a kind of Turtle."""
    # The parser recurses on nested triple terms until the process dies. SKOS has no use for them.
    if text.count("<<(") > MAX_TRIPLE_TERMS:
        raise InputError(
            f"The Turtle has more than the limit of {MAX_TRIPLE_TERMS} triple terms, <<( ... )>>."
        )
    try:
        return _graph(parse(text, RdfFormat.TURTLE, base_iri=NO_BASE, lenient=True), predicates)
    except SyntaxError as error:
        reason = error.msg.partition(": ")[2] or error.msg
        raise InputError(
            f"Line {error.lineno}: the Turtle is cut short or damaged ({reason[:200]})."
        ) from None


def read_rdf_xml(path: Path, predicates: Container[str]) -> Graph:
    try:
        return _graph(parse(_plain_xml(path), RdfFormat.RDF_XML, base_iri=NO_BASE, lenient=True), predicates)
    except SyntaxError as error:
        raise InputError(f"The file is XML, but breaks a rule of RDF/XML: {error.msg[:200]}") from None


def _plain_xml(path: Path) -> bytes:
    """The document in UTF-8 without a DOCTYPE.

    Ontology editors abbreviate namespaces as entities. libxml2 bounds their expansion, and reads any declared
    encoding; the RDF parser does neither.
    """
    parser = etree.XMLParser(resolve_entities="internal", load_dtd=False, no_network=True)  # type: ignore[arg-type]
    try:
        with path.open("rb") as file:
            root = etree.parse(file, parser).getroot()
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"Line {error.lineno}: the XML is cut short or damaged ({error.msg[:200]}). "
            "Entities must be defined in the file itself."
        ) from None
    if RDF not in root.nsmap.values():
        raise InputError(
            f"The file is XML with the root <{root.tag.rpartition('}')[2]}>, not SKOS in RDF/XML. "
            "Upload the vocabulary as SKOS, as a table or, for Thema, as JSON."
        )
    return etree.tostring(root, encoding="utf-8")


def _graph(quads: Iterable[Quad], predicates: Container[str]) -> Graph:
    graph: Graph = {}
    shared: dict[str, str] = {}
    for quad in quads:
        predicate = quad.predicate.value
        if predicate in predicates and (subject := _value(quad.subject)) and (value := _value(quad.object)):
            node = graph.setdefault(subject.text, {})
            node.setdefault(shared.setdefault(predicate, predicate), []).append(value)
    return graph


def _value(term: object) -> Value | None:
    if isinstance(term, Literal):
        return Value(term.value, (term.language or "").lower())
    if isinstance(term, BlankNode):
        return Value(BLANK + term.value)
    return Value(term.value) if isinstance(term, NamedNode) else None
