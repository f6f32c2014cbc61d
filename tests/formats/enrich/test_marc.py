import io

import pymarc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressmark.formats.enrich import Heading, Scheme
from tests.formats.builders import as_marc8, fixed_field, marc, marc_record, marcxml

LINES = ("001 7", "245 10$aVolcanoes", "900   $aLocal")
FORMS = pytest.mark.parametrize("write", [pymarc.Record.as_marc, marcxml], ids=["binary", "xml"])


def lines_of(data):
    """The fields as another library reads them."""
    stream = io.BytesIO(data)
    [record] = pymarc.parse_xml_to_array(stream) if data.startswith(b"<") else pymarc.MARCReader(stream)
    return [
        f"{f.tag} {f.data or ''.join(f.indicators)}" + "".join(f"${code}{text}" for code, text in f.subfields)
        for f in record.fields
    ]


@FORMS
@pytest.mark.parametrize(
    ("scheme", "code", "field"),
    [
        (Scheme("lcc"), "QE521", r"050  4$81\p$aQE521"),
        (Scheme("ddc", "23"), "551.21", r"082 04$81\p$a551.21$223"),
        (Scheme("thema"), "RBC", r"072  7$81\p$aRBC$2thema"),
        (Scheme("bisac"), "SCI082000", r"072  7$81\p$aSCI082000$2bisacsh"),
        (Scheme("Our shelves"), "7", r"084   $81\p$a7$2our-shelves"),
        (Scheme("gnd"), "0000000-1", r"650  7$81\p$aVulkane$0(DE-588)0000000-1$2gnd"),
        (Scheme("lcsh"), "Vulkane", r"650  0$81\p$aVulkane"),
        (Scheme("own"), "http://example.org/1", r"650  7$81\p$aVulkane$0http://example.org/1$2own"),
    ],
)
def test_each_scheme_has_its_field_and_an_883(enriched, book, write, scheme, code, field):
    data = write(marc_record(*LINES))
    result = enriched(data, Heading(code, "Vulkane", 0.8754), scheme=scheme)
    assert lines_of(result) == sorted([*LINES, field, r"883 0 $81\p$aPressmark$c0.875$d20260105"])
    assert book(result) == book(data)
    assert enriched(result, scheme=scheme) == data


@FORMS
def test_peoples_fields_and_links_are_kept_and_a_later_pass_replaces_ours(enriched, write):
    theirs = ["082 04$a551.2/1", r"082 04$81\p$a900", "245 10$aVolcanoes", r"883 0 $81\p$aother"]
    first = enriched(write(marc_record(*theirs)), "551.21", "552", scheme="ddc")
    both = enriched(first, Heading("QE521", confirmed=True), scheme="lcc")
    lines = lines_of(enriched(both, "553", scheme="ddc"))
    assert [line for line in lines if line in theirs] == theirs
    assert [line for line in lines if line not in theirs] == [
        r"050  4$83\p$aQE521",
        r"082 04$82\p$a553$223",
        r"883 1 $83\p$aPressmark$d20260105",
        r"883 0 $82\p$aPressmark$d20260105",
    ]
    assert first.report.subjects == 1


def test_themas_age_qualifier(enriched):
    result = enriched(marc(fixed_field(audience="j"), "245 10$aVolcanoes", "521 1 $a008-012."), "RBC", "YNV")
    assert [line.split("$")[2] for line in lines_of(result) if line.startswith("072")] == [
        "aYNV",
        "aRBC",
        "a5AJ",
    ]


def test_marc_8_stays_marc_8(enriched):
    data = as_marc8(marc("245 10$aGXXologie"), XX=b"\xe2e")
    result = enriched(data, Heading("Été"), scheme="lcsh")
    assert (result[9:10], b"\xe2Et\xe2e" in result) == (b" ", True)
    assert lines_of(result)[:2] == ["245 10$aGéologie", r"650  0$81\p$aÉté"]


def test_damaged_and_overfull_records_are_copied(enriched):
    full = marc("245 10$aAsh", *["500   $a" + "x" * 9973] * 10)
    data = full + b"xxxxx" + marc(*LINES)[5:]
    result = enriched(data, "551", scheme="ddc")
    assert result == data
    assert ("MARCXML" in result.report.warnings[0]["reason"], result.report.damaged) == (True, 1)


@FORMS
@given(label=st.text(max_size=20), name=st.text(max_size=8))
def test_any_text_stays_within_its_subfield(enriched, book, write, label, name):
    data, scheme = write(marc_record(*LINES)), Scheme("Our " + name, kind="headings")
    result = enriched(data, Heading("7", label), scheme=scheme)
    assert [line[:3] for line in lines_of(result)] == ["001", "245", "650", "883", "900"]
    assert book(result) == book(data)
    assert enriched(result, scheme=scheme) == data


def test_samples_change_in_nothing_else(enriched, items, shared_data):
    for path in sorted((shared_data / "formats" / "marc").iterdir()):
        data = path.read_bytes()
        result = enriched(data, "999.9", scheme="ddc")
        assert result.report.enriched, path.name
        assert items(result) == items(data), path.name
        assert enriched(result, scheme="ddc") == data, path.name
