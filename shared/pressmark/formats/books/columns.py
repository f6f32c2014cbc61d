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
    "language": "language, languages, language code, lang, language of text, "
    "sprache, langue, idioma, lingua, γλωσσα",
    "isbn": "electronic isbn, eisbn, eisbn13, ebook isbn, isbn ebook, online isbn, online identifier, "
    "epub isbn, pdf isbn, isbn13, isbn, ean, ean13, gtin, gtin13, isbn10, print isbn, isbn print, pisbn, "
    "print identifier, hardback isbn, hardcover isbn, paperback isbn",
    "keywords": "keywords, keyword, tags, schlagworter, stichworter, mots cles, "
    "palabras clave, λεξεις κλειδια",
    "series": "series, series title, series name, reihe, reihentitel, serie, coleccion, σειρα",
    "audience": "audience, readership, target audience, zielgruppe",
    "age_range": "age range, interest age, ages, age, age group, lesealter",
    "form": "form, fiction non fiction, fiction or non fiction, fiction, is fiction",
    SUBJECTS + "annif": "subject uris",
    SUBJECTS + "local": "subjects, subject, subject classification, subject codes, categories, category",
    SUBJECTS + "lcc": "lc classification, lc class, lc call number",
    SUBJECTS + "ddc": "dewey decimal, dewey decimal classification",
}
FIELDS = tuple(field for field in _NAMES if not field.startswith(SUBJECTS))

IS_A_VOCABULARY = "The file is a vocabulary of subjects, not books. Upload it as a vocabulary."
_OF_A_VOCABULARY = {"parent", "broader", "preflabel", "topicname", "codedescription", "codeparent"}
_CALIBRE_BLURB = "comments"
"""Spelt just so, and with no other column for it. People's own "Comments" are no description."""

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
    found = _ranked(header, mapping)
    if _CALIBRE_BLURB in header and all(field != "description" for *_, field in found):
        column = header.index(_CALIBRE_BLURB)
        found += [(0, column, "description")] * all(column != taken for _, taken, _ in found)
    return _by_field(found)


def former_fields_of(header: list[str], mapping: Mapping[str, str]) -> dict[str, list[int]]:
    """The columns of each field as release 0.2.0 found them, which its content ids depend on."""
    renamed = {"languages": "", "readingage": "lesealter"}
    mapped = set(map(plain, mapping))
    names = [name if plain(name) in mapped else renamed.get(plain(name), name) for name in header]
    return _by_field(_ranked([name.replace("#", "") for name in names], mapping))


def rivals(header: list[str], mapping: Mapping[str, str]) -> list[str]:
    """A warning for each field that takes one column, where several have an equal claim."""
    ranked = _ranked(header, mapping)
    warnings = []
    for field in ("id", "title", "subtitle", "toc", "description", "series", "language"):
        claims = [(rank, repr(header[column])) for rank, column, its_field in ranked if its_field == field]
        if len(claims) > 1 and (claims[0][0] == claims[1][0] or (field == "title" and claims[0][0] > 0)):
            warnings.append(
                f"The columns {claims[0][1]} and {claims[1][1]} could both hold the {field}. The first of "
                "these is read; choose with columns."
            )
    return warnings


def is_vocabulary(header: list[str]) -> bool:
    names = set(map(plain, header))
    has_subjects = (
        bool(names & _OF_A_VOCABULARY) or {"label", "terms"} <= names or {"uri", "labelen"} <= names
    )
    return (
        has_subjects
        and len(names) > 1
        and not fields_of(header, {}).keys() & {"title", "isbn", "toc", "text"}
    )


def _ranked(header: list[str], mapping: Mapping[str, str]) -> list[tuple[int, int, str]]:
    """The rank, the column and the field of each known name, the best first."""
    mapped = {_key(column): (field, -1) for column, field in mapping.items()}
    known = (mapped.get(_key(name)) or _recognised(name) for name in header)
    return sorted((each[1], column, each[0]) for column, each in enumerate(known) if each)


def _by_field(ranked: list[tuple[int, int, str]]) -> dict[str, list[int]]:
    fields: dict[str, list[int]] = {}
    for _, column, field in ranked:
        fields.setdefault(field, []).append(column)
    return fields


def _key(name: str) -> str:
    """ "Title #" holds numbers, and is another column than "Title"."""
    key = plain(name)
    is_of_text = _KNOWN.get(key, ("",))[0] in (*TEXT_FIELDS, "series")
    return key + "#" if is_of_text and "#" in name else key


def _recognised(name: str) -> tuple[str, int] | None:
    key = _key(name)
    if key.endswith("#"):
        return None
    if known := _KNOWN.get(key):
        return known
    if scheme := _SCHEME_COLUMN.fullmatch(key) or _NAMED_SCHEME.fullmatch(name):
        return SUBJECTS + schemes.scheme_key(scheme[1]), 0 if "main" in key or "primary" in key else 1
    # "Title (required)", "Keyword 2"
    known = _KNOWN.get(plain(re.sub(r"\([^()]*\)$|\s\d$", "", name[:200])))
    return (known[0], 100 + known[1]) if known else None


def _is_field(name: str) -> bool:
    return name in (*FIELDS, IGNORE) or (name.startswith(SUBJECTS) and name != SUBJECTS)
