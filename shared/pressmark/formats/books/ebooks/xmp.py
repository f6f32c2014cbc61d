"""A PDF's XMP metadata, which PDFium does not read. PDF 2.0 keeps its title nowhere else."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pressmark.errors import InputError
from pressmark.formats.books import markup
from pressmark.formats.books.streams.xml_parsing import Element, parse_file

_BLOCK_BYTES = 1 << 20
_MAX_PACKET_BYTES = 1 << 20
_MAX_PACKETS = 20
_STREAM = re.compile(rb"/XML\b(?=[^>]{0,200}>>\s*stream(\r\n|\n))")
_OF_A_PICTURE = re.compile(rb"""format(?:>|=["'])(?!application/pdf)|photoshop:ColorMode|<exif:|<tiff:""")


def read(path: Path) -> dict[str, str]:
    """The title, description and keywords, under the names that PDF's own metadata has for them."""
    with path.open("rb") as file:
        places = list(_packet_places(file))
        # Pictures have packets too. The book's is near an end of the file, and a later one replaces it.
        for place in [*places[: -_MAX_PACKETS - 1 : -1], *places[:_MAX_PACKETS]]:
            if (packet := _packet(file, place)) is not None:
                return {
                    "Title": next(_values(packet, "title"), ""),
                    "Subject": next(_values(packet, "description"), ""),
                    "Keywords": "\n".join(_values(packet, "subject"))
                    or next(_values(packet, "Keywords"), ""),
                }
    return {}


def _packet_places(file: BinaryIO) -> Iterator[int]:
    offset = 0
    while block := file.read(_BLOCK_BYTES + 1024):
        yield from (offset + each.end(1) for each in _STREAM.finditer(block) if each.start() < _BLOCK_BYTES)
        offset = file.seek(offset + _BLOCK_BYTES)


def _packet(file: BinaryIO, place: int) -> Element | None:
    file.seek(place)
    data = file.read(_MAX_PACKET_BYTES).partition(b"endstream")[0]
    try:
        if data.startswith(b"x"):
            data = zlib.decompressobj().decompress(data, _MAX_PACKET_BYTES)
        return None if _OF_A_PICTURE.search(data) else parse_file(data)
    except (zlib.error, InputError):
        return None


def _values(packet: Element, name: str) -> Iterator[str]:
    for element in packet.iterfind(f".//Description/{name}"):
        yield from markup.tidied(each.text or "" for each in element.iter())
