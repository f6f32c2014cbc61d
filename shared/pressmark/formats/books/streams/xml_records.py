"""Cutting a stream of XML into records before parsing, so that one damaged record spoils no other.

A streaming parser would stop for good at the first fault. The pieces also add up to the file, byte for byte,
which lets `enrich` hand back everything that it does not change.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pressmark.errors import InputError
from pressmark.formats.books.streams import xml_parsing
from pressmark.formats.books.streams.source import (
    MAX_RECORD_BYTES,
    DamagedRecordError,
    Source,
    record_too_long,
)
from pressmark.formats.books.streams.xml_parsing import Element
from pressmark.formats.records import Item, Rejection

_PREFIX_DECLARATION = re.compile(rb"""\sxmlns:([\w.-]{1,40})\s*=\s*("[^"<&]{1,200}"|'[^'<&]{1,200}')""")
_MAX_PREFIXES = 50
_LONGEST_MARK = 1024
_CUT_SHORT = "The file is cut short: it ends {}. Send it again."


@dataclass(frozen=True, slots=True)
class Piece:
    """A record, or with `position` 0 the bytes between records."""

    data: bytes
    position: int = 0
    problem: str | None = None


def items_of(pieces: Iterable[Piece], read: Callable[[Piece], Item]) -> Iterator[Item]:
    """What `read` makes of each record, or why the record cannot be read."""
    for piece in pieces:
        if piece.problem:
            yield Rejection(piece.position, piece.problem)
        elif piece.position:
            try:
                yield read(piece)
            except InputError as error:
                yield Rejection(piece.position, str(error))


class XmlRecords:
    """The records of one file. `name` is a pattern for their element, `content` one that each must hold."""

    def __init__(self, source: Source, name: bytes, content: bytes = b"") -> None:
        root = xml_parsing.root_tag(source.head)
        assert root, "the format was told by its root element"
        self.root_attributes = root[3]
        self.encoding = xml_parsing.declared_encoding(source.head)
        self._root_end = re.compile(rb"</%b\s*>" % re.escape(root[1]))
        self._root_is_empty = root[3].endswith(b"/")
        self._content = re.compile(content)
        self._marks = re.compile(rb"<(?:!--|!\[CDATA\[|(/)%b\s*>|(%b)[\s/>])" % (name, name))
        # A comment or CDATA section that is never closed ends where the next record begins.
        boundary = rb"(</%b\s*>)\s*<(?:!--|/|%b[\s>])" % (name, name)
        self._ends = {
            (b"<!--", False): re.compile(rb"-->"),
            (b"<![CDATA[", False): re.compile(rb"\]\]>"),
            (b"<!--", True): re.compile(rb"-->|" + boundary),
            (b"<![CDATA[", True): re.compile(rb"\]\]>|" + boundary),
        }
        self._chunks = source.chunks
        self._buffer = b""
        self._start = 0
        self._position = 0
        self._prefixes: dict[bytes, bytes] = {}
        self._wrapper = b"<r>"

    def parse(self, data: bytes) -> Element:
        """One record, with plain tags."""
        wrapper = xml_parsing.parse_fragment(b"%b%b</r>" % (self._wrapper, data), self.encoding)
        if len(wrapper) != 1:
            raise DamagedRecordError("its tags do not pair up")
        record = wrapper[0]
        return xml_parsing.without_namespaces(record) if record.tag.startswith("{") else record

    def __iter__(self) -> Iterator[Piece]:
        inside, offset, last = False, 0, b""
        while mark := self._find(self._marks, offset):
            if mark[2]:
                offset = mark.end() - mark.start()
                yield self._take(mark.start(), inside, "The record is damaged: its end tag is missing.")
                inside = True
                continue
            end = mark.end()
            if not mark[1]:
                closing = self._find(self._ends[mark[0], inside], end - self._start)
                if not closing:
                    break
                if not closing.lastindex:
                    offset = closing.end() - self._start
                    continue
                end = closing.end(1)
            piece = self._take(
                end, True, None if inside else "The record is damaged: its start tag is missing."
            )
            inside, offset, last = False, 0, piece.data
            yield piece
        rest = self._take(len(self._buffer), False, None).data
        if self._root_end.search(rest):
            problem = "The record is damaged: its end tag is missing." if inside else None
        elif inside:
            problem = _CUT_SHORT.format("inside this record")
        else:
            whole = self._root_is_empty or self._root_end.search(last)
            problem = None if whole else _CUT_SHORT.format("before its closing tag")
        yield Piece(rest, self._position + 1 if problem else 0, problem)

    def _take(self, end: int, is_record: bool, problem: str | None) -> Piece:
        data, self._start = self._buffer[self._start : end], end
        if is_record and self._content.search(data):
            self._position += 1
            return Piece(data, self._position, problem)
        if b"xmlns:" in data and len(self._prefixes) < _MAX_PREFIXES:
            self._prefixes.update(_PREFIX_DECLARATION.findall(data)[:_MAX_PREFIXES])
            self._wrapper = b"<r%b>" % b"".join(b" xmlns:%b=%b" % pair for pair in self._prefixes.items())
        return Piece(data)

    def _find(self, pattern: re.Pattern[bytes], offset: int) -> re.Match[bytes] | None:
        """The next match, `offset` bytes or more into the current piece. Reads on as far as it must."""
        while not (found := pattern.search(self._buffer, self._start + offset)):
            size = len(self._buffer) - self._start
            if size > MAX_RECORD_BYTES:
                raise record_too_long()
            if (chunk := next(self._chunks, None)) is None:
                return None
            offset = max(offset, size - _LONGEST_MARK)
            self._buffer, self._start = self._buffer[self._start :] + chunk, 0
        return found
