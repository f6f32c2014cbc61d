"""EPUB 2 and 3, by the package's metadata, the table of contents and a sample of the chapters."""

import posixpath
import zipfile
from collections.abc import Collection, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from urllib.parse import unquote

from pressmark.errors import InputError
from pressmark.formats.books.ebooks import sampling, xhtml
from pressmark.formats.books.ebooks.opf import Package
from pressmark.formats.books.streams import archives
from pressmark.formats.books.streams.source import MAX_RECORD_BYTES, at_most
from pressmark.formats.books.streams.xml_parsing import Element, parse_file
from pressmark.formats.identity import with_author
from pressmark.formats.records import Item, Record, Rejection, filled_fields

MAX_CHAPTERS = 2000
"""How many files are searched for headings in a book without a table of contents."""

MAX_SAMPLED_BYTES = 6 << 20
"""Of a longer book, only some of the chapters are opened for the sample of its text."""

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_NCX = "application/x-dtbncx+xml"


@dataclass(frozen=True)
class _Book:
    archive: zipfile.ZipFile
    members: dict[str, zipfile.ZipInfo]
    """By lower-case path: books made on Windows or macOS often get the case wrong."""
    folder: str
    allowance: archives.Allowance

    def size(self, path: str) -> int:
        member = self.members.get((self.folder + path).lower())
        return member.file_size if member else 0

    def xml(self, path: str) -> Element:
        member = self.members.get((self.folder + path).lower())
        if member is None:
            raise InputError(f"The EPUB is damaged: {path} is missing from it.")
        data = b"".join(at_most(archives.unzip(self.archive, member, self.allowance), MAX_RECORD_BYTES, path))
        try:
            return parse_file(data)
        except InputError:
            raise InputError(f"The EPUB is damaged or encrypted: {path} is not XML.") from None

    def encrypted(self) -> set[str]:
        if (self.folder + _ENCRYPTION).lower() not in self.members:
            return set()
        return {_resolve("", each.get("URI", "")) for each in self.xml(_ENCRYPTION).iter("CipherReference")}


def folders(names: Collection[str]) -> list[str]:
    """Where a zip file holds books: at its top if it is an EPUB, in folders if they were zipped unpacked."""
    if _CONTAINER in names:
        return [""]
    return sorted(name.removesuffix(_CONTAINER) for name in names if name.endswith("/" + _CONTAINER))


def read(archive: zipfile.ZipFile, folders: list[str], allowance: archives.Allowance) -> Iterator[Item]:
    members = {member.filename.lower(): member for member in archives.members(archive, allowance)}
    for position, folder in enumerate(folders, 1):
        try:
            yield _record(position, _Book(archive, members, folder, allowance))
        except InputError as error:
            if len(folders) == 1 or isinstance(error, archives.LimitError):
                raise
            yield Rejection(position, f"{folder}: {error}")
    starts = tuple(map(str.lower, folders))
    if stray := next((member for name, member in members.items() if not name.startswith(starts)), None):
        reason = f"{stray.filename} and any other files beside unpacked EPUBs were not read. Send them apart."
        yield Rejection(len(folders) + 1, reason)


def _record(position: int, book: _Book) -> Record:
    path = next((each.get("full-path", "") for each in book.xml(_CONTAINER).iter("rootfile")), "")
    package = book.xml(_resolve("", path or "the package file"))
    items = {item: _resolve(posixpath.dirname(path), item.get("href", "")) for item in package.iter("item")}
    by_id = {item.get("id"): path for item, path in items.items()}
    spine = {by_id[name]: each for each in package.iter("itemref") if (name := each.get("idref")) in by_id}
    encrypted = book.encrypted()
    entries, warnings = _contents(book, items, list(spine), encrypted)
    chapters = [
        path
        for path, place in spine.items()
        if place.get("linear") != "no" and path not in encrypted and not xhtml.is_apparatus_file(path)
    ]
    about = Package(package)
    toc = tuple(filter(None, map(xhtml.label, entries)))
    document = replace(about.document(), toc=toc, text=_sample(book, chapters))
    record = Record(position, document, warnings, None, filled_fields(document), about.former_id(entries))
    return with_author(record, about.author)


def _sample(book: _Book, chapters: list[str]) -> str | None:
    every = 1 + sum(map(book.size, chapters)) // MAX_SAMPLED_BYTES
    chosen = chapters[every // 2 :: every] or chapters[:1]
    pages = (page for path in chosen for page in _readable(book, path))
    return sampling.sample(line for page in pages for line in xhtml.body_lines(page))


def _resolve(folder: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(href.partition("#")[0]))).lstrip("/")


def _contents(
    book: _Book, items: dict[Element, str], chapters: list[str], encrypted: set[str]
) -> tuple[list[Element], tuple[str, ...]]:
    """The elements that hold the entries of the contents, and warnings."""
    sources = [(path, _nav) for item, path in items.items() if "nav" in item.get("properties", "").split()]
    sources += [
        (p, _ncx) for item, p in items.items() if item.get("media-type") == _NCX or p.endswith(".ncx")
    ]
    locked = not encrypted.isdisjoint([*chapters, *(path for path, _ in sources)])
    for path, entries in sources[:4]:
        if path not in encrypted and (toc := list(filter(xhtml.label, entries(_readable(book, path))))):
            return toc, (
                "The EPUB is encrypted (DRM). Only its metadata and contents were read.",
            ) if locked else ()
    if locked:
        raise InputError("The EPUB is encrypted (DRM), and so are its contents. Send a copy without DRM.")
    pages = (page for path in chapters[:MAX_CHAPTERS] for page in _readable(book, path))
    toc = [deepcopy(each) for page in pages for each in page.iter("h1", "h2", "h3") if xhtml.label(each)]
    return toc, ("The EPUB has no table of contents" + ("; its headings were read instead." if toc else "."),)


def _readable(book: _Book, path: str) -> list[Element]:
    """The file, or nothing if it is missing or broken: another may still give the contents."""
    try:
        return [book.xml(path)]
    except archives.LimitError:
        raise
    except InputError:
        return []


def _nav(pages: list[Element]) -> Iterator[Element]:
    navs = [nav for page in pages for nav in page.iter("nav")]
    marked = [
        nav for nav in navs if any({"toc", "doc-toc"} & set(str(each).split()) for each in nav.values())
    ]
    return (entry for nav in (marked or navs)[:1] for entry in nav.iter("li"))


def _ncx(pages: list[Element]) -> Iterator[Element]:
    points = (point for page in pages for point in page.iter("navPoint"))
    return (label for point in points for label in point.findall("navLabel")[:1])
