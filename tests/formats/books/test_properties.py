import csv
import gzip
import io
import json
from contextlib import suppress
from unittest.mock import patch
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pressmark.errors import InputError
from pressmark.formats.books import markup
from pressmark.formats.books.streams import source
from pressmark.formats.records import Record
from tests.formats import builders as build

WORDS = st.text(st.characters(categories=["L", "Nd"], include_characters="'\"&>,+"), min_size=1, max_size=8)
TITLES = st.lists(WORDS, max_size=3).map(lambda words: markup.tidy(" ".join(["A", *words, "book"])))


def as_csv(titles):
    text = io.StringIO()
    csv.writer(text).writerows([("id", "title"), *enumerate(titles)])
    return text.getvalue().encode()


WRITERS = {
    "onix": lambda titles: build.onix(
        *(build.product(build.detail(title=escape(t))) for t in titles)
    ).encode(),
    "onix 2.1": lambda titles: build.onix_2(*(build.product_2(title=escape(t)) for t in titles)).encode(),
    "marc": lambda titles: b"".join(build.marc(f"245 10$a{title}") for title in titles),
    "marcxml": lambda titles: build.marcxml(*(build.marc_record(f"245 10$a{title}") for title in titles)),
    "csv": as_csv,
    "xlsx": lambda titles: build.workbook(Books=[("id", "title"), *enumerate(titles)]),
    "jsonl": lambda titles: "\n".join(json.dumps({"title": title}) for title in titles).encode(),
    "gzip": lambda titles: gzip.compress(as_csv(titles), mtime=0),
    "zip": lambda titles: build.zipped({"a": as_csv(titles)}),
}
SAMPLES = {name: write(["Ash", "Lavé", "Tuff"]) for name, write in WRITERS.items()}
SAMPLES |= {"epub": build.epub("Ash", "Lava"), "pdf": build.pdf("Ash", "Lava")}
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 20), st.binary(max_size=4)), min_size=1, max_size=3
)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=15)
@given(titles=st.lists(TITLES.filter(lambda title: ">>" not in title), min_size=1, max_size=4))
def test_what_is_written_is_read(books, name, titles):
    assert [each.title for each in books(WRITERS[name](titles))] == titles


@pytest.mark.parametrize("name", SAMPLES)
@given(edits=EDITS)
def test_damage_gives_storable_records_or_a_message(items, name, edits):
    data = SAMPLES[name]
    for share, dropped, added in edits:
        place = int(share * len(data))
        data = data[:place] + added + data[place + dropped :]
    with suppress(InputError):
        found = items(data)
        assert [each.position for each in found] == sorted({each.position for each in found})
        for record in (each for each in found if isinstance(each, Record)):
            assert record.document.id
            json.dumps(record.document.to_json(), ensure_ascii=False).encode()


@pytest.mark.parametrize("name", ["onix", "onix 2.1", "marcxml", "gzip", "zip", "xlsx", "epub", "pdf"])
@settings(max_examples=20)
@given(share=st.floats(0.1, 0.95))
def test_a_truncated_file_never_passes_for_whole(items, name, share):
    with suppress(InputError):
        assert not isinstance(items(SAMPLES[name][: int(share * len(SAMPLES[name]))])[-1], Record)


@pytest.mark.parametrize("name", ["onix", "marc", "marcxml", "jsonl", "gzip"])
@settings(max_examples=15)
@given(size=st.integers(1, 300))
def test_the_size_of_chunks_does_not_matter(items, name, size):
    expected = items(SAMPLES[name])
    with patch.object(source, "CHUNK_BYTES", size), patch.object(source, "HEAD_BYTES", 150):
        assert items(SAMPLES[name]) == expected
