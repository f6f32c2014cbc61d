"""MARC records from ISO 2709, MARCXML and MARC-in-JSON.

pymarc's reader gives up at a wrong length and re-encodes what it writes, so only its MARC-8 tables are used.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from pymarc import marc8_mapping
from pymarc.marc8 import marc8_to_unicode

from pressmark.errors import InputError
from pressmark.formats.books.streams.source import DamagedRecordError, Source, split_after
from pressmark.formats.books.streams.xml_parsing import Element
from pressmark.formats.books.streams.xml_records import Piece, XmlRecords
from pressmark.formats.decoding import decode

END_OF_RECORD, END_OF_FIELD, SUBFIELD = b"\x1d", b"\x1e", b"\x1f"
LEADER = re.compile(rb"\d{5}[^\x1d-\x1f]{7}\d{5}[^\x1d-\x1f]{7}(?=[0-9A-Za-z]{3}\d{9})")
MAX_RECORD_LENGTH, MAX_FIELD_LENGTH = 99_999, 9_999

_DIRECTORY = re.compile(rb"(?:[0-9A-Za-z]{3}\d{9})+")
_PADDING = b" \t\r\n\x00\x1a"
_CHARACTER_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{4,5});")
_ANSEL = 0x45


class Field(NamedTuple):
    """A control field has `data` and nothing else."""

    tag: str
    indicators: str = "  "
    subfields: Sequence[tuple[str, str]] = ()
    data: str = ""

    def all(self, codes: str) -> list[str]:
        return [value for code, value in self.subfields if code and code in codes]

    def first(self, code: str) -> str:
        return next(iter(self.all(code)), "")


@dataclass(frozen=True, slots=True)
class MarcRecord:
    leader: str
    fields: list[Field]

    def all(self, *tags: str) -> list[Field]:
        return [field for field in self.fields if field.tag in tags]

    def control(self, tag: str) -> str:
        return next((field.data for field in self.all(tag)), "")


@dataclass(frozen=True, slots=True)
class BinaryRecord:
    """The bytes of each field, without its terminator, in the directory's order."""

    leader: bytes
    fields: list[tuple[bytes, bytes]]
    marc8: bool

    def decoded(self) -> MarcRecord:
        return MarcRecord(
            self.leader.decode("latin-1"), [self._field(tag.decode(), data) for tag, data in self.fields]
        )

    def encoded(self, field: Field) -> tuple[bytes, bytes]:
        encode = _to_marc8 if self.marc8 else str.encode
        subfields = b"".join(SUBFIELD + code.encode() + encode(value) for code, value in field.subfields)
        return field.tag.encode(), field.indicators.encode() + subfields

    def to_bytes(self) -> bytes:
        directory, offset = [], 0
        for tag, data in self.fields:
            directory.append(b"%b%04d%05d" % (tag, len(data) + 1, offset))
            offset += len(data) + 1
        base = 24 + 12 * len(directory) + 1
        longest = max(len(data) + 1 for _, data in self.fields)
        if base + offset + 1 > MAX_RECORD_LENGTH or longest > MAX_FIELD_LENGTH:
            raise InputError("With its subjects the record is too long for binary MARC. Send it as MARCXML.")
        leader = b"%05d%b%05d%b" % (base + offset + 1, self.leader[5:12], base, self.leader[17:])
        return END_OF_FIELD.join(
            [leader + b"".join(directory), *(data for _, data in self.fields), END_OF_RECORD]
        )

    def _field(self, tag: str, data: bytes) -> Field:
        if tag < "010":
            return Field(tag, data=self._text(data))
        indicators, *subfields = data.split(SUBFIELD)
        pairs = [(chr(each[0]), self._text(each[1:])) for each in subfields if each]
        return Field(tag, indicators.decode("latin-1").ljust(2)[:2], pairs)

    def _text(self, data: bytes) -> str:
        if not self.marc8:
            return decode(data, "utf-8")
        try:
            plain = data.isascii() and b"\x1b" not in data
            text = data.decode() if plain else marc8_to_unicode(data, hide_utf8_warnings=True)
        except UnicodeDecodeError:
            raise DamagedRecordError("its MARC-8 text breaks off within a character") from None
        return _CHARACTER_REFERENCE.sub(lambda found: chr(int(found[1], 16)), text)


def binary_pieces(source: Source) -> Iterator[Piece]:
    """The records and the line ends between them. Together they are the file."""
    position = 0
    for data in split_after(source.chunks, END_OF_RECORD):
        record = data.lstrip(_PADDING)
        if len(record) < len(data):
            yield Piece(data[: len(data) - len(record)])
        if record in (b"", END_OF_RECORD):
            yield Piece(record)
            continue
        position += 1
        if start := _start_of_swallowed_record(record):
            yield Piece(record[:start], position, "The record is damaged: its end is missing.")
            record, position = record[start:], position + 1
        whole = record.endswith(END_OF_RECORD)
        yield Piece(record, position, None if whole else "The file is cut short: it ends inside this record.")


def parse_binary(data: bytes) -> BinaryRecord:
    if not LEADER.match(data):
        raise DamagedRecordError("it does not start with a MARC leader")
    directory, *bodies = data[24:-1].removesuffix(END_OF_FIELD).split(END_OF_FIELD)
    if not _DIRECTORY.fullmatch(directory) or len(directory) != 12 * len(bodies):
        raise DamagedRecordError("its directory does not match its fields")
    if len(data) <= MAX_RECORD_LENGTH and not _is_length_of(int(data[:5]), data):
        raise DamagedRecordError(f"it has {len(data)} bytes, and its leader says {int(data[:5])}")
    entries = [directory[start : start + 12] for start in range(0, len(directory), 12)]
    order = list(range(len(entries)))
    if len(data) <= MAX_RECORD_LENGTH:
        order.sort(key=lambda index: entries[index][7:])
    body_of = dict(zip(order, bodies, strict=True))
    for index, body in body_of.items():
        if len(body) < MAX_FIELD_LENGTH and not _is_length_of(int(entries[index][3:7]) - 1, body):
            raise DamagedRecordError(f"field {entries[index][:3].decode()} has the wrong length")
    # Systems that moved to UTF-8 often left the leader as it was. MARC-8 with accents is never valid UTF-8.
    holds_utf8 = not data.isascii() and data.decode("utf-8", "ignore").encode() == data
    fields = [(entry[:3], body_of[index]) for index, entry in enumerate(entries)]
    return BinaryRecord(data[:24], fields, marc8=data[9:10] != b"a" and not holds_utf8)


def xml_records(source: Source) -> XmlRecords:
    """OAI-PMH and SRU wrap each record in a `record` of their own, which has no fields."""
    return XmlRecords(source, rb"(?:[\w.-]{1,40}:)?record", rb"[<:](?:leader|controlfield|datafield)[\s>]")


def parse_xml(record: Element) -> MarcRecord:
    fields = [xml_field(child) for child in record if child.tag in ("controlfield", "datafield")]
    return MarcRecord((record.findtext("leader") or "").ljust(24), fields)


def xml_field(element: Element) -> Field:
    indicators = (element.get("ind1") or " ")[0] + (element.get("ind2") or " ")[0]
    subfields = [(each.get("code", ""), each.text or "") for each in element]
    return Field(element.get("tag", ""), indicators, subfields, "" if subfields else element.text or "")


def parse_json(record: dict[str, Any]) -> MarcRecord:
    try:
        fields = [_json_field(tag, value) for field in record["fields"] for tag, value in field.items()]
    except (AttributeError, KeyError, TypeError):
        raise DamagedRecordError("its fields are not those of MARC-in-JSON") from None
    return MarcRecord(str(record.get("leader", "")).ljust(24), fields)


def _json_field(tag: str, value: Any) -> Field:
    if isinstance(value, str):
        return Field(tag, data=value)
    subfields = [(code, str(text)) for each in value["subfields"] for code, text in each.items()]
    return Field(tag, "".join(str(value.get(name) or " ")[0] for name in ("ind1", "ind2")), subfields)


def _is_length_of(stated: int, data: bytes) -> bool:
    """Some systems count characters where the standard counts bytes."""
    return stated == len(data) or stated == len(data.decode("utf-8", "replace"))


def _start_of_swallowed_record(data: bytes) -> int | None:
    """A record that lost its end runs into the next, which is known by a leader with the right length."""
    if data[:5] == b"%05d" % len(data):
        return None
    candidates = re.finditer(b"(?=%b)" % LEADER.pattern, data)
    starts = (found.start() for found in candidates)
    return next((start for start in starts if int(data[start : start + 5]) == len(data) - start), None)


@cache
def _ansel_bytes() -> dict[str, bytes]:
    table = marc8_mapping.CODESETS[_ANSEL]
    return {chr(point): bytes([byte]) for byte, (point, _) in table.items() if byte > 0xA0}


def _to_marc8(text: str) -> bytes:
    """Latin letters in ANSEL, with accents before their letter; all else as MARC's lossless references."""
    ansel = _ansel_bytes()
    written = []
    for character in unicodedata.normalize("NFC", text):
        letter, *accents = list(character if character in ansel else unicodedata.normalize("NFD", character))
        known = all(part.isascii() or part in ansel for part in (letter, *accents))
        if known and not unicodedata.combining(letter):
            written += [ansel.get(part) or part.encode() for part in (*accents, letter)]
        else:
            written.append(b"&#x%04X;" % ord(character))
    return b"".join(written)
