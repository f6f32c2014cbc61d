import json

import pytest

from pressmark.errors import InputError
from pressmark.formats.records import Record, Rejection
from pressmark.formats.results import write_table
from tests.formats.builders import ISBN, OTHER_ISBN, workbook, zipped

CLEAN = f'Title,ISBN,Contents\nCafés of Köln,{ISBN},"Beans, roasted\nCups, saucers\nCake, cream"\n'
CONTENTS = "Beans, roasted\nCups, saucers\nCake, cream"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        "Spring list,,\n,,\n" + CLEAN + ",,\n\n",
        f'title;isbn;contents\nCafés of Köln;{ISBN};"{CONTENTS}"\n',
        f'sep=|\nBOOK TITLE|ISBN-13|Table of contents\nCafés of Köln|{ISBN}|"{CONTENTS}"',
        *(
            CLEAN.replace(ISBN, isbn)
            for isbn in (
                f"{ISBN}.0",
                "9.789999990011E+12",
                f'"=""{ISBN}"""',
                "978-99999-900-1-1",
                "９" + ISBN[1:],
            )
        ),
        workbook(
            Notes=[["Read me first"]],
            Books=[
                ["Spring list"],
                [],
                ["Title", "ISBN", "Contents"],
                ["Cafés of Köln", int(ISBN), CONTENTS],
            ],
        ),
    ],
    ids=lambda saved: repr(saved[:24]),
)
def test_a_table_reads_the_same_however_it_was_saved(book, saved):
    clean = book(CLEAN)
    assert (clean.id, clean.title, clean.toc) == (ISBN, "Cafés of Köln", tuple(CONTENTS.splitlines()))
    assert book(saved) == clean


def test_the_usual_columns(book):
    document = book(
        "SKU\tTitel\tBlurb\tAuthor biography\tBISAC 1\tThema codes\tDewey\tAge range\tFiction?\tLanguage\n"
        "007\tDragons\t<p>They fly.</p>\tAnn bakes.\tJUV002270 Dragons\t"
        "YFH; 5AJ\t4.6\t8 and up\tyes\tEnglish\n"
    )
    assert document.to_json() == {
        "id": "007",
        "title": "Dragons",
        "description": "They fly.",
        "language": "en",
        "audience": "children",
        "age_range": "8+",
        "form": "fiction",
        "subjects": {"bisac": ["JUV002270"], "thema": ["YFH"], "thema-qualifier": ["5AJ"], "ddc": ["004.6"]},
        "metadata": {"Author biography": "Ann bakes.", "from_subjects": ["audience"]},
    }


def test_kbart_names_a_book_by_its_online_isbn(items):
    header = "publication_title\tprint_identifier\tonline_identifier\n"
    book, journal = items(f'{header}"Hot" rocks\t{OTHER_ISBN}\t{ISBN}\nLava Letters\t1234-5679\t\n')
    assert (book.document.id, book.document.title) == (ISBN, '"Hot" rocks')
    assert (book.document.metadata, journal.warnings) == ({"work": [OTHER_ISBN]}, ())


def test_a_mapping_names_other_columns(items, book):
    table = "Nr,Naam,Plank\n1,Vulkanen,A3\n"
    document = book(table, columns={"Nr": "id", "Naam": "title", "Plank": "subjects.shelf"})
    assert (document.id, document.title, document.subjects) == ("1", "Vulkanen", {"shelf": ("A3",)})
    for columns, cause in (
        (None, "'Naam'"),
        ({"Naam": "titel"}, "no field"),
        ({"Naam": "title", "X": "id"}, "'X'"),
    ):
        with pytest.raises(InputError, match=cause):
            items(table, columns=columns)


def test_what_a_spreadsheet_has_spoilt_is_named(items):
    rounded, dated, mistyped = items("title,isbn,ages\nAsh,9.79E+12,\nLava,,08-Dec\nTuff,97899999900,\n")
    assert "rounded" in rounded.reason
    assert (dated.document.age_range, "date" in dated.warnings[0]) == (None, True)
    assert "is no ISBN" in mistyped.warnings[0]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_our_own_export_reads_back_without_labels(book, tmp_path, kind):
    write_table(("id", "title", "pressmark_code"), [("-5", "=SUM(A1)", "RBC")], tmp_path / "out", kind)
    document = book((tmp_path / "out").read_bytes())
    assert (document.id, document.title, document.subjects) == ("-5", "=SUM(A1)", {})


def test_an_isbn_10_that_lost_its_zero(book):
    assert book("title,isbn\nAsh,306406152\n").isbn == "9780306406157"


def test_damaged_rows_are_reported_by_line(items):
    found = items('id,title\n1,Ash\n2,"Lava\n3,Tuff, welded\n4,\n5,Craters\n')
    assert [each.position for each in found if isinstance(each, Rejection)] == [3, 4, 5]
    assert [each.document.id for each in found if isinstance(each, Record)] == ["1", "5"]


BOOKS = [{"id": "a", "title": "Ash", "toc": ["Grey"]}, {"id": "b", "text": "Lava"}]


@pytest.mark.parametrize(
    "text",
    [
        *(end.join(map(json.dumps, BOOKS)) for end in ("\n", "\r\n\r\n", "\r")),
        *(
            json.dumps(value, indent=indent)
            for value in (BOOKS, {"documents": BOOKS})
            for indent in (None, 2)
        ),
    ],
)
def test_json(books, text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert [each.to_json() for each in books(text.encode(encoding))] == BOOKS


def test_damaged_json_lines_are_reported_by_line(items):
    broken, good, wrong, cut = items('{"title": oops}\n{"title": "Ash"}\n{"titel": "Lava"}\n{"title": "Tu')
    assert good.document.title == "Ash"
    assert ("column 11" in broken.reason, "titel" in wrong.reason, "cut short" in cut.reason) == (True,) * 3


def test_plain_text_is_one_book(book):
    text = "Contents\nAsh, dust and smoke\nLava flows downhill, slowly."
    assert book(text).text == book(text.replace("\n", "\r\n").encode("utf-16")).text == text


@pytest.mark.parametrize(
    "content",
    [
        "Ash and lava\t<http://example.org/1> <http://example.org/2>\n\t\n",
        "text,subject_uris\nAsh and lava,<http://example.org/1> <http://example.org/2>\n",
        "text,subject_uris\nAsh and lava,http://example.org/1 http://example.org/2\n",
        '{"text": "Ash and lava", "subjects": [{"uri": "http://example.org/1"}, {"uri": "http://example.org/2"}]}',
        zipped(
            {"a.txt": "Ash and lava", "a.tsv": "<http://example.org/1>\tash\n<http://example.org/2>\tlava\n"}
        ),
    ],
    ids=["tsv", "csv", "csv without brackets", "jsonl", "folder"],
)
def test_annifs_corpus_files(book, content):
    document = book(content)
    assert document.text == "Ash and lava"
    assert document.subjects == {"annif": ("http://example.org/1", "http://example.org/2")}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "empty"),
        ("=LDR  00000nam a2200000 a 4500\n=245  10$aAsh\n", "MarcEdit"),
        ("TY  - BOOK\nTI  - Ash\n", "RIS"),
        ("@book{ash,\n title={Ash}}", "BibTeX"),
        (r"{\rtf1\ansi Ash}", "RTF"),
        (b"BZh91AY&SY", "archive"),
        ("<html><p>Not found</p></html>", "<html>"),
        ('```json\n[\n {"title": "Ash"}\n]\n```', "code fence"),
        ("Ash and lava,<http://example.org/1>\nTuff,<http://example.org/2>\n", "Annif"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
        (bytes(range(256)) * 4, "no format"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_other_files_are_refused_by_name(items, content, cause):
    with pytest.raises(InputError, match=cause):
        items(content)


def test_a_workbook_that_lost_bytes_in_the_middle(items):
    data = workbook(Books=[["title"], ["Ash"]])
    with pytest.raises(InputError, match="damaged"):
        items(data[:100] + data[2000:])
