"""Subjects, readers and keywords into a MARC record, each linked through $8 to an 883 that names us."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, count

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.books import markup, schemes
from pressmark.formats.books.marc import bibliographic as marc
from pressmark.formats.books.marc import records as marc_records
from pressmark.formats.books.marc.punctuation import phrase
from pressmark.formats.books.marc.records import Field, MarcRecord
from pressmark.formats.books.streams.xml_records import Piece, XmlRecords
from pressmark.formats.enrich import subdivisions
from pressmark.formats.enrich.headings import Heading, Scheme
from pressmark.formats.enrich.report import Outcome
from pressmark.formats.enrich.rules import Plan, Planner, Stated
from pressmark.formats.enrich.splicing import Node, Span, spliced
from pressmark.formats.records import Record

_CATEGORIES = ("thema", "bic", "bisac")
_THESAURI = {name: indicator for indicator, name in schemes.MARC_THESAURI.items()}
_HEADINGS = ("gnd", "yso", "stw", "fast", "aat", "eurovoc", "rameau", "sears", "agrovoc", *_THESAURI)
_SUBDIVIDED = ("fast", "sears", *_THESAURI)
_CLASS_FIELDS = {"lcc": "050", "nlm": "060"}
_DEWEY_EDITION = "23"
_AUDIENCE_TERMS = {"children": "Children", "teen": "Teenagers", "adult": "Adults"}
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
    planner: Planner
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
        fields = dict(enumerate(record.fields))
        notes = {
            i: marc.links(f) for i, f in fields.items() if f.tag == "883" and schemes.is_ours(f.first("a"))
        }
        our_links = set().union(*notes.values())
        ours = {i for i, f in fields.items() if f.tag != "883" and marc.links(f) & our_links}
        theirs = [field for index, field in fields.items() if index not in ours]
        by_us = {marc.field_scheme(fields[index]) or "" for index in ours}
        stated = replace(self._stated(theirs, item.document), by_us=by_us)
        if (plan := self.planner.plan(item, stated)) is None:
            return None

        renewed = {_source_key(each.scheme) for each in plan.schemes}
        remove = {
            i for i in ours if marc.field_scheme(fields[i]) in renewed or _facet(fields[i]) in plan.renewed
        }
        remove |= {i for i, f in fields.items() if i not in ours and plan.withdraws(marc.field_labels(f))}
        overruled = {"audience": plan.audience, "interest_age": plan.ages}
        remove |= {index for index, field in fields.items() if overruled.get(_facet(field))}
        still_used = set().union(*(marc.links(fields[index]) for index in ours - remove))
        remove |= {index for index, links in notes.items() if not links & still_used}
        kept = {index: field for index, field in fields.items() if index not in remove}
        taken = {link for field in kept.values() for link in marc.links(field)}
        free_links = (f"{number}\\p" for number in count(1) if str(number) not in taken)
        new = []
        for (field, heading), link in zip(_new_fields(plan), free_links, strict=False):
            new += [field._replace(subfields=[("8", link), *field.subfields]), self._note(heading, link)]
        add = [(_place(field.tag, kept), field) for field in sorted(new, key=lambda field: field.tag)]
        return _Edit(remove, add, plan.subject_count, plan.warnings)

    def _stated(self, fields: list[Field], document: Document) -> Stated:
        codes = {}
        for scheme in self.planner.schemes:
            in_scheme = [field for field in fields if marc.field_scheme(field) == _source_key(scheme)]
            labels = schemes.labels(pair for field in in_scheme for pair in marc.field_labels(field))
            whole = ["--".join(map(phrase, field.all("avxyz"))) for field in in_scheme if field.tag > "6"]
            codes[scheme.key] = [*chain(*labels.values()), *whole]
        facets = set(map(_facet, fields))
        if document.audience and not document.is_inferred("audience"):
            facets.add("audience")
        return Stated(codes, facets)

    def _note(self, heading: Heading | None, link: str) -> Field:
        helped = f" with {heading.model}" if heading and heading.model else ""
        subfields = [("8", link), ("a", schemes.OUR_NAME + helped)]
        if heading and heading.confidence is not None:
            subfields.append(("c", f"{round(min(max(heading.confidence, 0), 1), 3):g}"))
        # The first indicator: fully or partly machine-generated.
        indicators = "1 " if heading and heading.confirmed else "0 "
        return Field("883", indicators, [*subfields, ("d", f"{self.today:%Y%m%d}")])


def _source_key(scheme: Scheme) -> str:
    """The scheme as the reader will find it in $2, where a slash starts the language or edition."""
    return scheme.key.replace("/", "-").strip(".")


def _facet(field: Field) -> str:
    """Which of the facets the field gives, if any."""
    if field.tag == "521":
        return "interest_age" if marc.age_range([field]) else ""
    return {"385": "audience", "653": "keywords"}.get(field.tag, "")


def _new_fields(plan: Plan) -> Iterator[tuple[Field, Heading | None]]:
    for wanted in plan.schemes:
        for heading in wanted.subjects + wanted.qualifiers:
            yield _subject(wanted.scheme, heading), heading
    if plan.audience:
        yield Field("385", "  ", [("a", _AUDIENCE_TERMS[plan.audience]), ("2", "lcdgt")]), None
    if plan.ages:
        youngest, oldest = plan.ages
        yield (
            Field("521", "1 ", [("a", f"{youngest:03}-" + ("up." if oldest is None else f"{oldest:03}."))]),
            None,
        )
    if plan.keywords:
        yield Field("653", "  ", [("a", keyword) for keyword in plan.keywords]), None


def _subject(scheme: Scheme, heading: Heading) -> Field:
    key, code = _source_key(scheme), ("a", heading.code)
    source = ("2", schemes.MARC_SOURCES.get(key, key))
    edition = markup.tidy(scheme.version or "")
    if key in _CLASS_FIELDS:
        return Field(_CLASS_FIELDS[key], " 4", [code])
    if key == "ddc":
        return Field("082", "04", [code, ("2", edition or _DEWEY_EDITION)])
    if key == "udc":
        return Field("080", "  ", [code, ("2", edition)] if edition else [code])
    if key in _CATEGORIES:
        return Field("072", " 7", [code, source])
    is_uri = bool(_URI.match(heading.code))
    if (scheme.kind or ("headings" if key in _HEADINGS or is_uri else "classes")) == "classes":
        return Field("084", "  ", [code, source])
    text = heading.label or heading.code
    subfields = subdivisions.subfields(text) if key in _SUBDIVIDED else [("a", text)]
    if text != heading.code:
        number = heading.code.removeprefix("gnd:")
        subfields.append(("0", heading.code if is_uri else f"({'DE-588' if key == 'gnd' else key}){number}"))
    indicator = _THESAURI.get(key)
    return Field("650", f" {indicator or 7}", subfields if indicator else [*subfields, source])


def _place(tag: str, fields: dict[int, Field]) -> int:
    """After the last field whose tag is not higher, so that people's subjects stay first."""
    earlier = (index + 1 for index, field in fields.items() if field.tag <= tag)
    return max(earlier, default=0)


def _node(field: Field) -> Node:
    subfields = [Node("subfield", value, {"code": code}) for code, value in field.subfields]
    return Node(
        "datafield", subfields, {"tag": field.tag, "ind1": field.indicators[0], "ind2": field.indicators[1]}
    )
