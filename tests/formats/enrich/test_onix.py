import gzip
import re
from functools import cache
from pathlib import Path

import onixcheck
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree

from pressmark.errors import InputError
from pressmark.formats.books import markup
from pressmark.formats.books.onix.tags import REFERENCE_NAMES
from pressmark.formats.enrich import Heading, Scheme, enrich, enriched_type
from pressmark.formats.enrich.onix import _ORDER_2, _ORDER_3
from tests.conftest import REPOSITORY
from tests.formats.builders import (
    ages,
    audience,
    collateral,
    detail,
    onix,
    onix_2,
    product,
    product_2,
    subject,
    tags,
)

PLAIN = onix(product(detail()))
SCHEMES = [
    Scheme("thema", "1.6"),
    Scheme("bisac", "2025"),
    Scheme("bic"),
    Scheme("ddc"),
    Scheme("fast"),
    Scheme("Our shelves", "2"),
]
XSD = "{http://www.w3.org/2001/XMLSchema}"


def schema_file(release, style):
    return next(
        (Path(onixcheck.__file__).parent / "schema" / f"xsd{release}").glob(f"*{release}_{style}.xsd")
    )


@cache
def schema(release, style="reference"):
    """onixcheck's own schemas, compiled once: it would compile them again for each file."""
    return etree.XMLSchema(file=str(schema_file(release, style)))


def subjects_in(data):
    """(scheme, code, main, source) of each Subject composite."""
    return [
        (
            each.findtext("{*}SubjectSchemeIdentifier"),
            each.findtext("{*}SubjectCode"),
            each.find("{*}MainSubject") is not None,
            each.get("sourcename"),
        )
        for each in etree.fromstring(bytes(data)).iter("{*}Subject")
    ]


def main_of(data):
    return [code for _, code, main, _ in subjects_in(data) if main]


def test_subjects_are_marked_and_the_best_is_the_main_one(enriched):
    result = enriched(PLAIN, "RBC", "WNR")
    assert subjects_in(result) == [("93", "RBC", True, "Pressmark"), ("93", "WNR", False, "Pressmark")]
    assert (result.report.records, result.report.enriched, result.report.subjects) == (1, 1, 2)


def test_peoples_subjects_are_kept_and_keep_their_place(enriched):
    theirs = onix(product(detail(subject("93", "WNR", main=True), subject("10", "SCI082000", main=True))))
    assert subjects_in(enriched(theirs, "RBC", "WNR")) == [
        ("93", "WNR", True, None),
        ("10", "SCI082000", True, None),
        ("93", "RBC", False, "Pressmark"),
    ]
    assert main_of(enriched(onix(product(detail(subject("10", "SCI082000", main=True)))), "RBC")) == [
        "SCI082000",
        "RBC",
    ]


def test_a_house_scheme(enriched):
    result = enriched(PLAIN, Heading("7", "Rocks & <stones>"), scheme=Scheme("Our shelves", "2"))
    [added] = etree.fromstring(bytes(result)).iter("{*}Subject")
    assert [each.text for each in added] == [None, "24", "Our shelves", "2", "7", "Rocks & <stones>"]


def test_fictions_main_subject_is_in_f(enriched):
    novel = onix(product(detail(subject("10", "FIC022000"))))
    assert main_of(enriched(novel, "RBC", "FF")) == ["FF"]
    result = enriched(novel, "RBC")
    assert (main_of(result), "in F" in result.report.warnings[0]["reason"]) == ([], True)


def test_a_childrens_book_has_y_and_its_age(enriched):
    young = onix(product(detail(audience("02"), ages("8", "12"))))
    assert [each[:3] for each in subjects_in(enriched(young, "RBC", "YNV"))] == [
        ("93", "YNV", True),
        ("93", "RBC", False),
        ("98", "5AJ", False),
    ]
    aged = onix(product(detail(subject("98", "5AH"), audience("02"), ages("8", "12"))))
    assert [code for _, code, *_ in subjects_in(enriched(aged, "YNV"))] == ["5AH", "YNV"]
    assert (
        "interest age" in enriched(onix(product(detail(audience("02")))), "YNV").report.warnings[0]["reason"]
    )


def test_a_later_pass_replaces_ours_in_its_scheme_only(enriched):
    young = onix(product(detail(audience("02"), ages("8", "12"))))
    both = enriched(enriched(young, "551", scheme="ddc"), "YNV")
    assert enriched(both, "YNV") == both
    assert [code for _, code, *_ in subjects_in(enriched(both, "RBC"))] == ["551", "RBC"]


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
@pytest.mark.parametrize("release", ["2.1", "3.0", "3.1"])
def test_valid_stays_valid_and_ours_are_no_labels_and_go_without_trace(enriched, books, release, scheme):
    stated = [[], [subject("20", "magma"), audience("02"), ages("8", "12")]]
    if release == "2.1":
        feed = onix_2(*(product_2(*each, reference=str(len(each))) for each in stated))
    else:
        stated += [[tags(AudienceCode="02")]] * (release == "3.0")
        feed = onix(*(product(detail(*each), reference=str(len(each))) for each in stated), release=release)
    schema(release).assertValid(etree.fromstring(feed.encode()))
    codes = ("JNF037070", "JNF051080") if scheme.name == "bisac" else ("YNV", "RBC")
    result = enriched(feed, *(Heading(code, "Géologie") for code in codes), scheme=scheme)
    assert result.report.subjects == 2 * len(stated)
    schema(release).assertValid(etree.fromstring(bytes(result)))
    assert books(result) == books(feed)
    assert enriched(result, scheme=scheme) == feed.encode()


def test_onixcheck_passes_the_enriched_example(enriched, upload):
    result = enriched((REPOSITORY / "examples" / "feed.xml").read_bytes(), "RBC", "FF", "YFH")
    assert result.report.enriched == 6
    assert onixcheck.validate(str(upload(result))) == []
    assert onixcheck.validate(str(upload(result.replace(b"SubjectCode", b"Code")))) != []


@pytest.mark.parametrize("style", ["reference", "short"])
@pytest.mark.parametrize(("release", "order"), [("2.1", _ORDER_2), ("3.0", _ORDER_3), ("3.1", _ORDER_3)])
def test_every_element_that_follows_the_subjects_in_the_schema_is_known(release, order, style):
    tree = etree.parse(schema_file(release, style))

    def children(node):
        for each in node.iterfind(f".//{XSD}*[@ref]"):
            if each.tag == XSD + "group":
                yield from children(tree.find(f"{XSD}group[@name='{each.get('ref')}']"))
            elif each.tag == XSD + "element":
                yield REFERENCE_NAMES.get(each.get("ref"), each.get("ref"))

    parent = "Product" if release == "2.1" else "DescriptiveDetail"
    names = list(
        children(tree.find(f"{XSD}element[@name='{parent.lower() if style == 'short' else parent}']"))
    )
    assert set(names[names.index(order[0]) :]) <= set(order)


@pytest.mark.parametrize(
    ("declared", "encoding"), [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("ISO-8859-1", "latin-1")]
)
def test_the_file_keeps_its_encoding_and_its_oddities(enriched, declared, encoding):
    odd = "<!-- é --><![CDATA[<b>]]>&#233;"
    feed = onix(product(detail(title=odd), "<Extra a='1' />")).replace("UTF-8", declared)
    data = feed.replace("\n", "\r\n").encode(encoding)
    result = enriched(data, Heading("RBC", "Γη, été"))
    assert etree.fromstring(bytes(result)).findtext(".//{*}SubjectHeadingText") == "Γη, été"
    assert enriched(result) == data


def test_deletions_partial_updates_and_damaged_products_are_copied(enriched):
    feed = onix(
        product(notification="05"),
        product(collateral(("03", "New.")), notification="04"),
        product(detail()).replace("</TitleText>", ""),
    )
    result = enriched(feed, "RBC")
    assert result == feed.encode()
    assert (result.report.unchanged, [each["position"] for each in result.report.rejected]) == (2, [3])


def test_a_record_without_an_answer_keeps_what_it_has(enriched, upload, tmp_path):
    earlier = enriched(PLAIN, "RBC")
    enrich(upload(earlier), tmp_path / "out", lambda _: None, Scheme("thema"))
    assert (tmp_path / "out").read_bytes() == earlier


def test_packed_feeds_come_back_unpacked_and_tables_are_refused(enriched, upload):
    assert enriched(gzip.compress(PLAIN.encode()), "RBC") == enriched(PLAIN, "RBC")
    assert enriched_type(upload(PLAIN)) == ("application/xml", ".xml")
    with pytest.raises(InputError, match="ONIX, MARC or MARCXML"):
        enriched("id,title\n1,Ash\n", "RBC")


@given(st.text(max_size=20), st.text(max_size=20))
@example("\x00", "a\uffff</Subject>")
def test_any_text_stays_text(enriched, name, label):
    result = enriched(PLAIN, Heading("7", label), scheme=Scheme("Our " + name))
    written = etree.fromstring(bytes(result)).findtext(".//{*}SubjectHeadingText")
    assert written == (markup.tidy(label) or None)
    assert enriched(result, scheme=Scheme("Our " + name)) == PLAIN.encode()


def test_samples_change_in_nothing_else_and_stay_valid(enriched, items, shared_data):
    valid = 0
    for path in sorted((shared_data / "formats" / "onix").iterdir()):
        data = path.read_bytes()
        result = enriched(data, "RBC", "FF", "YFH")
        assert result.report.enriched, path.name
        assert items(result) == items(data), path.name
        assert enriched(result) == data, path.name
        release, style = re.match(r"onix(\d\d)_(ref|short)", path.name).groups()
        if "editeur" in path.name:
            rules = schema(".".join(release), style.replace("ref", "reference"))
            if rules.validate(etree.fromstring(data)):
                valid += 1
                rules.assertValid(etree.fromstring(bytes(result)))
    assert valid >= 2
