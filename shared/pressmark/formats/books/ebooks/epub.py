"""EPUB 2 and 3, by the package's metadata and the table of contents."""

import posixpath
import re
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.books import markup, schemes
from pressmark.formats.books.streams import archives
from pressmark.formats.books.streams.source import MAX_RECORD_BYTES, at_most
from pressmark.formats.books.streams.xml_parsing import Element, inner_markup, parse_file
from pressmark.formats.books.values import language_of, trade_values
from pressmark.formats.isbn import isbn13
from pressmark.formats.records import WORK, Item, Record, Rejection

MAX_CHAPTERS = 2000
"""How many files are searched for headings in a book without a table of contents."""

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_NCX = "application/x-dtbncx+xml"
_BISAC_CODE = re.compile(r"[A-Z]{3}\d{6}\b")


@dataclass(frozen=True)
class _Book:
    archive: zipfile.ZipFile
    members: dict[str, zipfile.ZipInfo]
    """By lower-case path: books made on Windows or macOS often get the case wrong."""
    folder: str
    allowance: archives.Allowance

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
    toc, warnings = _contents(book, package, posixpath.dirname(path))
    return Record(position, _document(package, toc), warnings)


def _resolve(folder: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(href.partition("#")[0]))).lstrip("/")


def _text(element: Element) -> str:
    return markup.tidy("".join(map(str, element.itertext())))


def _contents(book: _Book, package: Element, folder: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    items = {item: _resolve(folder, item.get("href", "")) for item in package.iter("item")}
    by_id = {item.get("id"): path for item, path in items.items()}
    chapters = [by_id[each.get("idref")] for each in package.iter("itemref") if each.get("idref") in by_id]
    sources = [(path, _nav) for item, path in items.items() if "nav" in item.get("properties", "").split()]
    sources += [
        (p, _ncx) for item, p in items.items() if item.get("media-type") == _NCX or p.endswith(".ncx")
    ]
    encrypted = book.encrypted()
    locked = not encrypted.isdisjoint([*chapters, *(path for path, _ in sources)])
    for path, entries in sources[:4]:
        if path not in encrypted and (toc := tuple(filter(None, entries(_readable(book, path))))):
            return toc, ("The EPUB is encrypted (DRM). Its metadata and contents are not.",) if locked else ()
    if locked:
        raise InputError("The EPUB is encrypted (DRM), and so are its contents. Send a copy without DRM.")
    pages = (page for path in list(dict.fromkeys(chapters))[:MAX_CHAPTERS] for page in _readable(book, path))
    toc = tuple(filter(None, (_text(heading) for page in pages for heading in page.iter("h1", "h2", "h3"))))
    return toc, ("The EPUB has no table of contents" + ("; its headings were read instead." if toc else "."),)


def _readable(book: _Book, path: str) -> list[Element]:
    """The file, or nothing if it is missing or broken: another may still give the contents."""
    try:
        return [book.xml(path)]
    except archives.LimitError:
        raise
    except InputError:
        return []


def _nav(pages: list[Element]) -> Iterator[str]:
    navs = [nav for page in pages for nav in page.iter("nav")]
    marked = [
        nav for nav in navs if any({"toc", "doc-toc"} & set(str(each).split()) for each in nav.values())
    ]
    for entry in (entry for nav in (marked or navs)[:1] for entry in nav.iter("li")):
        # The label is whatever precedes the nested list: a link, a span or bare text.
        parts = [entry.text or ""]
        for child in entry:
            parts += [
                "" if child.tag in ("ol", "ul") else "".join(map(str, child.itertext())),
                child.tail or "",
            ]
        yield markup.tidy("".join(parts))


def _ncx(pages: list[Element]) -> Iterator[str]:
    for point in (point for page in pages for point in page.iter("navPoint")):
        if (label := point.find("navLabel")) is not None:
            yield _text(label)


def _document(package: Element, toc: tuple[str, ...]) -> Document:
    found: dict[str, list[Element]] = {}
    for element in (each for metadata in package.iter("metadata") for each in metadata.iter("{*}*")):
        found.setdefault(element.tag.rpartition(":")[2].lower(), []).append(element)
    metas = found.get("meta", [])
    refined = {(meta.get("refines", "").lstrip("#"), meta.get("property")): _text(meta) for meta in metas}

    def detail(element: Element, name: str) -> str:
        """EPUB 3 refines an element through a meta, EPUB 2 through an attribute."""
        attributes = {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}
        return refined.get((element.get("id") or "#", name)) or attributes.get(name, "")

    def texts(name: str) -> list[str]:
        return [text for element in found.get(name, ()) if (text := _text(element))]

    titles = {detail(each, "title-type") or "main": _text(each) for each in reversed(found.get("title", []))}
    pairs, keywords = [], []
    for subject in found.get("subject", ()):
        text, authority = _text(subject), detail(subject, "authority")
        if authority:
            pairs.append((schemes.scheme_key(authority), detail(subject, "term") or text))
        elif code := _BISAC_CODE.match(text):
            pairs.append(("bisac", code[0]))
        else:
            keywords += text.split(";")
    subjects = schemes.labels(pairs)
    values, inferred = trade_values(
        subjects, refined.get(("", "dcterms:audience")), refined.get(("", "schema:typicalAgeRange"))
    )
    series = [_text(meta) for meta in metas if meta.get("property") == "belongs-to-collection"]
    series += [meta.get("content", "") for meta in metas if meta.get("name") == "calibre:series"]
    descriptions = (markup.paragraphs(inner_markup(each)) for each in found.get("description", ()))
    metadata = {WORK: list(filter(None, map(isbn13, texts("source")))), schemes.FROM_SUBJECTS: inferred}
    return Document(
        title=titles.get("main") or next(iter(texts("title")), None),
        subtitle=titles.get("subtitle") or None,
        toc=toc,
        description=next(filter(None, descriptions), None),
        language=language_of(next(iter(texts("language")), "")),
        isbn=next(filter(None, map(isbn13, texts("identifier"))), None),
        keywords=markup.distinct(keywords),
        series=next(filter(None, [*series, titles.get("collection")]), None),
        subjects=subjects,
        metadata={key: value for key, value in metadata.items() if value},
        **values,
    )
