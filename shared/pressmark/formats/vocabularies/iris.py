"""How subjects, and the codes of other schemes, are named in RDF."""

import re
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode

SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
DCT = "http://purl.org/dc/terms/"
PRESSMARK = "urn:pressmark:property:"
"""What SKOS has no word for: assignable, form, audience, and the vocabulary's scheme and language."""

NO_BASE = "file:///"
"""Stands in for the base of a file that uses relative names and declares none. Nothing is opened."""

_SUBJECT = "urn:pressmark:subject:"
_CODE = "urn:pressmark:code:"
_NAMESPACES = {
    "thema": "https://ns.editeur.org/thema/",
    "ddc": "http://dewey.info/class/",
    "lcc": "http://id.loc.gov/authorities/classification/",
    "lcsh": "http://id.loc.gov/authorities/subjects/",
    "gnd": "https://d-nb.info/gnd/",
    "fast": "http://id.worldcat.org/fast/",
    "mesh": "http://id.nlm.nih.gov/mesh/",
    "wikidata": "http://www.wikidata.org/entity/",
}
_WEB = re.compile(r"https?://((?:www\.)?([^/?#:]+).*)")


def subject_iri(subject_id: str) -> str:
    is_own_name = _is_iri(subject_id) and subject_id.startswith(("http://", "https://", "urn:"))
    if is_own_name and not subject_id.startswith("urn:pressmark:"):
        return subject_id
    return _SUBJECT + quote(subject_id, safe="")


def subject_id(iri: str) -> str:
    return unquote(iri.removeprefix(_SUBJECT)) if iri.startswith(_SUBJECT) else iri.removeprefix(NO_BASE)


def code_iri(scheme: str, code: str) -> str:
    """The scheme's own name for the code where it has one."""
    public = _NAMESPACES[scheme] + quote(code, safe="") if scheme in _NAMESPACES else code
    if _is_iri(public) and scheme_and_code(public) == (scheme, code):
        return public
    return f"{_CODE}{quote(scheme, safe='')}:{quote(code, safe='')}"


def scheme_and_code(iri: str) -> tuple[str, str]:
    """A scheme that we do not know is called by its host, and its codes are whole IRIs."""
    if iri.startswith(_CODE):
        scheme, _, code = iri.removeprefix(_CODE).partition(":")
        return unquote(scheme), unquote(code)
    web = _WEB.fullmatch(iri)
    if not web:
        return iri.partition(":")[0].lower(), iri
    for scheme, namespace in _NAMESPACES.items():
        start = namespace.partition("://")[2]
        if web[1].startswith(start):
            return scheme, unquote(re.split("[/#]", web[1].removeprefix(start))[0])
    return web[2].lower(), iri


def _is_iri(text: str) -> bool:
    try:
        NamedNode(text)
    except ValueError:
        return False
    return True
