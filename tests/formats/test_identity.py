"""Which book a record describes, and what of it a file may change."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import isbn as stdnum_isbn

from pressmark.document import Document
from pressmark.formats.identity import Identity, same_book
from pressmark.formats.isbn import isbn13
from pressmark.formats.records import Deletion
from pressmark.formats.subject_tables import write_subjects
from pressmark.formats.works import with_shared_evidence
from tests.formats.builders import (
    ISBN,
    OTHER_ISBN,
    collateral,
    detail,
    epub,
    marc,
    onix,
    onix_2,
    pdf,
    product,
    product_2,
    tag,
    tags,
    zipped,
)

STORED = Document(
    "1",
    "Volcanoes",
    toc=("Ash",),
    description="How they work.",
    text="Magma rises.",
    isbn=ISBN,
    form="non-fiction",
    subjects={"thema": ("RBC",), "ddc": ("551",)},
    metadata={"Price": "9", "from_subjects": ["form"]},
)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Volcanoes", "The VOLCANOS (2nd edition)", True),
        ("Géologie", "Geologie: une introduction", True),
        ("Volcanoes", None, True),
        ("Volcanoes", "Bread", False),
        ("A history of Iceland", "A history of Ireland", False),
        ("Rocks, volume 1", "Rocks, volume 2", False),
        ("Our Earth: ash", "Our Earth: ice", False),
        ("Learn C++", "Learn C#", False),
    ],
)
def test_only_another_isbn_with_an_unlike_title_is_another_book(one, other, same):
    assert same_book(Identity(one, ISBN), Identity(other, OTHER_ISBN)) is same
    for isbn in ISBN, "978-99999-9-001-1", "0000000000", "9789999990012", None:
        assert same_book(Identity(one, ISBN), Identity(other, isbn))


@given(st.from_regex(r"97899[0-9]{3}12[0-9]{3}", fullmatch=True))
def test_check_digits_agree_with_another_library(digits):
    assert (isbn13(digits) == digits) == stdnum_isbn.is_valid(digits)


@pytest.mark.parametrize(
    "isbn", ["0000000000", "9780000000002", "9999999999", "9781234567897", "9789999990012"]
)
def test_a_placeholder_or_a_wrong_check_digit_is_no_isbn_no_id_and_no_link(books, isbn):
    titles = ("Ash", "Lava")
    files = [
        f"title,isbn,description\nAsh,{isbn},Grey.\nLava,{isbn},\n",
        onix(*(product(detail(title=each), reference=None, isbn=isbn) for each in titles)),
        b"".join(marc(f"020   $a{isbn}", f"245 10$a{each}") for each in titles),
        zipped({each: epub(each, metadata=tag("dc:identifier", isbn)) for each in titles}),
    ]
    for content in files:
        first, second = with_shared_evidence(books(content))
        assert (first.isbn, second.description, first.id == second.id) == (None, None, False)


def test_a_placeholder_is_no_id(books):
    assert len({each.id for each in books("id,title\nn/a,Ash\nn/a,Lava\nTBC,Tuff\nTBC,Dust\n")}) == 4


def test_a_link_to_another_book_lends_nothing():
    linked = [
        Document(title=title, isbn=OTHER_ISBN, metadata={"work": ISBN}) for title in ("Volcanoes", "Bread")
    ]
    _, alike, other = with_shared_evidence([STORED, *linked])
    assert (alike.toc, alike.text, other) == (("Ash",), "Magma rises.", linked[1])


@pytest.mark.parametrize("relation", ["01", "06"])
def test_onix_works_link_formats(books, relation):
    work = tags(WorkRelationCode=relation) + tag("WorkIdentifier", tags(WorkIDType="01", IDValue="w1"))
    related = tag("RelatedMaterial", tag("RelatedWork", work))
    feed = onix(
        product(detail(), collateral(("03", "Hot.")), related),
        product(detail(), related, reference="b", isbn=OTHER_ISBN),
    )
    assert with_shared_evidence(books(feed))[1].description == "Hot."


def test_a_content_id_ignores_prices_and_stock_and_knows_the_author(books):
    def ids(*rows):
        return [
            each.id for each in books("\n".join(["Title,Author,Volume,Price,On hand,Availability", *rows]))
        ]

    first = ids("Poems,Roe,1,9.99,3,in print", "Poems,Doe,1,9.99,3,in print", "Poems,Doe,2,9.99,3,in print")
    assert first == ids("Poems,Roe,1,free,0,gone", "Poems,Doe,1,£12,7,", "Poems,Doe,2,,,")
    assert len(set(first)) == 3
    assert books("Notes,Title,Author,Volume\nreprint,Poems,Roe,1")[0].id == first[0]
    assert len({each.id for each in books("Title,Schrijver\nPoems,Roe\nPoems,Doe")}) == 2


@pytest.mark.parametrize(
    "write",
    [
        lambda name: marc(f"100 1 $a{name}", "245 10$aPoems"),
        lambda name: onix(product(detail(tag("Contributor", tags(KeyNames=name))), reference=None, isbn="")),
        lambda name: epub("Ash", metadata=tag("dc:creator", name)),
        lambda name: pdf("Ash", info=f"/Author({name})"),
    ],
    ids=["marc", "onix", "epub", "pdf"],
)
def test_books_of_one_title_by_two_authors(book, write):
    assert book(write("Roe")).id == book(write("Roe")).id != book(write("Doe")).id


@pytest.mark.parametrize(
    ("content", "identifier"),
    [
        ("Title,Author,Price\nAsh,Roe,9.99\n", "de7bc3630e8657244de5"),
        (
            "Title #,title,comments,languages,Reading age,Dewey\n1,Ash,<p>Hot</p>,eng,8-9,4.6\n",
            "63bfc00e3417ad6bcb94",
        ),
        ("title,isbn\nAsh,0000000000\n", "9780000000002"),
        ("Ash falls.\n\nLava flows.\n" * 2000, "8b70524eee3c1fa0ca84"),
        ('{"title":"Ash"}', "13a19ace5457db307ef7"),
        (onix(product(detail(), reference=None, isbn="9789999990012")), "9789999990012"),
        (marc("100 1 $aRoe, A.", "245 10$aPoems"), "cdd775d289626ed7b3fa"),
        (
            epub("Ash", metadata="<dc:creator>Roe</dc:creator><dc:subject>a, b</dc:subject>"),
            "2f0b0b46faeae325c7c0",
        ),
        (pdf("Ash", info="/Title(x.indb)/Author(Roe)"), "8b9541fc8d2264525158"),
    ],
    ids=["table", "columns", "placeholder", "text", "json", "onix", "marc", "epub", "pdf"],
)
def test_the_ids_that_release_0_2_0_gave(items, content, identifier):
    [record] = items(content)
    assert record.former_id == identifier != record.document.id


def changes(items, content):
    [record] = items(content)
    before, after = STORED.to_json(), record.apply(STORED).to_json()
    return {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}


def test_a_table_changes_only_the_fields_that_it_has_columns_for(items):
    assert changes(items, "id,title,blurb\n1,Fire,\n") == {"title": "Fire", "description": None}
    assert changes(items, "id,title,form\n1,Volcanoes,non-fiction\n") == {}
    assert changes(items, "id,title,Thema,Stock\n1,Volcanoes,FF,3\n") == {
        "form": "fiction",
        "subjects": {"thema": ["FF"], "ddc": ["551"]},
        "metadata": {"Price": "9", "Stock": "3", "from_subjects": ["form"]},
    }


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_our_own_export_changes_nothing(items, tmp_path, format):
    book = {"document": "1", "isbn": None, "title": "An older title", "state": "accepted", "scheme": "thema"}
    book |= {"classifier": "general@1", "subjects": [{"id": "WB"}], "keywords": ["bread"]}
    write_subjects([book], tmp_path / "out", format)
    assert changes(items, (tmp_path / "out").read_bytes()) == {}


def test_an_e_book_and_its_record_keep_what_the_other_gave(items):
    assert changes(items, epub("Lava")) == {"toc": ["Lava"]}
    assert changes(items, onix(product(detail()))) == {
        **dict.fromkeys(("toc", "description", "form", "subjects")),
        "metadata": {"Price": "9"},
    }


def test_an_update_in_release_2_is_the_whole_record(items):
    assert changes(items, onix_2(product_2(notification="04")))["description"] is None


def test_a_deleted_marc_record_names_its_book(items, book):
    assert items(marc("001 7", f"020   $a{ISBN}", "245 10$aAsh", status="d")) == [
        Deletion(1, "7", ISBN, "Ash")
    ]
    assert items(marc("245 10$aAsh", status="d"))[0].id == book(marc("245 10$aAsh")).id
