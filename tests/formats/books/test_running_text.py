"""The sample of a book's body."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pressmark.formats.books.ebooks import sampling
from tests.formats.builders import epub_files, pdf_book, tag, zipped

CHAPTERS = 24
APPARATUS = (
    "Nothing of this apparatus belongs in the sample, however long it may go on for its readers. " * 20
)


def paragraph(chapter):
    return " ".join(
        [f"The ash of mountain m{chapter}m fell slowly on the roofs and the quiet fields below."] * 6
    )


def with_chapters(*pages, names=()):
    names = [*names, *(f"c{number}" for number in range(len(names), len(pages)))]
    files = {
        f"book/{name}.xhtml": tag("html", tag("body", page)) for name, page in zip(names, pages, strict=True)
    }
    manifest = "".join(f'<item id="{name}" href="{name}.xhtml"/>' for name in names)
    return zipped(epub_files(files, manifest, spine="".join(f'<itemref idref="{name}"/>' for name in names)))


def as_epub():
    note = '<sup>1</sup><aside>apparatus</aside><span class="pagenum">apparatus</span>'
    chapters = [tag("h2", f"Chapter {n}") + tag("p", paragraph(n), note) * 8 for n in range(CHAPTERS)]
    other = tag("p", APPARATUS) * 9
    front = [other, tag("section", other, role="doc-preface"), tag("h1", "Acknowledgements") + other]
    back = tag("h1", "Notes") + tag("h2", "Chapter 1") + other
    return with_chapters(*front, *chapters, back, names=["copyright"])


def as_text():
    blocks = [APPARATUS, "*** START OF THE BOOK ***", "Contents", "Chapter 1", "Chapter 2", "Preface"]
    blocks += [APPARATUS] * 6
    for number in range(CHAPTERS):
        blocks += [f"Chapter {number}", *[paragraph(number)] * 8]
    blocks += ["Notes", "Chapter 1", *[APPARATUS] * 9, "*** END OF THE BOOK ***", *[APPARATUS] * 9]
    return "\r\n\r\n".join("\r\n".join(textwrap.wrap(block, 70)) for block in blocks)


def as_pdf(with_outline=True):
    other = textwrap.wrap(APPARATUS, 70)
    body = [textwrap.wrap(paragraph(n // 3), 70) * 5 for n in range(3 * CHAPTERS)]
    index = [[f"apparatus, {n}, {n + 1}" for n in range(40)]] * 12
    pages = [other, other, *([f"{n} Running apparatus", *page] for n, page in enumerate(body)), *index]
    outline = [("Preface", 0), ("Ash", 2), ("Index", 2 + len(body))]
    return pdf_book(pages, outline * with_outline)


@pytest.mark.parametrize("write", [as_epub, as_text, as_pdf, lambda: as_pdf(False)])
def test_twelve_passages_spread_over_the_body(book, write):
    text = book(write()).text
    passages = text.split("\n\n")
    assert len(passages) == 12
    assert all(100 < len(each.split()) < 210 for each in passages)
    assert not re.search("apparatus|Chapter|below.1", text)
    chapters = [int(re.search(r"m(\d+)m", each)[1]) for each in passages]
    assert all(abs(chapter - 2 * number) <= 2 for number, chapter in enumerate(chapters))
    assert all(
        line.startswith("The ash") and line.endswith("below.") for p in passages for line in p.split("\n")
    )


def test_verse_keeps_its_lines_and_a_play_its_speakers(book):
    verse = "<h2>Dusk</h2><p><span>The hill is red,</span><br/>\n<span>the sky is grey.</span></p>"
    play = "<table><tr><td>Ann</td><td><p>It smokes.</p><p>Run!</p></td></tr></table>"
    play += "<dl><dt>BEN.</dt><dd>No.</dd></dl>"
    lines = ["The hill is red,", "the sky is grey.", "Ann: It smokes.", "Run!", "BEN: No."]
    assert book(with_chapters(verse, play)).text.split("\n") == lines
    stanza = [
        "The mountain wakes and shakes the sleeping town,",
        "And all night long the ash comes drifting down.",
    ]
    assert set(book(("\n".join(stanza * 2) + "\n\n") * 200).text.split("\n")) == {*stanza, ""}


def test_a_pdf_says_whether_it_was_read_by_its_text(items):
    assert "read by its text" in items(pdf_book([["The ash fell."]]))[0].warnings[0]
    assert "scanned" in items(pdf_book([[]], [("Ash", 0)]))[0].warnings[0]


def test_encrypted_chapters_give_no_text(items):
    files = {
        "book/a.xhtml": "<p>Scrambled.</p>",
        "book/toc.ncx": "<ncx><navPoint><navLabel>Ash</navLabel></navPoint></ncx>",
        "META-INF/encryption.xml": '<encryption><CipherReference URI="book/a.xhtml"/></encryption>',
    }
    manifest = '<item id="a" href="a.xhtml"/><item href="toc.ncx"/>'
    [record] = items(zipped(epub_files(files, manifest, spine='<itemref idref="a"/>')))
    assert (record.document.text, "DRM" in record.warnings[0]) == (None, True)


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(st.sampled_from(["Ash fell. ", "灰が降る。", "x", "on and "]), st.integers(1, 3000)),
        max_size=20,
    )
)
def test_the_sample_is_bounded_and_is_the_books_own_text(parts):
    lines = [(piece * count).strip() for piece, count in parts]
    text = sampling.sample(lines) or ""
    assert len(text) <= 12 * 1052
    assert bool(text) == bool(lines)
    assert all(passage in "\n".join(lines) for passage in text.split("\n\n"))
