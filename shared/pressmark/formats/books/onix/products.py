"""ONIX 2.1, 3.0 and 3.1. Release 3 groups into blocks what 2.1 lists directly under the product."""

import re
from collections.abc import Iterator
from typing import Any

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.books import markup, schemes
from pressmark.formats.books.onix import subjects as onix_subjects
from pressmark.formats.books.onix.tags import Composite
from pressmark.formats.books.streams.source import Source
from pressmark.formats.books.streams.xml_parsing import Element, inner_markup, root_tag
from pressmark.formats.books.streams.xml_records import XmlRecords
from pressmark.formats.books.values import language_of, trade_values
from pressmark.formats.isbn import isbn13
from pressmark.formats.records import (
    CATALOGUE_FIELDS,
    TOC_FROM_ITEMS,
    WORK,
    Deletion,
    Item,
    Record,
    Rejection,
    Update,
)

_RELEASE_3 = re.compile(rb"""release\s*=\s*["']3|/onix/3""")
_DEFAULT_LANGUAGE = re.compile(rb"[<:](?:DefaultLanguageOfText|m184)(?:\s[^<>]*)?>\s*([a-zA-Z]{2,3})\s*<")
_BLOCKS = ("DescriptiveDetail", "CollateralDetail", "ContentDetail", "RelatedMaterial")
_UNREAD_NAMES = b"Contributor|CitedContent|SupportingResource|PublishingDetail|ProductSupply|SupplyDetail"
_UNREAD = re.compile(rb"<(?:!--|!\[CDATA\[|(%b|%b)>)" % (_UNREAD_NAMES, _UNREAD_NAMES.lower()))

_DELETE = "05"
_PARTIAL = ("04", "08", "09", "12", "13", "14")
_TEST = ("88", "89")

# Code lists 153 and 33, the best text first. Biographies, reviews and endorsements are not among them.
_DESCRIPTIONS_3 = ("03", "30", "02", "05", "27")
_DESCRIPTIONS_2 = ("03", "01", "12", "32", "02", "18", "17", "31", "28")
_CONTENTS = "04"
_ISBN_TYPES = ("15", "03", "02")
# Code list 51: another format, the print book behind an e-book, and the e-book of a print book.
_OTHER_FORMATS = {"06", "13", "27"}


class Message:
    """One ONIX file."""

    def __init__(self, source: Source) -> None:
        root = root_tag(source.head)
        prefix = root[1].removesuffix(root[2]) if root else b""
        self.records = XmlRecords(source, re.escape(prefix) + b"[Pp]roduct")
        self.release_3 = bool(_RELEASE_3.search(self.records.root_attributes))
        default = _DEFAULT_LANGUAGE.search(source.head)
        self.language = default[1].decode() if default else ""

    def is_release_3(self, product: Composite) -> bool:
        return self.release_3 or any(block in product.children for block in _BLOCKS)

    def item(self, position: int, product: Composite) -> Item:
        notification = product.code("NotificationType")
        isbn = _isbn(product)
        identifier = product.code("RecordReference") or isbn
        if notification in _TEST:
            return Rejection(
                position, f"The sender marks this as a test record (notification {notification})."
            )
        if not identifier and notification in (_DELETE, *_PARTIAL):
            return Rejection(position, "An update or a deletion needs a RecordReference or an ISBN.")
        if identifier and notification == _DELETE:
            return Deletion(position, identifier, isbn, self._title(product))
        release_3 = self.is_release_3(product)
        values, metadata = self._values_3(product) if release_3 else self._values_2(product)
        if isbn:
            values["isbn"] = isbn
        document = Document(
            identifier, **values, metadata={key: each for key, each in metadata.items() if each}
        )
        if not identifier or notification not in _PARTIAL:
            return Record(position, document, fields=CATALOGUE_FIELDS)
        if not release_3:
            # Without blocks there is no telling an omitted element from a withdrawn one.
            values = {name: value for name, value in values.items() if value}
            metadata = dict(document.metadata)
        return Update(position, identifier, document, frozenset(values), metadata)

    def _title(self, product: Composite) -> str | None:
        detail = product.first("DescriptiveDetail")
        return _titles_3(detail)["title"] if detail else _title_2(product)[0]

    def _values_3(self, product: Composite) -> tuple[dict[str, Any], dict[str, Any]]:
        values: dict[str, Any] = {}
        metadata: dict[str, Any] = {}
        if detail := product.first("DescriptiveDetail"):
            values, metadata = self._described(detail)
            values |= _titles_3(detail)
        if collateral := product.first("CollateralDetail"):
            texts = _texts(collateral, "TextContent", "TextType", values.get("language"))
            values |= _description_and_contents(texts, _DESCRIPTIONS_3)
        if content := product.first("ContentDetail"):
            metadata[TOC_FROM_ITEMS] = None
            if not values.get("toc"):
                titles = (_title_3(item, ("04", "01"))[0] for item in content.all("ContentItem"))
                if toc := tuple(filter(None, titles)):
                    values["toc"], metadata[TOC_FROM_ITEMS] = toc, True
        if related := product.first("RelatedMaterial"):
            works = [work for work in related.all("RelatedWork") if work.code("WorkRelationCode") == "01"]
            metadata[WORK] = _work_keys(works, related, "ProductRelationCode")
        return values, metadata

    def _values_2(self, product: Composite) -> tuple[dict[str, Any], dict[str, Any]]:
        values, metadata = self._described(product)
        values["title"], values["subtitle"] = _title_2(product)
        series = (each.line("TitleOfSeries") or _title_2(each)[0] for each in product.all("Series"))
        values["series"] = next(filter(None, series), None)
        texts = _texts(product, "OtherText", "TextTypeCode", values["language"])
        for name, kind in ("MainDescription", "01"), ("Annotation", "02"):
            texts.setdefault(kind, []).extend(product.children.get(name, ()))
        values |= _description_and_contents(texts, _DESCRIPTIONS_2)
        if not values["toc"]:
            values["toc"] = tuple(filter(None, (_title_2(item)[0] for item in product.all("ContentItem"))))
        metadata[WORK] = _work_keys([product], product, "RelationCode")
        return values, metadata

    def _described(self, detail: Composite) -> tuple[dict[str, Any], dict[str, Any]]:
        subjects, keywords = onix_subjects.labels_and_keywords(detail)
        stated = (
            each.code("LanguageCode") for each in detail.all("Language") if each.code("LanguageRole") == "01"
        )
        language = language_of(next(stated, "") or detail.code("LanguageOfText") or self.language)
        values, inferred = trade_values(
            subjects, onix_subjects.audience(detail), onix_subjects.age_range(detail)
        )
        values |= {"subjects": subjects, "keywords": keywords, "language": language}
        return values, {schemes.FROM_SUBJECTS: inferred or None}


def read(source: Source) -> Iterator[Item]:
    message = Message(source)
    for piece in message.records:
        if piece.problem:
            yield Rejection(piece.position, piece.problem)
        elif piece.position:
            try:
                product = Composite(_parse_what_is_read(message.records, piece.data))
            except InputError as error:
                yield Rejection(piece.position, str(error))
            else:
                yield message.item(piece.position, product)


def _parse_what_is_read(records: XmlRecords, data: bytes) -> Element:
    """Prices, rights, authors and pictures are most of a product, and say nothing about its subject."""
    kept, start, offset = [], 0, 0
    while found := _UNREAD.search(data, offset):
        end_mark = b"</%b>" % found[1] if found[1] else b"-->" if found[0] == b"<!--" else b"]]>"
        if (end := data.find(end_mark, found.end())) < 0:
            break
        offset = end + len(end_mark)
        if found[1]:
            kept.append(data[start : found.start()])
            start = offset
    try:
        return records.parse(b"".join((*kept, data[start:])))
    except InputError:
        return records.parse(data)


def _isbn(product: Composite) -> str | None:
    given = {each.code("ProductIDType"): each.code("IDValue") for each in product.all("ProductIdentifier")}
    candidates = (*(given.get(kind) for kind in _ISBN_TYPES), product.code("EAN13"), product.code("ISBN"))
    return next(filter(None, map(isbn13, filter(None, candidates))), None)


def _work_keys(works: list[Composite], related: Composite, relation: str) -> list[str] | None:
    keys: list[str | None] = []
    for identifier in (each for work in works for each in work.all("WorkIdentifier")):
        kind, value = identifier.code("WorkIDType"), identifier.code("IDValue")
        if value:
            isbn = isbn13(value) if kind in _ISBN_TYPES else None
            keys.append(isbn or f"{identifier.code('IDTypeName') or kind}:{value}")
    keys += [
        _isbn(each) for each in related.all("RelatedProduct") if _OTHER_FORMATS & set(each.codes(relation))
    ]
    return list(dict.fromkeys(filter(None, keys))) or None


def _title_of(element: Composite) -> tuple[str | None, str | None]:
    title = element.line("TitleText") or element.line("DistinctiveTitle")
    if not title:
        prefix = element.line("TitlePrefix")
        space = "" if prefix.endswith(("'", "’", "-")) else " "
        title = f"{prefix}{space}{element.line('TitleWithoutPrefix')}".strip()
    return title or None, element.line("Subtitle") or None


def _distinctive(titles: list[Composite]) -> Composite | None:
    return next((each for each in titles if each.code("TitleType") == "01"), titles[0] if titles else None)


def _title_2(parent: Composite) -> tuple[str | None, str | None]:
    return _title_of(_distinctive(parent.all("Title")) or parent)


def _titles_by_level(parent: Composite) -> dict[str, tuple[str | None, str | None]]:
    detail = _distinctive(parent.all("TitleDetail"))
    elements = detail.all("TitleElement") if detail else []
    return {each.code("TitleElementLevel"): _title_of(each) for each in reversed(elements)}


def _title_3(parent: Composite, levels: tuple[str, ...]) -> tuple[str | None, str | None]:
    titles = _titles_by_level(parent)
    return next((titles[level] for level in levels if titles.get(level, [None])[0]), (None, None))


def _titles_3(detail: Composite) -> dict[str, str | None]:
    titles = _titles_by_level(detail)
    title, subtitle = titles.get("01", (None, None))
    collections = (_title_3(each, ("02", "03", "01"))[0] for each in detail.all("Collection"))
    series = titles.get("02", [None])[0] or next(filter(None, collections), None)
    # A numbered volume may have no title but its collection's.
    title = title or next((each for each, _ in titles.values() if each), series)
    return {"title": title, "subtitle": subtitle, "series": series if series != title else None}


def _texts(parent: Composite, name: str, kind: str, language: str | None) -> dict[str, list[Element]]:
    """By kind. Of a text and its translations, the one in the book's language comes first."""
    texts: dict[str, list[Element]] = {}
    for each in parent.all(name):
        texts.setdefault(each.code(kind), []).extend(each.children.get("Text", ()))
    for versions in texts.values():
        if language and len(versions) > 1:
            versions.sort(key=lambda text: language_of(text.get("language", "")) not in (language, None))
    return texts


def _description_and_contents(texts: dict[str, list[Element]], kinds: tuple[str, ...]) -> dict[str, Any]:
    descriptions = (markup.paragraphs(inner_markup(text)) for kind in kinds for text in texts.get(kind, ()))
    contents = (markup.contents(inner_markup(text)) for text in texts.get(_CONTENTS, ()))
    return {"description": next(filter(None, descriptions), None), "toc": next(filter(None, contents), ())}
