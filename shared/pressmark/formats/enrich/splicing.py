"""Adding and removing children in the bytes of an XML record.

Writing a parsed tree out again would change quotes, entities, CDATA sections and line ends.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

_MARKUP = re.compile(
    rb"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<(/?)([^\s/>]+)(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>""",
    re.DOTALL,
)
_SPACE = b" \t\r\n"


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Node:
    """An element to add."""

    name: str
    content: "str | Sequence[Node]" = ()
    attributes: Mapping[str, str] = field(default_factory=dict)

    def written(self, prefix: str, margin: str, step: str) -> str:
        """`margin` is the white space before the element, line end included."""
        name = prefix + self.name
        start = name + "".join(f" {key}={quoteattr(value)}" for key, value in self.attributes.items())
        if not self.content:
            return f"{margin}<{start}/>"
        if isinstance(self.content, str):
            return f"{margin}<{start}>{escape(self.content)}</{name}>"
        inner = "".join(child.written(prefix, margin + step, step) for child in self.content)
        return f"{margin}<{start}>{inner}{margin}</{name}>"


def children(data: bytes, parent: Span) -> list[Span]:
    """Where the child elements of a well-formed element lie."""
    found, depth, start = [], 0, 0
    for tag in _MARKUP.finditer(data, *parent):
        if not tag[2]:
            continue
        if not tag[1]:
            depth += 1
            start = tag.start() if depth == 2 else start
        if tag[1] or tag[0].endswith(b"/>"):
            depth -= 1
            if depth == 1:
                found.append(Span(start, tag.end()))
    return found


def spliced(
    data: bytes, parent: Span, remove: Collection[int], add: Sequence[tuple[int, Node]], encoding: str | None
) -> bytes:
    """Without the children at the indices in `remove`, and with each node before the child at its index.

    A child comes and goes with the white space before it, so removing what was added restores every byte.
    """
    spans = children(data, parent)
    if not spans:
        return data
    tag = _MARKUP.match(data, parent.start)
    assert tag
    prefix = tag[2][: tag[2].find(b":") + 1].decode()
    margin, outer = _margin(data, spans[0].start), _margin(data, data.rindex(b"<", *parent))
    step = margin.removeprefix(outer) if margin.startswith(outer) and "\n" in outer else ""
    ends = [tag.end(), *(span.end for span in spans)]
    pieces = [data[: ends[0]]]
    for index in range(len(spans) + 1):
        for node in (node for place, node in add if place == index):
            # Where no encoding is declared, character references are right whatever the bytes are in.
            pieces.append(node.written(prefix, margin, step).encode(encoding or "ascii", "xmlcharrefreplace"))
        if index in remove:
            pieces.append(data[ends[index] : spans[index].start].rstrip(_SPACE))
        else:
            pieces.append(data[ends[index] : ends[index + 1] if index < len(spans) else None])
    return b"".join(pieces)


def _margin(data: bytes, position: int) -> str:
    space = data[len(data[:position].rstrip(_SPACE)) : position].decode()
    return space[max(space.rfind("\r\n"), 0) :] if "\r\n" in space else space[max(space.rfind("\n"), 0) :]
