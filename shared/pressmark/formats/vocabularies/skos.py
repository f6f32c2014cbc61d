"""The subjects of a SKOS graph."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar, get_args

from pressmark.document import Readership
from pressmark.errors import InputError
from pressmark.formats.vocabularies import iris
from pressmark.formats.vocabularies.columns import distinct, one_line
from pressmark.formats.vocabularies.contents import Contents, base_language, choose_language, some
from pressmark.formats.vocabularies.iris import DCT, OWL, PRESSMARK, RDF, RDFS, SKOS, SKOS_XL
from pressmark.formats.vocabularies.rdf import BLANK, Graph, Node, Value
from pressmark.subjects.vocabulary.model import Subject, SubjectForm

_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_ISO = "http://purl.org/iso25964/skos-thes#"
_BROADER, _NARROWER = (
    (SKOS + way, *(_ISO + way + kind for kind in ("Generic", "Partitive", "Instantial")))
    for way in ("broader", "narrower")
)
_ABOVE, _BELOW = SKOS + "broaderTransitive", SKOS + "narrowerTransitive"
_LINKS = (*_BROADER, *_NARROWER, _ABOVE, _BELOW)
_PLACES = (*_LINKS, SKOS + "topConceptOf")
_NOTES = (SKOS + "scopeNote", SKOS + "definition")
_MATCHES = ("exactMatch", "closeMatch", "broadMatch")

PREDICATES = frozenset(
    [
        *(SKOS + name for name in (*_LABELS, *_MATCHES, "notation")),
        *(*_PLACES, *_NOTES, RDF + "value", RDFS + "comment"),
        *(SKOS_XL + name for name in (*_LABELS, "literalForm")),
        *(PRESSMARK + name for name in ("assignable", "form", "audience", "scheme", "language")),
        *(RDF + "type", RDFS + "label", OWL + "deprecated", OWL + "versionInfo", DCT + "isReplacedBy"),
    ]
)

T = TypeVar("T")

_base_language = lru_cache(maxsize=1024)(base_language)


def read_skos(graph: Graph, language: str | None, warnings: list[str]) -> Contents:
    _fold_in_label_resources(graph)
    _fold_in_note_resources(graph)
    about = next((node for node in graph.values() if _is_a(node, "ConceptScheme")), {})
    deprecated = {
        iri: node for iri, node in graph.items() if _first(node, OWL + "deprecated") in ("true", "1")
    }
    concepts = _concepts(graph, deprecated, warnings)
    language = _language(concepts.values(), language or _first(about, PRESSMARK + "language"))
    parents = _parents(graph, concepts, deprecated, warnings)
    inherited = _labels_of_replaced(deprecated, concepts)
    subjects = [
        _subject(iri, node, language, parents[iri], inherited.get(iri, [])) for iri, node in concepts.items()
    ]
    if lacking := [iri for iri, node in concepts.items() if not _texts(_names(node), language)]:
        warnings.append(
            f"Concepts with no label in {language!r} keep one in another language: {some(lacking)}."
        )
    return Contents(
        subjects, language, _first(about, PRESSMARK + "scheme"), _first(about, OWL + "versionInfo")
    )


def _all(node: Node, *predicates: str) -> list[Value]:
    return [value for predicate in predicates for value in node.get(predicate, ()) if value.text.strip()]


def _first(node: Node, predicate: str) -> str | None:
    return next((one_line(value.text) for value in _all(node, predicate)), None)


def _is_a(node: Node, kind: str) -> bool:
    return Value(SKOS + kind) in node.get(RDF + "type", ())


def _names(node: Node) -> list[Value]:
    return _all(node, SKOS + "prefLabel") or _all(node, RDFS + "label")


def _in_language(values: Iterable[Value], language: str) -> list[Value]:
    """The language itself first, then its regional forms, then texts that name no language."""
    fitting = [value for value in values if not value.language or _base_language(value.language) == language]
    return sorted(fitting, key=lambda value: (value.language != language, not value.language))


def _texts(values: Iterable[Value], language: str) -> list[str]:
    return [one_line(value.text) for value in _in_language(values, language)]


def _fold_in_label_resources(graph: Graph) -> None:
    """In SKOS-XL a label is a resource of its own."""
    for node in graph.values():
        for name in _LABELS:
            for label in node.pop(SKOS_XL + name, ()):
                forms = graph.get(label.text, {}).get(SKOS_XL + "literalForm", ())
                node.setdefault(SKOS + name, []).extend(forms)


def _fold_in_note_resources(graph: Graph) -> None:
    """A note may be a resource that holds the text. A link to one outside the file is no text."""

    def texts(note: Value) -> list[Value]:
        if note.text in graph:
            return _all(
                graph[note.text], RDF + "value", SKOS_XL + "literalForm", RDFS + "label", RDFS + "comment"
            )
        return [] if re.fullmatch(r"(?:_:|https?://|urn:)\S+", note.text) else [note]

    for node in graph.values():
        for name in node.keys() & _NOTES:
            node[name] = [text for note in node[name] for text in texts(note)]


def _concepts(graph: Graph, deprecated: Graph, warnings: list[str]) -> Graph:
    # Whatever has a place in the hierarchy is a concept, also if its type is a subclass or is not stated.
    placed = {value.text for node in graph.values() for value in _all(node, *_LINKS)}
    found = {
        iri: node
        for iri, node in graph.items()
        if iri not in deprecated
        and not (_is_a(node, "ConceptScheme") or _is_a(node, "Collection"))
        and (_is_a(node, "Concept") or iri in placed or any(name in node for name in _PLACES))
    }
    concepts = {iri: node for iri, node in found.items() if _names(node) and not iri.startswith(BLANK)}
    if not concepts:
        raise InputError("The file is RDF, but has no skos:Concept with an IRI and a skos:prefLabel.")
    if unnamed := [iri for iri in found if iri not in concepts]:
        warnings.append(f"Concepts without a label or an IRI were left out: {some(unnamed)}.")
    if deprecated:
        warnings.append(f"Deprecated concepts were left out: {some(list(deprecated))}.")
    return concepts


def _language(concepts: Collection[Node], wanted: str | None) -> str:
    counts = Counter(
        tag
        for node in concepts
        for tag in distinct(_base_language(name.language or "-") for name in _names(node))
    )
    untagged = sum(any(not name.language for name in _names(node)) for node in concepts)
    if untagged and (wanted or untagged > max(counts.values(), default=0)):
        return wanted or "en"
    return choose_language(counts, wanted)


def _parents(
    graph: Graph, concepts: Graph, deprecated: Graph, warnings: list[str]
) -> dict[str, tuple[str, ...]]:
    """A parent that was left out hands its children to its replacement, or else to its own parents."""
    above = _links_upward(graph, _BROADER, _NARROWER)
    ancestors = _links_upward(graph, (_ABOVE,), (_BELOW,))
    for iri, listed in ancestors.items():
        if not above[iri]:
            # Transitive links may name every ancestor. The parents are those that lie above no other.
            further = {
                each
                for one in listed
                if one != iri
                for each in (*ancestors.get(one, ()), *above[one])
                if each != one
            }
            above[iri] = [each for each in listed if each not in further] or listed
    outside = distinct(parent for iri in concepts for parent in above[iri] if parent not in graph)
    if outside:
        warnings.append(f"Broader concepts that the file does not describe were left out: {some(outside)}.")
    for iri, node in deprecated.items():
        above[iri] = [value.text for value in _all(node, DCT + "isReplacedBy")] or above[iri]
    return _without_cycles({iri: _nearest_concepts(iri, above, concepts) for iri in concepts}, warnings)


def _links_upward(graph: Graph, up: Iterable[str], down: Iterable[str]) -> dict[str, list[str]]:
    above: dict[str, list[str]] = defaultdict(list)
    for iri, node in graph.items():
        above[iri] += (value.text for value in _all(node, *up))
    for iri, node in graph.items():
        for child in _all(node, *down):
            above[child.text].append(iri)
    return above


def _without_cycles(parents: dict[str, tuple[str, ...]], warnings: list[str]) -> dict[str, tuple[str, ...]]:
    """Walks down from the roots, and drops each link that leads back to a concept on the way."""
    children: dict[str, list[str]] = defaultdict(list)
    for iri, its_parents in parents.items():
        for parent in its_parents:
            children[parent].append(iri)
    dropped, seen = [], set()
    for root in sorted(parents, key=lambda iri: bool(parents[iri])):
        way = {} if root in seen else {root: iter(children[root])}
        seen.add(root)
        while way:
            parent = next(reversed(way))
            if (child := next(way[parent], None)) is None:
                way.popitem()
            elif child in way:
                parents[child] = tuple(each for each in parents[child] if each != parent)
                dropped.append(f"{child} under {parent}")
            elif child not in seen:
                seen.add(child)
                way[child] = iter(children[child])
    if dropped:
        warnings.append(f"Links that would close a cycle were left out: {some(dropped)}.")
    return parents


def _nearest_concepts(start: str, links: Mapping[str, list[str]], concepts: Graph) -> tuple[str, ...]:
    found: list[str] = []
    seen, queue = {start}, [start]
    for iri in queue:
        for linked in links.get(iri, ()):
            if linked not in seen:
                seen.add(linked)
                (found if linked in concepts else queue).append(linked)
        if len(queue) > 100:
            raise InputError(f"{start} leads through more than 100 deprecated or unlabelled concepts.")
    return tuple(found)


def _labels_of_replaced(deprecated: Graph, concepts: Graph) -> dict[str, list[Value]]:
    """Books go on using a retired name, so it becomes a term of the concept that replaced it."""
    links = {
        iri: [value.text for value in _all(node, DCT + "isReplacedBy")] for iri, node in deprecated.items()
    }
    inherited: dict[str, list[Value]] = defaultdict(list)
    for iri, node in deprecated.items():
        for heir in _nearest_concepts(iri, links, concepts):
            inherited[heir] += _names(node) + _all(node, SKOS + "altLabel")
    return inherited


def _subject(iri: str, node: Node, language: str, parents: Iterable[str], inherited: list[Value]) -> Subject:
    notation = _first(node, SKOS + "notation")
    names = [_without_notation(name, notation, node) for name in _names(node)]
    own = _in_language(names, language)
    label = own[0] if own else (_in_language(names, "en") or names)[0]
    # A regional form of the label is one more way to write it.
    variants = [name for name in own if name.text != label.text]
    terms = _all(node, SKOS + "altLabel", SKOS + "hiddenLabel") + variants + inherited
    notes = _in_language(_all(node, *_NOTES), language)
    return Subject(
        id=iris.subject_id(iri),
        label=label.text,
        parents=tuple(map(iris.subject_id, parents)),
        terms=distinct(_texts(terms, language)),
        notation=notation,
        note="\n".join(distinct(note.text.strip() for note in notes)) or None,
        assignable=_first(node, PRESSMARK + "assignable") not in ("false", "0"),
        labels={name.language: name.text for name in reversed(names) if name not in own},
        mappings=_mappings(node),
        form=_choice(iri, node, "form", get_args(SubjectForm)),
        audience=_choice(iri, node, "audience", get_args(Readership)),
    )


def _without_notation(name: Value, notation: str | None, node: Node) -> Value:
    """Some thesauri start the preferred label with the notation, and give the bare one as rdfs:label."""
    text = one_line(name.text)
    bare = text.removeprefix(f"{notation} ")
    return Value(
        bare if bare in (one_line(v.text) for v in _all(node, RDFS + "label")) else text, name.language
    )


def _mappings(node: Node) -> dict[str, tuple[str, ...]]:
    """A book on a concept is also on a broader one, which serves where a scheme has no equal."""
    mappings: dict[str, tuple[str, ...]] = {}
    for matches in (_all(node, SKOS + "exactMatch", SKOS + "closeMatch"), _all(node, SKOS + "broadMatch")):
        codes = defaultdict(list)
        for match in matches:
            scheme, code = iris.scheme_and_code(match.text)
            if scheme and code and not match.text.startswith((BLANK, iris.NO_BASE)):
                codes[scheme].append(code)
        mappings = {scheme: distinct(listed) for scheme, listed in codes.items()} | mappings
    return mappings


def _choice(iri: str, node: Node, name: str, choices: tuple[T, ...]) -> T | None:
    text = _first(node, PRESSMARK + name)
    chosen = next((choice for choice in choices if choice == text), None)
    if text and not chosen:
        raise InputError(f"{iri}: {name} is {text!r}. Write one of: {', '.join(map(str, choices))}.")
    return chosen
