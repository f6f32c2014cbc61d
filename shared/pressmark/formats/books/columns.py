"""What the columns of a table of books are called."""

import re
import unicodedata
from collections.abc import Mapping

from pressmark.errors import InputError
from pressmark.formats.books import schemes

IGNORE = "ignore"
SUBJECTS = "subjects."
OUR_PREFIX = "pressmark_"
"""Starts the names of the columns that hold our results. They are never read back."""
TEXT_FIELDS = frozenset({"title", "subtitle", "toc", "description", "text", "keywords"})

# Within a field, the name that comes first wins where a table has several.
_NAMES = {
    "id": "id, record reference, record id, document id, book id, product id, identifier, sku",
    "title": "title, book title, publication title, main title, product title, full title, title text, "
    "distinctive title, titel, buchtitel, haupttitel, titre, titulo, titolo, τιτλος, book name, product name",
    "subtitle": "subtitle, book subtitle, untertitel, sous titre, subtitulo, sottotitolo, υποτιτλος",
    "toc": "toc, table of contents, contents, chapters, chapter titles, inhaltsverzeichnis, "
    "table des matieres, sommaire, indice, περιεχομενα",
    "description": "description, long description, main description, book description, product description, "
    "abstract, summary, synopsis, blurb, about the book, short description, annotation, beschreibung, "
    "klappentext, resume, descripcion, resumen, sinopsis, descrizione, περιγραφη, περιληψη",
    "text": "text, full text, content, body",
    "language": "language, language code, lang, language of text, sprache, langue, idioma, lingua, γλωσσα",
    "isbn": "electronic isbn, eisbn, eisbn13, ebook isbn, isbn ebook, online isbn, online identifier, "
    "epub isbn, pdf isbn, isbn13, isbn, ean, ean13, gtin, gtin13, isbn10, print isbn, isbn print, pisbn, "
    "print identifier, hardback isbn, hardcover isbn, paperback isbn",
    "keywords": "keywords, keyword, tags, schlagworter, stichworter, mots cles, "
    "palabras clave, λεξεις κλειδια",
    "series": "series, series title, series name, reihe, reihentitel, serie, coleccion, σειρα",
    "audience": "audience, readership, target audience, zielgruppe",
    "age_range": "age range, interest age, ages, age, age group, reading age, lesealter",
    "form": "form, fiction non fiction, fiction or non fiction, fiction, is fiction",
    SUBJECTS + "annif": "subject uris",
    SUBJECTS + "local": "subjects, subject, subject classification, subject codes, categories, category",
    SUBJECTS + "lcc": "lc classification, lc class, lc call number",
    SUBJECTS + "ddc": "dewey decimal, dewey decimal classification",
}
FIELDS = tuple(field for field in _NAMES if not field.startswith(SUBJECTS))

_SCHEME_COLUMN = re.compile(
    r"(?:main|primary|subjects?)?(thema|bic|bisac|lcc|ddc|dewey|lcsh|gnd|udc|mesh|clil)"
    r"(?:main|subjects?|category|categories|codes?|class|classification|numbers?|qualifiers?)*\d?"
)
_NAMED_SCHEME = re.compile(r"subjects[.:_](\S+)", re.IGNORECASE)


def plain(name: str) -> str:
    """Letters and digits only, so that "ISBN-13", "isbn_13" and "Isbn 13" are one name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name[:200].casefold())))


_KNOWN = {
    plain(name): (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split(","))
}


def checked_mapping(columns: Mapping[str, str] | None) -> dict[str, str]:
    """The user's mapping from column to field. A pair that is the other way round is understood too."""
    mapping = {}
    for column, field in (columns or {}).items():
        if not _is_field(field) and _is_field(column):
            column, field = field, column
        if not _is_field(field):
            raise InputError(
                f"The column {column!r} is mapped to {field!r}, which is no field. "
                f"Choose from {', '.join(FIELDS)}, {SUBJECTS}<scheme> and {IGNORE}.",
                field="columns",
            )
        mapping[column] = field
    return mapping


def fields_of(header: list[str], mapping: Mapping[str, str]) -> dict[str, list[int]]:
    """The columns of each field, the preferred one first."""
    mapped = {plain(column): (field, -1) for column, field in mapping.items()}
    found = []
    for column, name in enumerate(header):
        if known := mapped.get(plain(name)) or _recognised(name):
            found.append((known[1], column, known[0]))
    fields: dict[str, list[int]] = {}
    for _, column, field in sorted(found):
        fields.setdefault(field, []).append(column)
    return fields


def _recognised(name: str) -> tuple[str, int] | None:
    key = plain(name)
    if known := _KNOWN.get(key):
        return known
    if scheme := _SCHEME_COLUMN.fullmatch(key) or _NAMED_SCHEME.fullmatch(name):
        return SUBJECTS + schemes.scheme_key(scheme[1]), 0 if "main" in key or "primary" in key else 1
    # "Title (required)", "Keyword 2"
    known = _KNOWN.get(plain(re.sub(r"\([^()]*\)$|\s\d$", "", name[:200])))
    return (known[0], 100 + known[1]) if known else None


def _is_field(name: str) -> bool:
    return name in (*FIELDS, IGNORE) or (name.startswith(SUBJECTS) and name != SUBJECTS)
