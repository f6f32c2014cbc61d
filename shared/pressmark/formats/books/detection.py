"""Telling a file's format from its first bytes."""

import re
from typing import Literal

from pressmark.errors import InputError
from pressmark.formats.books.marc_records import END_OF_FIELD, END_OF_RECORD, LEADER, SUBFIELD
from pressmark.formats.books.source import Source
from pressmark.formats.books.xml_parsing import root_tag

Format = Literal["gzip", "zip", "workbook", "pdf", "marc", "marcxml", "onix", "json", "text"]

_READABLE = "ONIX, MARC, MARCXML, EPUB, PDF, CSV, TSV, xlsx, JSON or plain text, alone or in gzip or zip"
_SIGNATURES: dict[bytes, Format] = {
    b"\x1f\x8b": "gzip",
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
    b"\xd0\xcf\x11\xe0": "workbook",
}
_MARCXML = re.compile(rb"loc\.gov/MARC21/slim|[<:](?:leader|controlfield|datafield)[\s>]")
_JSON = re.compile(rb"""\s*(?:\{\s*(?:["'}]|\w+\s*:|$)|\[\s*(?:[{\]"\[]|$))""")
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
    head = source.head
    if not head.strip():
        raise InputError("The file is empty.")
    if root := root_tag(head):
        if root[2].lower() in (b"onixmessage", b"product"):
            return "onix", source
        if _MARCXML.search(head):
            return "marcxml", source
        if b"\t<" not in head.partition(b"\n")[0]:
            raise InputError(
                f"The file is XML or HTML with the root <{root[1].decode()[:50]}>. Send {_READABLE}."
            )
    elif head.lstrip().startswith((b"<?xml", b"<!DOCTYPE")):
        raise InputError("The XML is cut short, or has no root element within its first 64 kB.")
    if LEADER.match(head.lstrip()) or all(
        mark in head for mark in (END_OF_FIELD + END_OF_RECORD, SUBFIELD + b"a")
    ):
        return "marc", source
    if len(_CONTROL_BYTES.findall(head)) > 2 + len(head) // 50:
        raise InputError(f"The file is in no format that Pressmark reads, or is encrypted. Send {_READABLE}.")
    # The first of the JSON lines may be the damaged one.
    lines = [line for line in head.splitlines()[:10] if line.strip()]
    if _JSON.match(head) or 2 * sum(line.startswith(b'{"') for line in lines) >= max(len(lines), 1):
        return "json", source
    return "text", source
