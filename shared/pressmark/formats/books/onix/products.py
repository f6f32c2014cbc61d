"""ONIX 2.1, 3.0 and 3.1. Release 3 groups into blocks what 2.1 lists directly under the product."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from pressmark.document import FROM_SUBJECTS, Document
from pressmark.errors import InputError
from pressmark.formats.books import markup
from pressmark.formats.books.onix import subjects as onix_subjects
from pressmark.formats.books.onix.tags import Composite
from pressmark.formats.books.streams.source import Source
from pressmark.formats.books.streams.xml_parsing import Element, inner_markup, root_tag
from pressmark.formats.books.streams.xml_records import Piece, XmlRecords, items_of
from pressmark.formats.books.values import language_of, trade_values
from pressmark.formats.identity import has_id, is_placeholder, with_author
from pressmark.formats.isbn import isbn13, written_isbn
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

_UPDATE, _DELETE = "04", "05"
_PARTIAL = (_UPDATE, "08", "09", "12", "13", "14")
_TEST = ("88", "89")

# Code lists 153 and 33, the best text first. Biographies, reviews and endorsements are not among them.
_DESCRIPTIONS_3 = ("03", "30", "02", "05", "27")
_DESCRIPTIONS_2 = ("03", "01", "12", "32", "02", "18", "17", "31", "28")
_CONTENTS = "04"
_ISBN_TYPES = ("15", "03", "02")
# Code list 51: another format, the print book behind an e-book, and the e-book of a print book.
_OTHER_FORMATS = {"06", "13", "27"}
# Code list 164: the product is a manifestation of the work, or of the original work.
_MANIFESTATION = ("01", "06")
_NAMES = ("PersonName", "PersonNameInverted", "NamesBeforeKey", "KeyNames", "CorporateName")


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
        reference = product.code("RecordReference")
        identifier = reference if reference and not is_placeholder(reference) else isbn
        former = None if identifier == reference else reference or _isbn(product, written_isbn)
        former = None if former == identifier else former
        if notification in _TEST:
            return Rejection(
                position, f"The sender marks this as a test record (notification {notification})."
            )
        if not identifier and notification in (_DELETE, *_PARTIAL):
            return Rejection(position, "An update or a deletion needs a RecordReference or an ISBN.")
        if identifier and notification == _DELETE:
            return Deletion(position, identifier, isbn, self._title(product), former)
        release_3 = self.is_release_3(product)
        values, metadata = self._values_3(product) if release_3 else self._values_2(product)
        if isbn:
            values["isbn"] = isbn
        document = Document(
            identifier, **values, metadata={key: each for key, each in metadata.items() if each}
        )
        # Only release 3 has block updates. Before it, an update is the whole record again.
        is_whole = notification not in _PARTIAL or (
            notification == _UPDATE and not release_3 and document.title
        )
        if not identifier or is_whole:
            record = Record(position, document, fields=CATALOGUE_FIELDS, former_id=former)
            return record if identifier else with_author(record, _author(product))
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
            works = [
                work for work in related.all("RelatedWork") if work.code("WorkRelationCode") in _MANIFESTATION
            ]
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
        return values, {FROM_SUBJECTS: inferred or None}


def read(source: Source) -> Iterator[Item]:
    message = Message(source)

    def item(piece: Piece) -> Item:
        found = message.item(piece.position, Composite(_parse_what_is_read(message.records, piece.data)))
        # Only a book that has no id needs its author, whom the quick parse leaves out.
        if isinstance(found, Record) and not (has_id(found.document) or found.document.isbn):
            return message.item(piece.position, Composite(message.records.parse(piece.data)))
        return found

    return items_of(message.records, item)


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


def _author(product: Composite) -> str:
    contributors = (product.first("DescriptiveDetail") or product).all("Contributor")
    return " ".join(filter(None, (each.line(name) for each in contributors[:1] for name in _NAMES)))


def _isbn(product: Composite, read: Callable[[str], str | None] = isbn13) -> str | None:
    given = {each.code("ProductIDType"): each.code("IDValue") for each in product.all("ProductIdentifier")}
    candidates = (*(given.get(kind) for kind in _ISBN_TYPES), product.code("EAN13"), product.code("ISBN"))
    return next(filter(None, map(read, filter(None, candidates))), None)


def _work_keys(works: list[Composite], related: Composite, relation: str) -> list[str] | None:
    keys: list[str | None] = []
    for identifier in (each for work in works for each in work.all("WorkIdentifier")):
        kind, value = identifier.code("WorkIDType"), identifier.code("IDValue")
        if value and not is_placeholder(value):
            is_isbn = kind in _ISBN_TYPES and written_isbn(value)
            keys.append(isbn13(value) if is_isbn else f"{identifier.code('IDTypeName') or kind}:{value}")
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
