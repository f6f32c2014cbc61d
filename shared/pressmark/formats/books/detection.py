"""Telling a file's format from its first bytes."""

import re
from typing import Literal

from pressmark.errors import InputError
from pressmark.formats.books.columns import IS_A_VOCABULARY
from pressmark.formats.books.marc.records import END_OF_FIELD, END_OF_RECORD, LEADER, SUBFIELD
from pressmark.formats.books.streams.source import Source
from pressmark.formats.books.streams.xml_parsing import root_tag

Format = Literal["gzip", "zip", "workbook", "pdf", "marc", "marcxml", "onix", "json", "text"]

_READABLE = "ONIX, MARC, MARCXML, EPUB, PDF, CSV, TSV, xlsx, JSON or plain text, alone or in gzip or zip"
_SIGNATURES: dict[bytes, Format] = {
    b"\x1f\x8b": "gzip",
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
    b"\xd0\xcf\x11\xe0": "workbook",
}
_OTHER_FORMATS = {
    re.compile(rb"\s*=(?:LDR|000)  "): "MarcEdit's text form (.mrk). Compile it to .mrc or MARCXML",
    re.compile(rb"\s*TY  - "): "an RIS export. Export MARC or CSV",
    re.compile(rb"\s*(?:%[^\n]*\n\s*)*@\w+\{"): "BibTeX. Export MARC or CSV",
    re.compile(rb"\{\\rtf"): "rich text (RTF). Save it as plain text",
    re.compile(rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|(?s:.{257})ustar[ \0]"): (
        "an archive of a kind that Pressmark does not unpack. Use zip, or gzip on a single file"
    ),
}
"""Most of these would pass for one book in plain text."""
_VOCABULARY = re.compile(
    rb"(?:\s|#[^\r\n]*+)*+(?:@prefix\s|@base\s|(?i:prefix\s+\S*:\s*|base\s+)<|<\w+:[^<>\s]+>\s+\S)"
    rb"""|\s*[\[{][^\0]*?"(?:CodeList|ThemaCodes|CodeValue|(?:skos:|[^"]{0,50}#)?prefLabel)"\s*:"""
    rb"|(?=\s*<)[^\0]*?<rdf:RDF\b[^\0]{0,2000}?/skos/core#"
)
"""Turtle, N-Triples and Annif's list of subjects; Thema and SKOS as JSON; SKOS as XML."""
_BOOK_AS_JSON = re.compile(rb'"(?:title|text|toc|description)"\s*:')
_MARCXML = re.compile(rb"loc\.gov/MARC21/slim|[<:](?:leader|controlfield|datafield)[\s>]")
_JSON = re.compile(rb"""\s*(?:\{\s*(?:["'}]|\w+\s*:|$)|\[\s*(?:[{\]"\[]|$))""")
_LATE_START = re.compile(rb'\s*(?:[\[{]\s*$|\[?\{"\w+":|<\?xml |<ONIX[Mm]essage)')
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def container_format(head: bytes) -> Format | None:
    return next((name for signature, name in _SIGNATURES.items() if head.startswith(signature)), None)


def detect(source: Source) -> tuple[Format, Source]:
    """The format, and the source as its reader takes it: text comes in an encoding that extends ASCII."""
    head = source.head
    if container := container_format(head):
        return container, source
    if re.match(rb"[^{<]{0,1024}%PDF-\d\.\d\s*[\r\n]", head):
        return "pdf", source
    source = source.narrowed()
    return _text_format(source.head), source


def _refuse_by_name(head: bytes) -> None:
    if other := next((name for start, name in _OTHER_FORMATS.items() if start.match(head)), None):
        raise InputError(f"The file is {other}.")
    if _VOCABULARY.match(head[:4096]) and not _BOOK_AS_JSON.search(head[:4096]):
        raise InputError(IS_A_VOCABULARY)


def _text_format(head: bytes) -> Format:
    if not head.strip():
        raise InputError("The file is empty.")
    _refuse_by_name(head)
    if root := root_tag(head):
        if root[2].lower() in (b"onixmessage", b"product"):
            return "onix"
        if _MARCXML.search(head):
            return "marcxml"
        if b"\t<" not in head.partition(b"\n")[0]:
            raise InputError(
                f"The file is XML or HTML with the root <{root[1].decode()[:50]}>. Send {_READABLE}."
            )
    elif head.lstrip().startswith((b"<?xml", b"<!DOCTYPE")):
        raise InputError("The XML is cut short, or has no root element within its first 64 kB.")
    if LEADER.match(head.lstrip()) or all(
        mark in head for mark in (END_OF_FIELD + END_OF_RECORD, SUBFIELD + b"a")
    ):
        return "marc"
    if len(_CONTROL_BYTES.findall(head)) > 2 + len(head) // 50:
        raise InputError(f"The file is in no format that Pressmark reads, or is encrypted. Send {_READABLE}.")
    # The first of the JSON lines may be the damaged one.
    lines = [line for line in head.splitlines()[:10] if line.strip()]
    if _JSON.match(head) or 2 * sum(line.startswith(b'{"') for line in lines) >= max(len(lines), 1):
        return "json"
    if any(map(_LATE_START.match, lines[1:5])):
        raise InputError("The file has a note or a code fence above its JSON or XML. Remove those lines.")
    return "text"
