import pytest

from pressmark.document import Document
from pressmark.formats.records import Deletion, Record, Rejection
from tests.formats.builders import ISBN, OTHER_ISBN, as_marc8, fixed_field, marc, marc_record, marcxml

TITLE = "245 10$aVolcanoes"


def test_binary_and_xml_give_the_same_book(book):
    record = marc_record(
        "001 a1",
        "003 XX-1",
        fixed_field(audience="j"),
        "020   $a978-99999-900-1-1 (ebook)",
        "050 00$aQE521.3$b.B35 2026",
        "072  7$aSCI082000$2bisacsh",
        "082 04$a551.2/1$223",
        "245 14$a<<The>> volcanoes :$bfire and ash /$cAnn Baker.",
        "490 0 $aOur Earth ;$v3",
        "505 0 $aAsh -- Lava.",
        "520   $aHow they work.",
        "520 1 $aA triumph.",
        "521 1 $a008-012.",
        "545   $aAnn Baker bakes.",
        "650  0$aVolcanoes$vJuvenile literature.",
        "650  7$aVulkan$0(DE-588)0000000-1$2gnd",
        "653   $amagma",
        f"776 08$z{OTHER_ISBN}",
    )
    expected = Document(
        "(XX-1)a1",
        "The volcanoes",
        "fire and ash",
        ("Ash", "Lava"),
        "How they work.",
        language="en",
        isbn=ISBN,
        keywords=("magma",),
        series="Our Earth",
        audience="children",
        age_range="8-12",
        subjects={
            "lcc": ("QE521.3",),
            "bisac": ("SCI082000",),
            "ddc": ("551.21",),
            "lcsh": ("Volcanoes",),
            "gnd": ("0000000-1",),
        },
        form="non-fiction",
        metadata={"work": [OTHER_ISBN], "from_subjects": ["form"]},
    )
    assert book(record.as_marc()) == book(marcxml(record)) == expected


@pytest.mark.parametrize(
    "notes",
    [
        ["505 00$g1.$tAsh /$rAnn Baker --$g2.$tLava /$rBo Cook --", "505 80$g3.$tCraters."],
        ["505 0 $a1. Ash / Ann Baker -- 2. Lava / Bo Cook ; Cy Brewer -- 3. Craters."],
        ["505 0 $aAsh / Ann Baker ; Bo Cook ; Lava / Cy Brewer ; Craters / Di Mason"],
        ["505 0 $aAsh; Lava", "505 8 $aCraters"],
        ["505 0 $aPart 1. Ash. Chapter 1. Lava ; Chapter 2. Craters"],
        ["505 0 $aPart I. Chapter 1. Ash -- Chapter 2. Lava -- v. 2. Craters."],
    ],
)
def test_contents_are_titles_only(book, notes):
    assert book(marc(TITLE, *notes)).toc == ("Ash", "Lava", "Craters")


def test_titles_that_are_numbers_are_kept(book):
    assert book(marc(TITLE, "505 0 $a1984 -- 20 poems -- 300.")).toc == ("1984", "20 poems", "300")


def test_marc_8_and_utf_8_that_claims_to_be(book):
    assert book(as_marc8(marc("245 10$aGXXologie"), XX=b"\xe2e")).title == "Géologie"
    assert book(as_marc8(marc("245 10$aGéologie"))).title == "Géologie"


@pytest.mark.parametrize(
    "field", ["092   $aD0500881135", "090   $aAUS", "050 00$aMLCS 2002/02660", "082 04$a[E]"]
)
def test_shelf_marks_are_no_class_numbers(book, field):
    assert book(marc(TITLE, field)).subjects == {}


@pytest.mark.parametrize(("method", "subjects"), [("0", ("641",)), (" ", ("641",)), ("2", ("551", "641"))])
def test_machine_made_subjects_are_no_labels(book, method, subjects):
    record = marc("082 04$81\\p$a551", "082 04$a641", TITLE, f"883 {method} $81\\p$aclassifier")
    assert book(record).subjects == {"ddc": subjects}


@pytest.mark.parametrize(
    ("fields", "form"),
    [
        ([fixed_field(form="1")], "fiction"),
        ([fixed_field(), "650  0$aDragons$vFiction."], "fiction"),
        ([fixed_field(), "082 04$a823.92"], None),
        ([fixed_field()], "non-fiction"),
    ],
)
def test_fiction_or_not(book, fields, form):
    assert book(marc(*fields, TITLE)).form == form


def test_ids(books):
    first, second, third, again = books(
        marc("001 7", TITLE) + marc(f"020   $a{ISBN}", TITLE) + marc(TITLE) * 2
    )
    assert (first.id, second.id, third.id) == ("7", ISBN, again.id)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"xxxxx" + data[5:],
        lambda data: data[:-12],
        lambda data: data[:30] + data[34:],
        lambda data: data.replace(b"Volc", b"Vo"),
    ],
)
def test_a_damaged_record_is_reported_and_the_rest_are_kept(items, damage):
    one, two, three = (marc(f"001 {number}", TITLE) for number in range(3))
    found = items(one + damage(two) + three)
    assert [(type(each), each.position) for each in found] == [(Record, 1), (Rejection, 2), (Record, 3)]
    assert isinstance(items(damage(one) + two)[1], Record)


def test_line_ends_between_records_and_a_truncated_last_one(items):
    first, last = items(marc(TITLE) + b"\r\n" + marc(TITLE)[:-4])
    assert first.document.title == "Volcanoes"
    assert "cut short" in last.reason


def test_records_that_are_no_marc_21_books_say_what_they_are(items):
    authority, unimarc = items(marc("150   $aVolcanoes", kind="z") + marc("200 1 $aVolcans"))
    assert "authority" in authority.reason
    assert "UNIMARC" in unimarc.reason


def test_a_deleted_record_deletes_whether_bare_or_whole(items):
    bare, whole = items(marc("001 7", status="d") + marc("001 8", TITLE, status="d"))
    assert bare == Deletion(1, "7")
    assert (type(whole), whole.id) == (Deletion, "8")


def test_marcxml_inside_an_oai_response(books):
    inner = marcxml(marc_record("001 7", TITLE)).decode()
    feed = (
        f"<OAI-PMH><record><header/></record><record><header/><metadata>{inner}</metadata></record></OAI-PMH>"
    )
    assert [each.id for each in books(feed)] == ["7"]
