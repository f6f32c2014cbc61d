"""Subjects into a MARC record, each linked through $8 to an 883 that says where it came from."""

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import count

from pressmark.errors import InputError
from pressmark.formats.books import markup, schemes
from pressmark.formats.books.marc import bibliographic as marc
from pressmark.formats.books.marc import records as marc_records
from pressmark.formats.books.marc.records import Field, MarcRecord
from pressmark.formats.books.streams.xml_records import Piece, XmlRecords
from pressmark.formats.enrich.headings import Heading, Scheme, SubjectsOf, plan
from pressmark.formats.enrich.report import Outcome
from pressmark.formats.enrich.splicing import Node, Span, spliced
from pressmark.formats.identity import identified
from pressmark.formats.records import Record

_CATEGORIES = ("thema", "bic", "bisac")
_THESAURI = {name: indicator for indicator, name in schemes.MARC_THESAURI.items()}
_HEADINGS = ("gnd", "yso", "stw", "fast", "aat", "eurovoc", "rameau", "sears", "agrovoc", *_THESAURI)
_URI = re.compile(r"https?://")


@dataclass(frozen=True)
class _Edit:
    remove: set[int]
    add: list[tuple[int, Field]]
    """Each new field, with the index of the field that it goes before."""
    subjects: int
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class MarcEnricher:
    subjects_of: SubjectsOf
    scheme: Scheme
    today: date

    def binary(self, piece: Piece) -> Outcome:
        record = marc_records.parse_binary(piece.data)
        edit = self._edit(piece.position, record.decoded())
        if not edit or not (edit.remove or edit.add):
            return Outcome(piece.data)
        fields = []
        for index in range(len(record.fields) + 1):
            fields += [record.encoded(field) for place, field in edit.add if place == index]
            if index not in edit.remove:
                fields += record.fields[index : index + 1]
        try:
            return Outcome(replace(record, fields=fields).to_bytes(), edit.subjects, edit.warnings)
        except InputError as error:
            return Outcome(piece.data, warnings=(str(error),))

    def xml(self, records: XmlRecords, piece: Piece) -> Outcome:
        element = records.parse(piece.data)
        edit = self._edit(piece.position, marc_records.parse_xml(element))
        if not edit:
            return Outcome(piece.data)
        places = [index for index, child in enumerate(element) if child.tag in ("controlfield", "datafield")]
        places.append(places[-1] + 1 if places else len(element))
        add = [(places[index], _node(field)) for index, field in edit.add]
        remove = {places[index] for index in edit.remove}
        data = spliced(piece.data, Span(0, len(piece.data)), remove, add, records.encoding)
        return Outcome(data, edit.subjects, edit.warnings)

    def _edit(self, position: int, record: MarcRecord) -> _Edit | None:
        item = marc.item(position, record)
        if not isinstance(item, Record):
            return None
        item = identified(item)
        document = item.document
        if (headings := self.subjects_of(item)) is None:
            return None
        remove = self._ours(record)
        kept = {index: field for index, field in enumerate(record.fields) if index not in remove}
        in_scheme = [field for field in kept.values() if marc.field_scheme(field) == self._source_key]
        labels = schemes.labels(pair for field in in_scheme for pair in marc.field_labels(field))
        wanted = plan(document, headings, self.scheme, {code for codes in labels.values() for code in codes})
        taken = {link for field in kept.values() for link in marc.links(field)}
        free_links = (f"{number}\\p" for number in count(1) if str(number) not in taken)
        qualifiers = [Heading(wanted.age_qualifier)] if wanted.age_qualifier else []
        fields = []
        for heading, link in zip(wanted.headings + qualifiers, free_links, strict=False):
            subject = self._subject(heading)
            fields += [
                subject._replace(subfields=[("8", link), *subject.subfields]),
                self._note(heading, link),
            ]
        add = [(_place(field.tag, kept), field) for field in sorted(fields, key=lambda field: field.tag)]
        return _Edit(remove, add, len(wanted.headings), wanted.warnings)

    @property
    def _source_key(self) -> str:
        """The scheme as the reader will find it in $2, where a slash starts the language or edition."""
        return self.scheme.key.replace("/", "-").strip(".")

    def _ours(self, record: MarcRecord) -> set[int]:
        """Our fields in this scheme, and the 883s that point to nothing else."""
        fields = dict(enumerate(record.fields))
        notes = {
            i: marc.links(f) for i, f in fields.items() if f.tag == "883" and schemes.is_ours(f.first("a"))
        }
        our_links = set().union(*notes.values())
        linked = {
            i: links for i, f in fields.items() if f.tag != "883" and (links := marc.links(f) & our_links)
        }
        subjects = {index for index in linked if marc.field_scheme(fields[index]) == self._source_key}
        still_used = set().union(*(links for index, links in linked.items() if index not in subjects))
        return subjects | {index for index, links in notes.items() if not links & still_used}

    def _subject(self, heading: Heading) -> Field:
        key, code = self._source_key, ("a", heading.code)
        source = ("2", schemes.MARC_SOURCES.get(key, key))
        if key == "lcc":
            return Field("050", " 4", [code])
        if key == "ddc":
            edition = markup.tidy(self.scheme.version or "")
            return Field("082", "04", [code, ("2", edition)] if edition else [code])
        if key in _CATEGORIES:
            return Field("072", " 7", [code, source])
        is_uri = bool(_URI.match(heading.code))
        if (self.scheme.kind or ("headings" if key in _HEADINGS or is_uri else "classes")) == "classes":
            return Field("084", "  ", [code, source])
        subfields = [("a", heading.label or heading.code)]
        if heading.label and heading.label != heading.code:
            number = heading.code.removeprefix("gnd:")
            subfields.append(
                ("0", heading.code if is_uri else f"({'DE-588' if key == 'gnd' else key}){number}")
            )
        indicator = _THESAURI.get(key)
        return Field("650", f" {indicator or 7}", subfields if indicator else [*subfields, source])

    def _note(self, heading: Heading, link: str) -> Field:
        subfields = [("8", link), ("a", schemes.OUR_NAME)]
        if heading.confidence is not None:
            subfields.append(("c", f"{round(min(max(heading.confidence, 0), 1), 3):g}"))
        # The first indicator: fully or partly machine-generated.
        return Field("883", "1 " if heading.confirmed else "0 ", [*subfields, ("d", f"{self.today:%Y%m%d}")])


def _place(tag: str, fields: dict[int, Field]) -> int:
    """After the last field whose tag is not higher, so that people's subjects stay first."""
    earlier = (index + 1 for index, field in fields.items() if field.tag <= tag)
    return max(earlier, default=0)


def _node(field: Field) -> Node:
    subfields = [Node("subfield", value, {"code": code}) for code, value in field.subfields]
    return Node(
        "datafield", subfields, {"tag": field.tag, "ind1": field.indicators[0], "ind2": field.indicators[1]}
    )
