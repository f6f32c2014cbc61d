import gzip
import random

import pytest

from pressmark.document import MAX_CHARACTERS
from pressmark.errors import InputError
from pressmark.formats.books import whole
from pressmark.formats.books.streams import archives
from pressmark.formats.books.streams.source import MAX_RECORD_BYTES
from tests.formats.builders import (
    ISBN,
    OTHER_ISBN,
    collateral,
    detail,
    epub,
    marc,
    onix,
    product,
    workbook,
    zipped,
)

FEED = onix(product(detail())).encode()


def test_a_zip_of_several_formats(items):
    files = {
        "feed.xml.gz": gzip.compress(FEED),
        "__MACOSX/._feed.xml.gz": b"\0\5",
        "cover.jpg": bytes(range(256)),
        "books/a.epub": epub("Ash"),
        "list.xlsx": workbook(Books=[["title"], ["Lava"]]),
        "a.mrc": marc("245 10$aTuff"),
    }
    first, cover, *others = items(zipped(files))
    assert (cover.position, cover.reason.startswith("cover.jpg")) == (2, True)
    assert [each.document.title for each in (first, *others)] == ["Volcanoes", "Volcanoes", "Lava", "Tuff"]


def test_a_truncated_gzip_keeps_what_came_before(items):
    generator = random.Random(1)
    lines = "".join(f'{{"title": "{generator.random()}"}}\n' for _ in range(500))
    *kept, last = items(gzip.compress(lines.encode())[:-500])
    assert 400 < len([each.document for each in kept]) < 500
    assert "cut short" in last.reason


def test_an_encrypted_zip_says_so(items):
    data = bytearray(zipped({"feed.xml": FEED}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(InputError, match="encrypted"):
        items(bytes(data))


def test_nesting(items, book):
    packed = zipped({"a": gzip.compress(gzip.compress(FEED))})
    assert book(packed).title == "Volcanoes"
    with pytest.raises(InputError, match="limit of 3"):
        items(gzip.compress(packed))


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a": data, "b": FEED})])
def test_unpacked_size(items, monkeypatch, pack):
    monkeypatch.setattr(archives, "ALWAYS_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        items(pack(b"a" * (8 << 20)))


@pytest.mark.parametrize(
    "start", [FEED.removesuffix(b"</ONIXMessage>\n") + b"<Product>", b'{"title": "Ash"}\n{']
)
def test_a_record_without_end(items, start):
    first, last = items(start + b"a" * (MAX_RECORD_BYTES + (1 << 20)))
    assert first.document.title
    assert "limit of 32 MB" in last.reason


def test_too_much_text_and_too_long_an_id(items):
    long = collateral(("03", "a" * (MAX_CHARACTERS + 1)))
    feed = onix(
        product(detail(), long), product(long, notification="04"), product(detail(), reference="a" * 501)
    )
    assert ["5,000,000" in each.reason for each in items(feed)] == [True, True, False]
    with pytest.raises(InputError, match="5,000,000"):
        items("word " * 1_000_001)


def test_deep_nesting_within_a_record(items):
    assert "damaged" in items(onix(product(detail(), "<a>" * 5000, "</a>" * 5000)))[0].reason
    assert "nested too deeply" in items('{"metadata": ' + "[" * 50_000 + "]" * 50_000 + "}")[0].reason


def test_progress_rises_to_the_size(items):
    seen, data = [], onix(*[product(detail(), collateral(("12", "word " * 20_000)))] * 9).encode()
    items(data, on_progress=lambda done, total: seen.append((done, total)))
    assert (len(seen) > 2, seen, seen[-1]) == (True, sorted(seen), (len(data), len(data)))


def test_a_whole_file_shares_evidence_and_rejects_what_needs_a_corpus(upload):
    table = f"title,isbn,print isbn,blurb\nAsh,{ISBN},{OTHER_ISBN},\nAsh,{OTHER_ISBN},,Grey.\n"
    records, _ = whole.read_whole(upload(table))
    assert [each.document.description for each in records] == ["Grey.", "Grey."]
    feed = onix(product(detail(), notification="04"), product(notification="04"), product(notification="05"))
    records, rejections = whole.read_whole(upload(feed))
    assert ([each.position for each in records], [each.position for each in rejections]) == ([1], [2, 3])


def test_a_whole_file_has_limits(upload, monkeypatch):
    with pytest.raises(InputError, match="no record that can be used"):
        whole.read_whole(upload("id,title\n1,\n"))
    monkeypatch.setattr(whole, "MAX_RECORDS", 2)
    with pytest.raises(InputError, match="Import it into a corpus"):
        whole.read_whole(upload("id,title\n1,a\n2,b\n3,c\n"))
