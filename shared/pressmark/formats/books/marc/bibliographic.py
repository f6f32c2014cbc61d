"""MARC 21 bibliographic records as documents."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from pressmark.document import FROM_SUBJECTS, Document, Form, age_limits
from pressmark.formats.books import markup, schemes
from pressmark.formats.books.marc import records as marc_records
from pressmark.formats.books.marc.punctuation import contents, phrase, without_numbering
from pressmark.formats.books.marc.records import Field, MarcRecord
from pressmark.formats.books.streams.source import Source
from pressmark.formats.books.streams.xml_records import Piece, items_of
from pressmark.formats.books.values import language_of, trade_values
from pressmark.formats.identity import former_id, has_id, identified, with_author
from pressmark.formats.isbn import isbn13, written_isbn
from pressmark.formats.records import CATALOGUE_FIELDS, WORK, Deletion, Item, Record, Rejection

_NOT_BIBLIOGRAPHIC = {"z": "an authority", "w": "a classification", **dict.fromkeys("uvxy", "a holdings")}
_CLASS_FIELDS = {
    "050": "lcc",
    "090": "lcc",
    "060": "nlm",
    "080": "udc",
    "082": "ddc",
    "083": "ddc",
    "092": "ddc",
}
_HEADING_FIELDS = ("650", "651")
_AUDIENCES = {
    **dict.fromkeys("abcj", "children"),
    "d": "teen",
    "e": "adult",
    "f": "professional",
    "g": "general",
}
_REVIEW, _CONTENT_ADVICE = "1", "4"

_READING_LEVEL = re.compile(r"(?i)\b(?:reading (?:age|level|grade)|grades?\b|lexile)[^;.,]*")
_AGES = re.compile(r"(?i)((?:\b(?:up to|under) )?\bage[sd]?\b[^;(]{0,40})")
_WORDED_AGES = re.compile(r"(?i)\d\+? *(?:months|years|(?:and|&) (?:up|over|under))|\b(?:up to|under) \d")
_FICTION = re.compile(
    r"(?<!non-)(?<!non )\b(fiction|novels|short stories|fiktionale darstellung|romans|novelas?)\b",
    re.IGNORECASE,
)


def read_binary(source: Source) -> Iterator[Item]:
    return _items(marc_records.binary_pieces(source), lambda data: marc_records.parse_binary(data).decoded())


def read_xml(source: Source) -> Iterator[Item]:
    records = marc_records.xml_records(source)
    return _items(records, lambda data: marc_records.parse_xml(records.parse(data)))


def _items(pieces: Iterable[Piece], parse: Callable[[bytes], MarcRecord]) -> Iterator[Item]:
    return items_of(pieces, lambda piece: item(piece.position, parse(piece.data)))


def item(position: int, record: MarcRecord) -> Item:
    if kind := _NOT_BIBLIOGRAPHIC.get(record.leader[6]):
        return Rejection(position, f"This is {kind} record. Only bibliographic records describe books.")
    if record.all("200") and not record.all("245"):
        return Rejection(position, "This is a UNIMARC record (its title is in 200). Convert it to MARC 21.")
    document = _document(_in_original_script(record))
    book = Record(position, document, fields=CATALOGUE_FIELDS)
    if not has_id(document):
        book = with_author(replace(book, former_id=_former_id(record)), _author(record))
    if record.leader[5] != "d":
        return book
    if document.id or document.isbn or document.title:
        book = identified(book)
        assert book.document.id
        return Deletion(position, book.document.id, document.isbn, document.title, book.former_id)
    return Rejection(position, "A deletion needs a control number (001) or an ISBN.")


def links(field: Field) -> set[str]:
    """The link numbers in $8, which is written `number[.sequence]\\type`."""
    return {found[1] for value in field.all("8") if (found := re.match(r"\s*0*(\d{1,9})", value))}


def field_scheme(field: Field) -> str | None:
    """The scheme of a field that holds a class number or a subject heading."""
    if field.tag in _CLASS_FIELDS:
        return _CLASS_FIELDS[field.tag]
    if field.tag in _HEADING_FIELDS and field.indicators[1] in schemes.MARC_THESAURI:
        return schemes.MARC_THESAURI[field.indicators[1]]
    if field.tag in ("072", "084", *_HEADING_FIELDS):
        return schemes.scheme_key(field.first("2").partition("/")[0].strip(" .")) or "local"
    return None


def field_labels(field: Field) -> Iterator[tuple[str, str]]:
    scheme = field_scheme(field)
    if scheme and field.tag in _HEADING_FIELDS:
        identifier = _authority_id(field, scheme)
        yield from ((scheme, term) for term in ([identifier] if identifier else map(phrase, field.all("a"))))
    elif scheme:
        yield from ((scheme, markup.tidy(code)) for code in field.all("a"))


def _document(record: MarcRecord) -> Document:
    number, agency = markup.tidy(record.control("001")), markup.tidy(record.control("003"))
    fixed = record.control("008").ljust(40)
    # Positions 22 and 33 of the 008 mean other things in maps, music and serials.
    is_book = record.leader[6] in "at" and record.leader[7] not in "bis"
    by_people = _without_machine_made(record)
    subjects = schemes.labels(
        (scheme, code)
        for field in by_people
        for scheme, code in field_labels(field)
        # Without a number it is a shelf's name, such as AUS or FIC.
        if not (field.tag == "090" and code.isalpha())
    )
    values, inferred = trade_values(
        subjects,
        _AUDIENCES.get(fixed[22]) if is_book else None,
        age_range(field for field in by_people if field.tag == "521"),
        _form(fixed[33] if is_book else " ", by_people, subjects),
    )
    title = next(iter(record.all("245")), Field("245"))
    summaries = [
        field for field in record.all("520") if field.indicators[0] not in (_REVIEW, _CONTENT_ADVICE)
    ]
    stated_language = next((field.first("a")[:3] for field in record.all("041")), "")
    other_formats = list(dict.fromkeys(_isbns(record.all("776"), "z")))
    metadata = {WORK: other_formats, FROM_SUBJECTS: inferred}
    return Document(
        id=(f"({agency}){number}" if agency else number) if number else None,
        title=_title(record, "ap") or _title(record, "kp") or _other_title(record),
        subtitle=phrase(" ".join(title.all("b"))) or None,
        toc=tuple(filter(None, map(without_numbering, contents(record.all("505"))))),
        description="\n".join(markup.distinct(markup.one_line(" ".join(f.all("ab"))) for f in summaries))
        or None,
        language=language_of(fixed[35:38] if fixed[35:38].isalpha() else "") or language_of(stated_language),
        isbn=next(_isbns(record.all("020"), "a"), None),
        keywords=markup.distinct(phrase(term) for f in by_people if f.tag == "653" for term in f.all("a")),
        series=next((phrase(field.first("a")) for field in record.all("490", "440", "830")), None) or None,
        subjects=subjects,
        metadata={key: value for key, value in metadata.items() if value},
        **values,
    )


def _title(record: MarcRecord, codes: str) -> str:
    parts = (part for field in record.all("245")[:1] for part in field.all(codes))
    return ". ".join(filter(None, map(phrase, parts)))


def _other_title(record: MarcRecord) -> str | None:
    titles = (phrase(field.first("a")) for tag in ("246", "240", "130", "740") for field in record.all(tag))
    return next(filter(None, titles), None)


def _in_original_script(record: MarcRecord) -> MarcRecord:
    """With the 880s in place of the romanised title, series, contents and summary that they are linked to."""
    originals = [
        field._replace(tag=tag)
        for field in record.all("880")
        if (tag := field.first("6")[:3]) in ("245", "490", "505", "520") and field.all("atk")
    ]
    if not originals:
        return record
    tags = {field.tag for field in originals}
    kept = [f for f in record.fields if not (f.tag in tags and (f.tag == "245" or f.first("6")))]
    return MarcRecord(record.leader, originals + kept)


def _former_id(record: MarcRecord) -> str:
    """The id in release 0.2.0, which read these values otherwise."""
    fields = [_with_one_heading(f) if f.tag in _HEADING_FIELDS else f for f in record.fields]
    document = _document(MarcRecord(record.leader, fields))
    isbns = (written_isbn(each) for field in record.all("020") for each in field.all("a"))
    then = replace(
        document,
        title=_title(record, "ap"),
        toc=tuple(contents(record.all("505"))),
        isbn=next(filter(None, isbns), None),
    )
    return former_id(then)


def _with_one_heading(field: Field) -> Field:
    return field._replace(
        subfields=[("a", field.first("a")), *(each for each in field.subfields if each[0] != "a")]
    )


def _author(record: MarcRecord) -> str:
    names = [field.first("a") for field in record.all("100", "110", "111")]
    names += [field.first("c") for field in record.all("245")]
    names += [field.first("a") for field in record.all("700", "710")]
    return next(filter(None, map(phrase, names)), "")


def _without_machine_made(record: MarcRecord) -> list[Field]:
    """An 883 with first indicator 2 says that a person made the fields that it is linked to."""
    notes = [f for f in record.all("883") if f.indicators[0] != "2" or schemes.is_ours(f.first("a"))]
    machine_made = {link for note in notes for link in links(note)}
    return [field for field in record.fields if not (machine_made and links(field) & machine_made)]


def _isbns(fields: list[Field], code: str) -> Iterator[str]:
    return filter(None, (isbn13(value) for field in fields for value in field.all(code)))


def _authority_id(field: Field, scheme: str) -> str | None:
    """Vocabularies that are published as linked data name their subjects by id, and the others by heading."""
    for value in map(str.strip, field.all("0")):
        if scheme == "gnd" and (found := re.match(r"(?:\(DE-588\)|https?://d-nb\.info/gnd/)(\S+)", value)):
            return found[1]
        if scheme not in ("gnd", "fast", *schemes.MARC_THESAURI.values()) and value.startswith("http"):
            return value
    return None


def _form(literary_form: str, fields: list[Field], subjects: schemes.Labels) -> Form | None:
    genres = [
        term for f in fields if f.tag.startswith("6") for term in f.all("av" if f.tag == "655" else "v")
    ]
    classed_as_fiction = any("fic" in field.first("a").lower() for field in fields if field.tag == "082")
    if literary_form in "1fj" or classed_as_fiction or any(map(_FICTION.search, genres)):
        return "fiction"
    # Many systems fill in 0, "not fiction", by default, so it is not believed of literature.
    literature = any(code.startswith("8") for code in subjects.get("ddc", ())) or any(
        re.match("P[NQRSTZ]", code) for code in subjects.get("lcc", ())
    )
    return (
        "non-fiction" if literary_form == "0" and not literature and not schemes.form_from(subjects) else None
    )


def age_range(notes: Iterable[Field]) -> str | None:
    """The interest age in 521 notes, which may give grades and reading levels instead."""
    for note in notes:
        text = _READING_LEVEL.sub("", note.first("a"))
        if found := _AGES.search(text):
            text = found[1]
        elif note.indicators[0] != "1" and (note.indicators[0] in "02" or not _WORDED_AGES.search(text)):
            continue
        if ages := age_limits(text):
            return f"{ages[0]}+" if ages[1] in (None, ages[0]) else f"{ages[0]}-{ages[1]}"
    return None
