"""Files as real systems write them, with what they leave out, double or put in the wrong place."""

import json
import zlib

import pytest

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.books.preview import preview
from tests.formats.builders import (
    ISBN,
    OTHER_ISBN,
    ages,
    audience,
    collateral,
    detail,
    epub,
    epub_files,
    fixed_field,
    marc,
    marc_record,
    marcxml,
    onix,
    pdf,
    pdf_book,
    product,
    subject,
    tag,
    tags,
    workbook,
    zipped,
)

TITLE = "245 10$aVolcanoes"


def test_the_exact_column_name_wins_and_a_tie_is_reported(items):
    [record] = items("Title #,Series #,Title,ISBN #\n1,2,Ash," + ISBN)
    assert (record.document.title, record.document.series, record.document.isbn) == ("Ash", None, ISBN)
    assert record.warnings == ()
    first, second = items("Title (en),Title (de)\nAsh,Asche\nIce,Eis")
    assert ("'Title (de)'" in first.warnings[0], second.warnings) == (True, ())
    assert items("Title #,Title\n1,Ash", columns={"Title": "title"})[0].document.title == "Ash"


@pytest.mark.parametrize("header", ["publication_title\tfirst_author\tx", "title\tauthor"])
def test_two_stray_quotes_merge_no_rows(books, header):
    titles = ['"Ash of the south', "Lava", 'Nails of 6"', "Tuff"]
    assert [each.title for each in books("\n".join([header, *(f"{t}\tRoe" for t in titles)]))] == titles


def test_in_csv_the_row_that_opens_a_stray_quote_is_rejected(items):
    opened, *others = items('id,title,author\n1,"Ash,Roe\n2,Lava,Doe\n3,Nails of 6",Poe\n')
    assert ("quote" in opened.reason, [each.document.id for each in others]) == (True, ["2", "3"])


def test_calibres_columns(book):
    document = book('title,comments,languages\nAsh,<p>Grey.</p>,"fra, eng"')
    assert (document.description, document.language) == ("Grey.", "fr")
    assert book("Title,Comments\nAsh,Reprint in May").description is None


@pytest.mark.parametrize(
    "content",
    [
        workbook(Books=[["title", "Dewey"], ["Ash", 4.6]]),
        "title,Dewey\nAsh,４．６",
        "title,Dewey\nAsh,4.5999999999999996",
        '{"title": "Ash", "subjects": {"ddc": [4.6]}}',
        '{"title": "Ash", "subjects": {"ddc": ["００４．６"]}}',
        marc(TITLE, "082 04$a００４．６"),
        onix(product(detail(subject("01", "００４.６")))),
    ],
    ids=range(7),
)
def test_a_dewey_number_however_it_is_written(book, content):
    assert book(content).subjects == {"ddc": ("004.6",)}


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("<a>Part Two<br/>Lava</a>", "Part Two Lava"),
        ("<a><span>IV</span><span>Ash</span></a>", "IV Ash"),
        ("<a><span>T</span><span>uff</span></a>", "Tuff"),
        ("<a><ruby>灰<rp>(</rp><rt>はい</rt><rp>)</rp></ruby>の雨</a>", "灰の雨"),
        ('<a><img alt="Pumice"/></a>', "Pumice"),
    ],
)
def test_entries_of_an_epubs_contents(book, entry, text):
    files = {"book/nav.xhtml": f"<html><nav><ol><li>{entry}</li></ol></nav></html>"}
    assert book(zipped(epub_files(files, '<item href="nav.xhtml" properties="nav"/>'))).toc == (text,)


def test_an_epubs_isbn(book):
    assert book(epub("Ash", metadata=tag("dc:identifier", f"urn:uuid:{ISBN}"))).isbn == ISBN
    uuid = "97899999-9001-1abc-8def-0123456789ab"
    assert book(epub("Ash", metadata=tag("dc:identifier", uuid))).isbn is None
    files = epub_files({}, metadata=tag("dc:identifier", OTHER_ISBN) + tag("dc:identifier", ISBN, id="own"))
    files["book/package.opf"] = files["book/package.opf"].replace(
        "<package", '<package unique-identifier="own"'
    )
    document = book(zipped(files))
    assert (document.isbn, document.metadata) == (ISBN, {"work": [OTHER_ISBN]})


def test_an_epubs_subtitles_and_keywords(book):
    def keywords(*subjects):
        return book(epub("Ash", metadata="".join(tag("dc:subject", each) for each in subjects))).keywords

    subtitles = (
        tag("dc:title", name, id=name) + tag("meta", "subtitle", refines="#" + name, property="title-type")
        for name in ("Fire", "Ice")
    )
    assert book(epub("Ash", metadata="".join(subtitles))).subtitle == "Fire: Ice"
    assert keywords("ash, lava, tuff") == ("ash", "lava", "tuff")
    assert keywords("Cooking, French", "Roe, Ann -- Fiction") == ("Cooking, French", "Roe, Ann -- Fiction")


@pytest.mark.parametrize("pack", [bytes, zlib.compress])
def test_a_pdfs_xmp(book, pack):
    values = {"title": ["Volcanoes"], "description": ["Hot."], "subject": ["ash", "lava, basaltic"]}
    fields = (
        tag(f"d:{name}", tag("r:Bag", *(tag("r:li", t) for t in texts))) for name, texts in values.items()
    )
    packet = f'<r:RDF xmlns:r="urn:r" xmlns:d="urn:d">{tag("r:Description", *fields)}</r:RDF>'
    document = book(pdf_book([[]], xmp=pack(packet.encode())))
    assert (document.title, document.description) == ("Volcanoes", "Hot.")
    assert document.keywords == ("ash", "lava, basaltic")


@pytest.mark.parametrize("name", ["Ash 2.indb", "Untitled-3", "Layout 1", f"{ISBN}_text", "ash_final_v2"])
def test_what_a_program_calls_its_file_is_no_title(book, name):
    assert book(pdf("Ash", info=f"/Title({name})")).title is None


@pytest.mark.parametrize(
    ("lines", "field", "value"),
    [
        (["245 10$6880-01$aPepel", "880 10$6245-01/(N$aПепел."], "title", "Пепел"),
        ([TITLE, "505 0 $6880-02$aDym", "880 0 $6505-02$aДым -- Туф"], "toc", ("Дым", "Туф")),
        (["245 10$kField diaries,$f1901."], "title", "Field diaries"),
        (["740 0 $aAsh clouds."], "title", "Ash clouds"),
        ([TITLE, "650  0$aAsh$zPeru$aLava."], "subjects", {"lcsh": ("Ash", "Lava")}),
        (
            [TITLE, "505 00$tPt. II Fire --$tch. 3 Ash --$tPart 1 of life"],
            "toc",
            ("Fire", "Ash", "Part 1 of life"),
        ),
        ([fixed_field(language="???"), "041 0 $ager", TITLE], "language", "de"),
        ([fixed_field(language=" 0 "), "041 0 $ager", TITLE], "language", "de"),
    ],
)
def test_marc_values_in_every_form_of_marc(book, lines, field, value):
    record = marc_record(*lines)
    for content in record.as_marc(), marcxml(record), record.as_json(), json.dumps([record.as_dict()]):
        assert getattr(book(content), field) == value


def test_odd_bytes_in_a_leader(books):
    record = marc(TITLE)
    assert len(books(record[:22] + b"\x02\xe9" + record[24:] + record[:5] + b"7" + record[6:])) == 2


def test_damaged_marc_in_json_is_named(items):
    assert "MARC-in-JSON" in items('{"leader": "", "fields": [7]}')[0].reason


@pytest.mark.parametrize(
    ("note", "age_range"),
    [
        ("Ages 24 months and up", "2+"),
        ("18-48 months", "1-4"),
        ("6 months to 3 years", "0-3"),
        ("Ages up to 13", "0-13"),
        ("12 and under", "0-12"),
        ("Grades 9-12. Ages 4 to 8.", "4-8"),
    ],
)
def test_ages_in_words(book, note, age_range):
    document = book(marc(TITLE, f"521   $a{note}"))
    assert (document.age_range, document.readership) == (age_range, "children")
    assert Document(age_range=note.rpartition("Ages")[2]).ages == document.ages


def test_grades_and_reading_ages_are_no_interest_age(book):
    for note in "Grades 3 and up", "Reading age 7 years":
        assert book(marc(TITLE, f"521   $a{note}")).age_range is None
    assert book(onix(product(detail(ages("7", "8", "18"))))).age_range is None
    assert book("title,Reading age\nAsh,7").age_range is None


def from_age(age):
    return tag(
        "AudienceRange",
        tags(AudienceRangeQualifier="17", AudienceRangePrecision="03", AudienceRangeValue=age),
    )


@pytest.mark.parametrize(
    ("codes", "more", "readership"),
    [
        ("01", "", "adult"),
        ("04", "", None),
        ("14", "", None),
        ("04 05 06", "", "adult"),
        ("01 03 06", "", "adult"),
        ("01 03", "", "adult"),
        ("01", ages("0", "99"), "adult"),
        ("01", from_age("16"), "adult"),
        ("01", ages("4", "8"), "children"),
        ("01", subject("10", "JUV002000"), "children"),
        ("03", from_age("16"), "teen"),
        ("", ages("0", "99"), None),
    ],
)
def test_onix_audiences(book, codes, more, readership):
    assert book(onix(product(detail(*map(audience, codes.split()), more)))).readership == readership


def test_windows_punctuation_as_character_references(book):
    document = book(onix(product(detail(title="Etna&#146;s ash"), collateral(("03", "Hot&#151;dry&#133;")))))
    assert (document.title, document.description) == ("Etna’s ash", "Hot—dry…")
    assert book(marc("245 10$aEtna\x92s ash")).title == "Etna’s ash"


@pytest.mark.parametrize("words", ["Farming", "Youth work", "FORESTRY", "Yoga"])
def test_words_under_a_schemes_name_are_no_codes(book, words):
    for content in (
        onix(product(detail(subject("12", words)))),
        marc(TITLE, f"072  7$a{words}$2bicssc"),
        f"title,BIC\nAsh,{words}",
    ):
        document = book(content)
        assert (document.subjects, document.form, document.audience) == (
            {"bic-heading": (words,)},
            None,
            None,
        )


@pytest.mark.parametrize(
    "content",
    [
        '# Rocks\n@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n<urn:a> skos:prefLabel "Ash" .',
        '<http://example.org/a> <http://www.w3.org/2004/02/skos/core#prefLabel> "Ash" .',
        '<?xml version="1.0"?><rdf:RDF xmlns:skos="http://www.w3.org/2004/02/skos/core#"/>',
        "<http://example.org/a>\tAsh\n<http://example.org/b>\tLava",
        '{"CodeList": {"ThemaCodes": {"Code": []}}}',
        "id,parent,label,description\n1,,Ash,Grey dust",
    ],
)
def test_a_vocabulary_is_no_book(items, content):
    with pytest.raises(InputError, match="is a vocabulary"):
        items(content)


def test_a_preview_names_each_columns_field(upload):
    def fields(content, **options):
        found = preview(upload(content), **options)
        return found and [(each.name, each.field, each.examples) for each in found.columns]

    assert fields("Naam,Thema\nAsh,RBC\nIce,", name="list.csv") == [
        ("Naam", None, ["Ash", "Ice"]),
        ("Thema", "subjects.thema", ["RBC"]),
    ]
    sheets = workbook(Notes=[["Read me"]], Books=[["List"], ["Naam", "Prijs"], ["Ash", 9]])
    assert fields(sheets, mapping={"Naam": "title"}) == [("Naam", "title", ["Ash"]), ("Prijs", None, ["9"])]
    assert [fields(each) for each in (epub("Ash"), marc(TITLE), "The ash fell all day.")] == [None] * 3


def test_a_row_of_totals_and_a_code_fence_are_no_books(items):
    ash, total, novel = items("```\nTitle,Author,Price\nAsh,Roe,9\nTotal,,9\nTotal,Doe,7\n```")
    assert (ash.document.title, "totals" in total.reason, novel.document.title) == ("Ash", True, "Total")
