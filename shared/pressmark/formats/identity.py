"""Which book a record describes: the rule that compares two records, and the id of a record without one."""

import hashlib
import json
import re
import unicodedata
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple, Protocol

from pressmark.document import FROM_SUBJECTS, Document
from pressmark.formats.isbn import isbn13, written_isbn
from pressmark.formats.records import AUTHOR, Record

_MISSPELT = 0.88
"""Words this similar differ by a slip: "volcanos" and "volcanoes" do, "Iceland" and "Ireland" do not."""
_LONGEST_TITLE = 500
_EDITION = re.compile(
    r"[(\[][^()\[\]]*\b(?:e-?book|epub|pdf|kindle|hard\w+|paperback|edition|ed\.|electronic)[^()\[\]]*[)\]]"
    r"|\b(?:\w+ )?edition\b"
)
_SUBTITLE = re.compile(r"[:(\[]|\s[-–—/]\s")
_FILLER = {"a", "an", "the", "and", "der", "die", "das", "le", "la", "les", "el"}

_NO_ID = re.compile(r"n/?a|#n/a|none|null|tb[acd]|unknown|[-–—?.]+|0{8,}", re.IGNORECASE)
_CHANGING_NAME = re.compile(
    r"price|rrp|cost|discount|currency|stock|qty|quantity|inventory|availab|status|sales|sold|updated|modified"
    r"|timestamp|preis|bestand|lager|lieferbar|prix|precio|prezzo|prijs|voorraad|τιμ|^pressmark_"
)
_AUTHOR_NAME = re.compile(r"author|autor|auteur|creator|contributor|editor|writer|verfasser|συγγραφ")
_EDITION_NAME = re.compile(
    r"vol|edition|year|part|issue|format|binding|band|auflage|jahr|series|#|\b(?:no|nr|number)\b"
)
_AMOUNT = re.compile(r"(?:[A-Z]{3}|\W{1,2})? ?\d[\d\s.,:/-]*(?:[A-Z]{3}|\W{1,2})?")


class Book(Protocol):
    """Anything with a title and an ISBN, such as a document, a deletion or a result."""

    @property
    def title(self) -> str | None: ...
    @property
    def isbn(self) -> str | None: ...


class Identity(NamedTuple):
    title: str | None
    isbn: str | None


def same_book(one: Book, other: Book) -> bool:
    """Whether two records that share an id, or that a link joins, describe the same book.

    They do unless they have different valid ISBNs and unlike titles. So a corrected title alone, or a
    corrected ISBN alone, leaves it the same book.
    """
    if one.isbn == other.isbn or not (one.title and other.title):
        return True
    isbns = {isbn13(one.isbn or ""), isbn13(other.isbn or "")}
    return None in isbns or len(isbns) == 1 or titles_alike(one.title, other.title)


def titles_alike(one: str, other: str) -> bool:
    """Whether they differ only in case, punctuation, articles, edition, spelling or one's subtitle."""
    (main, whole), (other_main, other_whole) = _title_words(one), _title_words(other)
    return _same_words(whole, other_whole) or _same_words(main, other_whole) or _same_words(whole, other_main)


def _title_words(title: str) -> tuple[list[str], list[str]]:
    """The words before any subtitle, and all of them."""
    letters = unicodedata.normalize("NFKD", title[:_LONGEST_TITLE].casefold())
    text = _EDITION.sub(" ", "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’"))
    main, whole = (re.findall(r"\w[\w+#]*", part) for part in (_SUBTITLE.split(text)[0], text))
    return [word for word in main if word not in _FILLER], [word for word in whole if word not in _FILLER]


def _same_words(ones: list[str], others: list[str]) -> bool:
    if "".join(ones) == "".join(others):
        return True
    return len(ones) == len(others) and all(
        one == other or (one.isalpha() and SequenceMatcher(None, one, other).ratio() >= _MISSPELT)
        for one, other in zip(ones, others, strict=True)
    )


def is_placeholder(identifier: str) -> bool:
    """Whether an id only says that there is none, as "n/a" and the ISBN 9780000000002 do."""
    return bool(_NO_ID.fullmatch(identifier)) or identifier in ("9780000000000", "9780000000002")


def has_id(document: Document) -> bool:
    return bool(document.id and not is_placeholder(document.id))


def identified(record: Record) -> Record:
    """The record under its own id, else its ISBN, else an id made from its content."""
    document = record.document
    if has_id(document):
        return record
    identifier = isbn13(document.isbn or "") or content_id(document)
    former = document.id or record.former_id or former_id(document)
    return replace(
        record, document=replace(document, id=identifier), former_id=former if former != identifier else None
    )


def content_id(document: Document) -> str:
    """A hash of the book's texts, author and edition, but not of prices or stock."""
    texts = [(passage.field, passage.text) for passage in document.passages()]
    metadata = {name.casefold(): value for name, value in document.metadata.items()}
    has_author = any(map(_AUTHOR_NAME.search, metadata))
    lasting = sorted(
        json.dumps(value, sort_keys=True)
        for name, value in metadata.items()
        if _is_lasting(name, value, has_author)
    )
    # A line of a training corpus has no title, and may repeat another's text with other labels.
    return _hash([texts, lasting, {} if document.title else dict(document.subjects)])


def _is_lasting(name: str, value: object, has_author: bool) -> bool:
    """Where no author is found, any words may be the author's name under a heading that we do not know."""
    if name == FROM_SUBJECTS or _CHANGING_NAME.search(name):
        return False
    if _AUTHOR_NAME.search(name) or _EDITION_NAME.search(name):
        return True
    return not has_author and not _AMOUNT.fullmatch(str(value))


def former_id(as_read_then: Document) -> str:
    """The id that release 0.2.0 gave to a document without one: its unchecked ISBN, else a hash of it all."""
    return written_isbn(as_read_then.isbn or "") or _hash(as_read_then.to_json())


def with_author(record: Record, author: str) -> Record:
    """Notes the author of a record that has no id or ISBN, so that its content id can tell it by that."""
    document = record.document
    if not author or document.isbn or has_id(document):
        return record
    return replace(
        record,
        document=replace(document, metadata={**document.metadata, AUTHOR: author}),
        fields=None if record.fields is None else record.fields | {f"metadata.{AUTHOR}"},
        former_id=record.former_id or former_id(document),
        authorless_id=content_id(document),
    )


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]
