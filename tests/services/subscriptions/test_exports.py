"""Subjects out: tables, and the user's own records handed back."""

import csv
import io
import json

import pymarc
import pytest
from lxml import etree
from python_calamine import CalamineWorkbook

from tests.formats import builders
from tests.harness.books import THEMES, themed_books
from tests.harness.subscriptions import book, vague

ISBN = "9780306406157"


@pytest.fixture
def shelf(subscribe):
    """A book in each state."""
    subscription = subscribe(
        book("accepted", "chess", title="=1+1", isbn=ISBN),
        book("confirmed", "chess"),
        book("deleted", "chess"),
        book("foreign", "volcanoes", language="fr"),
        vague("vague"),
    ).caught_up()
    subscription.confirm("confirmed", "baking", "sailing", "volcanoes")
    subscription.remove("deleted")
    return subscription


def codes(content):
    return {each["document"]: [subject["id"] for subject in each["subjects"]] for each in json.loads(content)}


def onix_codes(content):
    products = etree.fromstring(content).iterfind("{*}Product")
    return {
        each.findtext("{*}RecordReference"): [code.text for code in each.iterfind(".//{*}SubjectCode")]
        for each in products
    }


def product(reference, theme, **options):
    return builders.product(builders.detail(title=THEMES[theme]), reference=reference, **options)


def test_only_accepted_and_confirmed_subjects_go_out_by_default(shelf):
    result, content = shelf.export(format="json")
    expected = {
        "accepted": ["chess"],
        "confirmed": ["baking", "sailing", "volcanoes"],
        "foreign": [],
        "vague": [],
    }
    assert codes(content) == expected
    assert (result["records"], result["subjects"], result["needs_review"]) == (4, 4, 2)
    assert codes(shelf.export(format="json", unreviewed=True)[1]) == {**expected, "foreign": ["volcanoes"]}

    result, content = shelf.export(format="json", scheme="Thema")
    assert codes(content) == {**expected, "accepted": ["WDMG1"], "confirmed": ["WBVS", "RBC"]}
    assert (result["scheme"], result["unmapped"]) == ("thema", 1)


def test_tables_keep_text_as_text_and_bring_no_labels_back(api, shelf):
    _, content = shelf.export(format="csv")
    accepted, confirmed, *_ = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (accepted["title"], accepted["pressmark_code"]) == ("'=1+1", "chess")
    assert (confirmed["pressmark_label"], confirmed["pressmark_other_codes"]) == (
        "Baking",
        "sailing; volcanoes",
    )
    _, workbook = shelf.export(format="xlsx")
    rows = CalamineWorkbook.from_filelike(io.BytesIO(workbook)).get_sheet_by_index(0).to_python()
    assert rows[1][:4] == ["accepted", ISBN, "=1+1", "accepted"]
    for file in (content, workbook):
        again = api.items(f"/v1/corpora/{api.corpus(file=file)}/documents")
        assert [each.get("subjects") for each in again] == [None] * 4


def test_onix_records_find_their_results_by_id_or_isbn_and_others_are_classified(shelf):
    feed = builders.onix(
        product("confirmed", "chess", isbn="9789999990011"),
        product("foreign", "volcanoes", isbn="9789999990028"),
        product("by-isbn", "baking", isbn=ISBN),
        product("stranger", "volcanoes", isbn="9789999990035"),
    )
    result, content = shelf.export(feed, scheme="thema")
    expected = {"confirmed": ["WBVS", "RBC"], "foreign": [], "by-isbn": ["WDMG1"], "stranger": ["RBC"]}
    assert onix_codes(content) == expected
    assert (result["records"], result["enriched"], result["not_in_corpus"]) == (4, 3, 1)

    shelf.confirm("confirmed", "chess")
    assert onix_codes(shelf.export(content, scheme="thema")[1]) == {**expected, "confirmed": ["WDMG1"]}


def test_marc_gets_linked_fields_that_tell_who_chose(api, subscribe):
    records = b"".join(builders.marc(f"001 {name}", f"245 00 $a{THEMES['chess']} {name}") for name in "ab")
    subscription = subscribe(corpus=api.corpus(file=records))
    subscription.confirm("b", "baking")
    _, content = subscription.export(records)
    found = [(record["084"]["a"], record["883"].indicator1) for record in pymarc.MARCReader(content)]
    assert found == [("chess", "0"), ("baking", "1")]


def test_an_export_waits_for_the_books_that_have_arrived(api, subscribe):
    _, content = subscribe(corpus=api.corpus(themed_books(600))).export(format="json")
    assert codes(content) == {each["id"]: each["subjects"]["theme"] for each in themed_books(600)}


def test_what_cannot_be_exported_says_why(api, subscribe):
    path = f"{subscribe().path}/exports"
    assert "It maps to thema" in api.post(path, {"format": "csv", "scheme": "ddc"}, 422)["detail"]
    assert api.post(path, {}, 422)["errors"][0]["field"] == "format"
    assert "ONIX, MARC or MARCXML" in api.failure(api.upload(path, b"id,title\n1,Chess\n"))
