import re
import socket
import tracemalloc

import pytest

from pressmark.document import Document
from pressmark.formats.books import read_books
from pressmark.formats.books.onix.tags import REFERENCE_NAMES
from pressmark.formats.records import Deletion, Record, Rejection
from pressmark.formats.works import with_shared_evidence
from tests.formats.builders import (
    ISBN,
    OTHER_ISBN,
    ages,
    audience,
    collateral,
    detail,
    identifier,
    onix,
    onix_2,
    product,
    product_2,
    subject,
    tag,
    tags,
)

ENGLISH = tag("Language", tags(LanguageRole="01", LanguageCode="eng"))
FULL = product(
    detail(ENGLISH, subject("93", "RBC"), subject("20", "magma; lava")),
    collateral(("03", "How they work."), ("04", "Ash\nLava")),
)


def short(feed):
    names = {name: short for short, name in REFERENCE_NAMES.items()} | {"Product": "product"}
    return re.sub(r"(</?)(\w+)", lambda found: found[1] + names.get(found[2], found[2]), feed)


def prefixed(feed):
    return re.sub(r"<(/?)(?=\w)", r"<\1o:", feed).replace("xmlns=", "xmlns:o=")


def content_items(*titles):
    elements = (tag("TitleElement", tags(TitleElementLevel="04", TitleText=title)) for title in titles)
    return tag("ContentDetail", *(tag("ContentItem", tag("TitleDetail", each)) for each in elements))


def test_every_release_and_tag_style_gives_the_same_book(book):
    texts = [
        tag("OtherText", tags(TextTypeCode=k, Text=t))
        for k, t in (("01", "How they work."), ("04", "Ash\nLava"))
    ]
    old = onix_2(product_2(ENGLISH, subject("93", "RBC"), subject("20", "magma; lava"), *texts))
    expected = Document(
        "a",
        "Volcanoes",
        toc=("Ash", "Lava"),
        description="How they work.",
        language="en",
        isbn=ISBN,
        keywords=("magma", "lava"),
        form="non-fiction",
        subjects={"thema": ("RBC",)},
        metadata={"from_subjects": ["form"]},
    )
    for feed in (onix(FULL), onix(FULL, release="3.1"), old):
        assert [book(style(feed)) for style in (str, short, prefixed)] == [expected] * 3


@pytest.mark.parametrize(
    "text",
    [
        "<![CDATA[<ol><li>Ash &amp; dust</li>\n<li>La<b>va</b>\nflows</li></ol>]]>",
        "<ul><li>Ash &amp; dust</li><li>La<em>va</em> flows</li></ul>",
        "&lt;p&gt;Ash &amp;amp; dust&lt;br&gt;Lava flows&lt;/p&gt;",
        "Ash & dust -- Lava&nbsp;flows",
        "Ash &amp; dust; Lava\x0bflows",
    ],
)
def test_contents_however_they_are_written(book, text):
    feed = onix(product(detail(), collateral(("04", text))))
    assert book(feed).toc == book(short(feed)).toc == ("Ash & dust", "Lava flows")


def test_a_biography_or_a_review_is_no_description(book):
    others = [("12", "Ann Baker bakes."), ("06", "A triumph."), ("09", "I loved it.")]
    assert book(onix(product(detail(), collateral(*others)))).description is None
    texts = collateral(*others, ("02", "Short."), ("03", "Long."))
    assert book(onix(product(detail(), texts))).description == "Long."
    old = [tag("OtherText", tags(TextTypeCode=kind, Text="Ann Baker bakes.")) for kind in ("13", "08", "07")]
    assert book(onix_2(product_2(*old))).description is None


def test_of_a_text_and_its_translation_the_books_language_is_read(book):
    texts = tag("Text", "Le feu.", language="fre") + tag("Text", "Fire.", language="eng")
    blurb = tag("CollateralDetail", tag("TextContent", tags(TextType="03"), texts))
    assert book(onix(product(detail(ENGLISH), blurb))).description == "Fire."


def test_labels_by_scheme_with_the_main_one_first(book):
    house = tag(
        "Subject", tags(SubjectSchemeIdentifier="24", SubjectSchemeName="My Shelves", SubjectCode="7")
    )
    stated = [
        *(subject("93", "RBC"), subject("93", "YNV", main=True), subject("98", "5AJ")),
        *(
            subject("12", "RB; WN"),
            subject("10", "JNF037070"),
            subject("01", "551.2/1"),
            subject("03", "QE 521"),
        ),
        *(
            house,
            subject("93", "FM", sourcename="Pressmark"),
            subject("93", "FF", sourcename="machine-generated"),
        ),
    ]
    document = book(onix(product(detail(*stated))))
    assert document.subjects == {
        "thema": ("YNV", "RBC"),
        "thema-qualifier": ("5AJ",),
        "bic": ("RB", "WN"),
        "bisac": ("JNF037070",),
        "ddc": ("551.21",),
        "lcc": ("QE521",),
        "my-shelves": ("7",),
    }
    assert (document.form, document.audience, document.age_range) == ("non-fiction", "children", "8+")


@pytest.mark.parametrize(
    ("stated", "age_range"),
    [(ages("8", "12"), "8-12"), (ages("24", "36", "16"), "2-3"), (ages("K", "3", "11"), "5-8")],
)
def test_age_ranges(book, stated, age_range):
    document = book(onix(product(detail(audience("02"), stated))))
    assert (document.audience, document.age_range, document.readership) == ("children", age_range, "children")


def test_series(book):
    element = tag("TitleElement", tags(TitleElementLevel="02", TitlePrefix="The", TitleWithoutPrefix="Earth"))
    assert book(onix(product(detail(tag("Collection", tag("TitleDetail", element)))))).series == "The Earth"
    assert book(onix_2(product_2(tag("Series", tags(TitleOfSeries="The Earth"))))).series == "The Earth"


def test_ids_and_repeats(items):
    found = items(onix(FULL, product(detail(), reference=None), FULL))
    assert [(each.document.id, each.repeats) for each in found] == [("a", None), (ISBN, None), ("a", 1)]
    assert "position 1" in found[2].warnings[0]


@pytest.mark.parametrize(("relation", "description"), [("06", "How they work."), ("23", None)])
def test_formats_of_one_work_share_evidence_and_similar_books_do_not(books, relation, description):
    related = tag(
        "RelatedMaterial", tag("RelatedProduct", tags(ProductRelationCode=relation), identifier(ISBN))
    )
    feed = onix(FULL, product(detail(), related, reference="b", isbn=OTHER_ISBN))
    assert with_shared_evidence(books(feed))[1].description == description


@pytest.fixture
def updated(items):
    def apply(*blocks, first=FULL):
        record, update = items(onix(first, product(*blocks, notification="04")))
        return update.apply(record.document)

    return apply


def test_a_block_update_replaces_its_block_and_no_other(updated, book):
    document = updated(collateral(("03", "New.")))
    assert (document.title, document.keywords) == ("Volcanoes", ("magma", "lava"))
    assert (document.description, document.toc) == ("New.", ())
    document = updated(detail(title="Fire"))
    assert (document.title, document.keywords, document.subjects, document.form) == ("Fire", (), {}, None)
    assert (document.description, document.toc, document.metadata) == ("How they work.", ("Ash", "Lava"), {})
    assert updated("<ProductSupply><Market/></ProductSupply>") == book(onix(FULL))


def test_an_empty_block_clears(updated):
    document = updated("<CollateralDetail/>")
    assert (document.title, document.description, document.toc) == ("Volcanoes", None, ())


def test_each_block_replaces_only_the_contents_that_it_gave(updated):
    first = product(detail(), content_items("Ash"))
    assert updated(collateral(("03", "New.")), first=first).toc == ("Ash",)
    assert updated(content_items("Dust"), first=first).toc == ("Dust",)
    assert updated("<ContentDetail/>", first=first).toc == ()
    assert updated(content_items("Dust")).toc == ("Ash", "Lava")


def test_an_update_stands_for_a_book_only_with_its_title(items):
    whole, part = items(onix(*(product(block, notification="04") for block in (detail(), collateral()))))
    assert (whole.as_record().document.title, part.as_record()) == ("Volcanoes", None)


def test_a_price_update_in_release_2_changes_nothing(items):
    record, update = items(onix_2(product_2(subject("93", "RBC")), product(notification="12")))
    assert update.apply(record.document) == record.document


def test_deletions_and_test_records(items):
    gone, by_isbn, trial = items(
        onix(
            product(notification="05"),
            product(detail(), notification="05", reference=None),
            product(detail(), notification="89"),
        )
    )
    assert (gone, by_isbn) == (Deletion(1, "a", ISBN), Deletion(2, ISBN, ISBN, "Volcanoes"))
    assert "test record" in trial.reason


@pytest.mark.parametrize(
    "damaged",
    [
        FULL.replace("</TitleText>", ""),
        FULL.removesuffix("</Product>"),
        FULL.removeprefix("<Product>"),
        FULL.replace("How", "<![CDATA[How"),
        FULL.replace("How", "<!-- How"),
    ],
)
def test_a_damaged_product_is_reported_and_the_rest_are_kept(items, damaged):
    found = items(onix(FULL, damaged, product(detail(), reference="c")))
    assert [(type(each), each.position) for each in found] == [(Record, 1), (Rejection, 2), (Record, 3)]
    assert "damaged" in found[1].reason


def test_passing_over_authors_and_prices_loses_nothing_between_them(book):
    author = tag("Contributor", tags(BiographicalNote="<![CDATA[Ann bakes. </Contributor>]]>"))
    for parts in ([author], ["<!-- <Contributor> -->"], [tag("Contributor", "Ann")]):
        stated = detail(*parts, subject("93", "RBC"), tag("Contributor", "Bo"), "<!-- end -->")
        assert book(onix(product(stated))).subjects == {"thema": ("RBC",)}


def test_product_tags_in_comments_and_cdata_are_text(books):
    feed = onix(f"<!-- {FULL} -->", product(detail(), collateral(("03", "<![CDATA[See </Product> here]]>"))))
    assert [each.description for each in books(feed)] == ["See </Product> here"]


@pytest.mark.parametrize("missing", [15, 200])
def test_a_truncated_feed_says_so(items, missing):
    first, *_, last = items(onix(FULL, FULL)[:-missing])
    assert first.document.title == "Volcanoes"
    assert "cut short" in last.reason


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [
        ("UTF-8", "utf-8-sig"),
        ("UTF-16", "utf-16"),
        ("ISO-8859-1", "cp1252"),
        ("UTF-8", "cp1252"),
        ("UTF-16", "utf-8"),
    ],
)
def test_encodings_right_and_wrong(book, declared, encoding):
    feed = onix(product(detail(title="L’été"))).replace("UTF-8", declared)
    assert book(feed.encode(encoding)).title == "L’été"


def test_no_dtd_is_fetched(book):
    with socket.create_server(("127.0.0.1", 0)) as server:
        doctype = f'<!DOCTYPE ONIXMessage SYSTEM "http://127.0.0.1:{server.getsockname()[1]}/onix.dtd">'
        assert book(doctype + onix_2(product_2(title="Ash &ndash; caf&eacute;"))).title == "Ash – café"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "doctype", ['SYSTEM "{dtd}"', '[<!ENTITY own SYSTEM "{text}">]', '[<!ENTITY own "Secret">]']
)
def test_no_entity_is_loaded_or_expanded(items, tmp_path, doctype):
    (tmp_path / "text").write_text("Secret")
    (tmp_path / "dtd").write_text('<!ENTITY own "Secret">')
    doctype = doctype.format(dtd=(tmp_path / "dtd").as_uri(), text=(tmp_path / "text").as_uri())
    refused, kept = items(f"<!DOCTYPE ONIXMessage {doctype}>" + onix_2(product_2(title="&own;"), product_2()))
    assert "no DTD is loaded" in refused.reason
    assert kept.document.title == "Volcanoes"


def test_a_feed_is_streamed(upload):
    long = product(detail(), collateral(("12", "word " * 4000)))
    path = upload(onix(*[long] * 1000))
    tracemalloc.start()
    try:
        count = sum(isinstance(each, Record) for each in read_books(path))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 1000
    assert peak < path.stat().st_size / 8
