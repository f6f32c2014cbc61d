"""Public sample files, against the values that other libraries read from them."""

import json
import re
import unicodedata

import pytest

from pressmark.formats.books import read_books, schemes
from pressmark.formats.isbn import isbn13
from pressmark.formats.records import Record, Rejection
from tests.conftest import REPOSITORY

# A bare repeat of the product before it, and UNIMARC records among the MARC 21 ones.
WITHOUT_A_TITLE = {"onix/onix30_short_2products.xml": 1, "marc/utf8_383records.mrc": 17}


@pytest.fixture(scope="module")
def samples(shared_data):
    """(name, expected, documents by index) for the samples of some formats."""
    folder = shared_data / "formats"
    listed = json.loads((folder / "expected.json").read_text())

    def read(*formats):
        names = [name for name in listed if listed[name]["format"] in formats]
        assert names
        for name in names:
            found = list(read_books(folder / name))
            documents = {index: each.document for index, each in enumerate(found) if isinstance(each, Record)}
            assert len(found) == listed[name]["record_count"], name
            assert sum(isinstance(each, Rejection) for each in found) == WITHOUT_A_TITLE.get(name, 0), name
            if "records_with_toc" in listed[name]:
                with_toc = sum(bool(each.toc) for each in documents.values())
                assert with_toc == listed[name]["records_with_toc"], name
            yield name, listed[name], documents

    return read


def letters(text):
    return re.sub(r"\W", "", unicodedata.normalize("NFC", text or ""))


def test_onix(samples):
    for name, sample, documents in samples("onix"):
        for expected in (each for each in sample["records"] if each["title"]):
            book, place = documents[expected["index"]], (name, expected["index"])
            assert (book.id, book.isbn) == (expected["record_reference"], expected["isbn13"]), place
            # Where a control character stands between two words, we keep them apart.
            assert book.title.replace(" ", "") == expected["title"].replace(" ", ""), place
            assert book.subtitle == expected["subtitle"], place
            if expected["toc_entries"] is not None:
                assert len(book.toc) == expected["toc_entries"], place
                assert next(iter(book.toc), None) == expected["first_toc_entry"], place
            codes = {code for codes in book.subjects.values() for code in codes}
            assert {each["code"] for each in expected["subjects"]} - {None} <= codes, place


def test_marc(samples):
    for name, sample, documents in samples("marc21", "marcxml"):
        for expected in (each for each in sample["records"] if each["index"] in documents):
            book, place = documents[expected["index"]], (name, expected["index"])
            assert book.id.endswith(expected["control_number"] or ""), place
            assert book.isbn == next(filter(None, map(isbn13, expected["isbn_020a"])), None), place
            # The expected titles are the romanised ones, where we read the original script.
            if any("LATIN" in unicodedata.name(each, "") for each in book.title):
                assert letters(book.title).startswith(letters(expected["title_245a"])), place
                assert letters(book.subtitle) == letters(expected["subtitle_245b"]), place
            assert bool(book.description) == expected["has_520"], place
            if expected["toc_entries"] is not None:
                assert len(book.toc) == expected["toc_entries"], place
            if expected["first_toc_entry"]:
                assert letters(book.toc[0]) in letters(expected["first_toc_entry"]), place
            numbers = [("lcc", n) for n in expected["lcc_050a"]] + [("ddc", n) for n in expected["ddc_082a"]]
            for scheme, codes in schemes.labels(numbers).items():
                assert set(codes) <= set(book.subjects[scheme]), place


def test_epub_and_pdf(samples):
    for name, sample, documents in samples("epub", "pdf"):
        book, contents = documents[0], sample.get("nav") or sample.get("ncx") or sample
        assert book.title == sample["title"], name
        assert (len(book.toc), book.toc[0]) == (contents["toc_entries"], contents["first_toc_entry"]), name
        assert ", ".join(book.keywords) == ", ".join(sample.get("subjects") or [sample.get("keywords") or ""])
        assert book.language == (sample["language"][0][:2] if "language" in sample else None), name


def test_tables(samples):
    for name, sample, documents in samples("table"):
        for book, row in (documents[0], sample["first"]), (documents[len(documents) - 1], sample["last"]):
            assert book.title == (row.get("publication_title") or row["Book Title"]), name
            assert book.id == (row.get("online_identifier") or row["Electronic ISBN"]).replace("-", ""), name


@pytest.mark.parametrize(("name", "count"), [("books.jsonl", 72), ("feed.xml", 6)])
def test_our_examples(name, count):
    assert len({each.document.id for each in read_books(REPOSITORY / "examples" / name)}) == count
