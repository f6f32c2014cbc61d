"""The rules of writing, and what is written besides subjects."""

import csv

import pytest
from lxml import etree

from pressmark.formats.enrich import Enrichment, Heading, Scheme
from pressmark.formats.subject_tables import write_subjects
from tests.formats.builders import (
    ages,
    audience,
    detail,
    fixed_field,
    marc,
    marc_record,
    onix,
    onix_2,
    product,
    product_2,
    subject,
)
from tests.formats.enrich.test_marc import FORMS, LINES, lines_of
from tests.formats.enrich.test_onix import PLAIN, main_of, schema, subjects_in

WHOLE = {
    "also": {"bisac": ["JNF037070"]},
    "audience": "children",
    "interest_age": "8-12",
    "keywords": ["lava", "ash; dust"],
}
RESULT = {
    "qualifiers": [{"id": "1DST", "label": "Italy", "confidence": 0.9}],
    "facets": {"audience": {"value": "children"}, "interest_age": {"value": "8-12"}},
    "keywords": ["lava", "ash"],
}


def coded(*stated):
    return onix(product(detail(*stated)))


def ours(data):
    return [code for _, code, _, source in subjects_in(data) if source]


def texts(data, name):
    return [each.text for each in etree.fromstring(bytes(data)).iter("{*}" + name)]


@pytest.mark.parametrize(
    ("scheme", "number", "there", "ancestors", "other"),
    [
        ("thema", "93", "WBVS2", ["WBVS", "WB"], "WBVS1"),
        ("bisac", "10", "FIC022020", ["FIC022000", "FIC000000"], "FIC031000"),
        ("ddc", "01", "547/.2", ["547", "540", "500"], "547.21"),
        ("ddc", "01", "005.1", ["000", "005"], "050"),
        ("lcc", "03", "QD251.3 .B7", ["QD", "Q", "QD251", "QD241-441"], "QD25"),
        ("lcc", "03", "DAW1001", ["D"], "DA"),
        ("udc", "09", "551.21", ["55", "551.2"], "552"),
    ],
)
def test_an_ancestor_of_a_code_that_is_there_adds_nothing(enriched, scheme, number, there, ancestors, other):
    feed = coded(subject(number, there))
    for code in ancestors:
        assert enriched(feed, code, scheme=scheme) == feed.encode()
    assert ours(enriched(feed, other, scheme=scheme)) == [other]


def test_ancestors_in_marc_in_a_house_scheme_and_among_our_own(enriched):
    record = marc("050 00$aQD251.3", "082 04$a547.2", "245 10$aCarbon", "650  0$aCarbon$xAnalysis.")
    for scheme, code in ("lcc", "QD"), ("ddc", "547"), ("lcsh", "Carbon"), ("lcsh", "Carbon -- Analysis"):
        assert enriched(record, code, scheme=scheme) == record
    house = Scheme("proprietary", ancestors=lambda code: ["food"] if code == "bread" else [])
    assert ours(enriched(coded(subject("24", "bread")), "food", "wine", scheme=house)) == ["wine"]
    assert main_of(enriched(PLAIN, "FB", "FBA")) == ours(enriched(PLAIN, "FB", "FBA")) == ["FBA"]


@pytest.mark.parametrize(
    "stated",
    [subject("93", "FBA", main=True), subject("93", "FBA"), subject("10", "FIC019000"), audience("01")],
)
def test_nothing_for_children_goes_into_an_adult_record(enriched, stated):
    result = enriched(coded(stated), "YFB", "FV", **{**WHOLE, "keywords": None})
    assert (ours(result), texts(result, "AudienceRangeValue")) == (["FV"], [])
    assert "02" not in texts(result, "AudienceCodeValue")
    assert "YFB" in result.report.warnings[0]["reason"]


def test_our_own_subjects_do_not_contradict_the_main_one(enriched):
    assert ours(enriched(PLAIN, "FBA", "YFB")) == ["FBA"]
    assert ours(enriched(PLAIN, "JUV002000", "FIC019000", scheme="bisac")) == ["JUV002000"]
    assert ours(enriched(coded(subject("93", "WBVS")), "FBA", "WBA")) == ["WBA"]
    assert ours(enriched(coded(subject("10", "FIC019000")), Heading("YFB", confirmed=True))) == ["YFB"]


def test_themes_and_special_features_are_never_the_main_subject(enriched):
    assert main_of(enriched(PLAIN, "FXD", "FYB", "FBA")) == ["FBA"]
    result = enriched(PLAIN, "FXD")
    assert (main_of(result), "FX" in result.report.warnings[0]["reason"]) == ([], True)


def test_a_book_has_three_bisac_codes_at_most(enriched):
    result = enriched(
        coded(subject("10", "SCI082000")), "NAT009000", "SCI031000", "TRV009000", scheme="bisac"
    )
    assert ours(result) == ["NAT009000", "SCI031000"]


@pytest.mark.parametrize(
    ("scheme", "code", "field"),
    [
        ("udc", "551.21", r"080   $81\p$a551.21"),
        ("nlm", "WB 100", r"060  4$81\p$aWB 100"),
        ("ddc", "551", r"082 04$81\p$a551$223"),
        (
            "lcsh",
            "Salt mines -- Poland -- History -- 18th century -- Maps",
            r"650  0$81\p$aSalt mines$zPoland$xHistory$y18th century$vMaps",
        ),
    ],
)
def test_marc_fields(enriched, scheme, code, field):
    result = enriched(marc(*LINES), code, scheme=scheme)
    assert field in lines_of(result)
    assert enriched(result, scheme=scheme) == marc(*LINES)


@pytest.mark.parametrize("release", ["2.1", "3.0", "3.1"])
def test_the_whole_record_in_onix(enriched, book, release):
    feed = onix_2(product_2()) if release == "2.1" else onix(product(detail()), release=release)
    result = enriched(feed, "YNV", "1DST", **WHOLE)
    schema(release).assertValid(etree.fromstring(bytes(result)))
    assert {("94", "1DST"), ("98", "5AJ"), ("20", None)} <= {each[:2] for each in subjects_in(result)}
    assert "JNF037070" in texts(result, "BASICMainSubject") + main_of(result)
    assert (texts(result, "AudienceCodeValue"), texts(result, "AudienceRangeValue")) == (["02"], ["8", "12"])
    assert texts(result, "SubjectHeadingText") == ["lava; ash dust"]
    assert book(result) == book(feed)
    assert enriched(result, "YNV", "1DST", **WHOLE) == result


@FORMS
def test_the_whole_record_in_marc(enriched, book, write):
    data = write(marc_record(*LINES))
    result = enriched(data, "YNV", "1DST", **WHOLE)
    assert [line[:6] + line[11:] for line in lines_of(result) if "$8" in line and line < "883"] == [
        "072  7$aYNV$2thema",
        "072  7$a1DST$2thema",
        "072  7$a5AJ$2thema",
        "072  7$aJNF037070$2bisacsh",
        "385   $aChildren$2lcdgt",
        "521 1 $a008-012.",
        "653   $alava$aash dust",
    ]
    assert book(result) == book(data)
    assert enriched(result, "YNV", "1DST", **WHOLE) == result


def test_a_records_own_audience_age_and_keywords_stand_unless_asked(enriched):
    feed = coded(subject("20", "Lava"), audience("03"), ages("12", "16"))
    kept = enriched(feed, "YNV", **WHOLE)
    asked = enriched(feed, "YNV", **WHOLE, always=("audience", "interest_age", "keywords"))
    names = ("SubjectHeadingText", "AudienceCodeValue", "AudienceRangeValue")
    assert [texts(kept, name) for name in names] == [["Lava"], ["03"], ["12", "16"]]
    assert [texts(asked, name) for name in names] == [["Lava", "ash dust"], ["02"], ["8", "12"]]
    record = marc(fixed_field(audience="j"), "245 10$aAsh", "521   $aAges 5-7.", "653   $atuff")
    assert enriched(record, **{**WHOLE, "also": {}}) == record


@pytest.mark.parametrize(("word", "count"), [("ash", 20), ("Ü" * 40, 5)])
def test_keywords_keep_to_the_limits(enriched, word, count):
    [text] = texts(enriched(PLAIN, keywords=[f"{word} {n}" for n in range(10, 40)]), "SubjectHeadingText")
    assert len(text.split("; ")) == count


def test_a_result_gives_its_facets_only_with_subjects():
    subjects = {"Thema": [Heading("YNV")], "bisac": [Heading("JNF037070")]}
    qualified = {**subjects, "Thema": [Heading("YNV"), Heading("1DST", "Italy", 0.9)]}
    assert Enrichment.of_result(RESULT, subjects) == Enrichment(
        qualified, "children", "8-12", ["lava", "ash"]
    )
    assert Enrichment.of_result(RESULT, {"thema": []}) == Enrichment({"thema": []})


def test_the_whole_record_in_a_table(tmp_path):
    book = {"document": "1", "isbn": None, "title": "Ash", "state": "accepted", "scheme": "thema", **RESULT}
    book |= {"classifier": "general@1", "subjects": [], "schemes": {"bisac": [{"id": "JNF037070"}]}}
    write_subjects([book], tmp_path / "t.csv", "csv", ["bisac"])
    [row] = csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    names = ("qualifiers", "audience", "interest_age", "keywords", "bisac_code")
    assert [row[f"pressmark_{n}"] for n in names] == [
        "1DST",
        "children",
        "8-12 years",
        "lava; ash",
        "JNF037070",
    ]


def test_a_cataloguers_codes_go_out_as_given_whatever_the_record_says_of_its_readers(enriched):
    given = [Heading(code, confirmed=True) for code in ("WBVS", "YNPC")]
    data = enriched(coded(audience("02")), *given)
    assert ours(data) == ["WBVS", "YNPC"]
    assert etree.fromstring(bytes(data)).findtext(".//{*}Subject[{*}MainSubject]/{*}SubjectCode") == "WBVS"
