"""XML as it really comes, parsed without a DTD, an external entity or the network."""

import codecs
import re
import threading
from html.entities import html5

from lxml import etree

from pressmark.errors import InputError
from pressmark.formats.books.streams.source import DamagedRecordError
from pressmark.formats.decoding import decode, wide_encoding

Element = etree._Element

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
_PROLOG = re.compile(
    rb"""(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+""", re.DOTALL | re.IGNORECASE
)
_ROOT = re.compile(rb"<((?:[\w.-]+:)?([\w.-]+))(?=[\s/>])([^>]*)")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(#?\w{1,32};)?", re.DOTALL)
_CONTROL_REFERENCE = re.compile(r"#(?:0*(?:[12]?\d|3[01])|x0*1?[0-9a-fA-F]);")

_parsers = threading.local()


def declared_encoding(head: bytes) -> str | None:
    """Python's name for the encoding that the XML declaration states, if the bytes can be in it."""
    declared = _DECLARED.match(head)
    if not declared:
        return None
    try:
        readable = b"<a>".decode(declared[1].decode(), "replace") == "<a>"
    except (LookupError, UnicodeError):
        raise InputError(
            f"The file declares the unknown encoding {declared[1].decode()!r}. Save it as UTF-8."
        ) from None
    # UTF-16 has been narrowed by now, or was never more than a claim.
    return codecs.lookup(declared[1].decode()).name if readable else None


def root_tag(head: bytes) -> re.Match[bytes] | None:
    """The first element's name with its prefix, its name without, and its attributes."""
    prolog = _PROLOG.match(head)
    return _ROOT.match(head, prolog.end() if prolog else 0)


def parse_file(data: bytes) -> Element:
    """A whole small file, with as much of it as can be read."""
    if wide := wide_encoding(data[:4096]):
        data = decode(data, wide).encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    root = root_tag(data)
    if root:
        text = _repaired(_as_text(data[root.start() :], declared_encoding(data)))
        if (element := etree.fromstring(text, _new_parser(recover=True))) is not None:
            return without_namespaces(element)
    raise InputError("It is not XML.")


def parse_fragment(data: bytes, encoding: str | None) -> Element:
    """Well-formed elements that were cut out of a file. The DTD stays behind, so no entity has a value."""
    if not hasattr(_parsers, "strict"):
        _parsers.strict = _new_parser(recover=False)
    if encoding in (None, "utf-8") or data.isascii():
        try:
            return etree.fromstring(data, _parsers.strict)
        except etree.XMLSyntaxError:
            pass
    try:
        return etree.fromstring(_repaired(_as_text(data, encoding)), _parsers.strict)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+(, column \d+)?", "", error.msg).strip()
        if cause.startswith("Entity"):
            cause += "; no DTD is loaded, so write the text itself"
        raise DamagedRecordError(f"its XML is not well-formed ({cause})") from None


def without_namespaces(root: Element) -> Element:
    for element in root.iter("{*}*"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def inner_markup(element: Element) -> str:
    """An element's content, whether its HTML is escaped, in CDATA or written as child elements."""
    if not len(element):
        return element.text or ""
    whole = etree.tostring(element, encoding="unicode", with_tail=False)
    return whole[whole.index(">") + 1 : whole.rindex("<")]


def _new_parser(*, recover: bool) -> etree.XMLParser:
    return etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        recover=recover,
    )


def _as_text(data: bytes, encoding: str | None) -> str:
    # What is labelled Latin-1 has Windows' quotes and dashes in its unused range.
    return decode(data, "cp1252" if encoding == "iso8859-1" else encoding or "utf-8")


def _repaired(text: str) -> bytes:
    """Without control characters, bare ampersands, and the named entities that only a DTD defines."""
    return _AMPERSAND.sub(_reference, _FORBIDDEN.sub(" ", text)).encode()


def _reference(found: re.Match[str]) -> str:
    if found[0] == "&":
        return "&amp;"
    name = found[1] or ""
    if name in html5:
        return "".join(f"&#{ord(character)};" for character in html5[name])
    if _CONTROL_REFERENCE.fullmatch(name):
        return "\n" if name.lower().lstrip("#x0") in ("10;", "13;", "a;", "d;") else " "
    return found[0]
