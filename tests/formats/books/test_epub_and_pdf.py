import pytest

from pressmark.errors import InputError
from tests.formats.builders import ISBN, epub, epub_files, ncx, pdf, zipped

NAV = '<item id="v" href="nav.xhtml" properties="nav"/>'
CHAPTER = {"manifest": '<item id="c" href="one.xhtml"/>', "spine": '<itemref idref="c"/>'}


def locked(path):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{path}"/></encryption>'}


def test_epub_metadata(book):
    metadata = f"""
        <dc:title id="s">Fire and ash</dc:title><meta refines="#s" property="title-type">subtitle</meta>
        <dc:identifier>urn:uuid:1</dc:identifier><dc:identifier>urn:isbn:{ISBN}</dc:identifier>
        <dc:language>en-GB</dc:language><dc:description>&lt;p&gt;How they work.&lt;/p&gt;</dc:description>
        <dc:subject>magma</dc:subject><dc:subject>SCI082000 SCIENCE / Earth Sciences</dc:subject>
        <dc:subject id="t">Volcanology</dc:subject>
        <meta refines="#t" property="authority">THEMA</meta><meta refines="#t" property="term">RBC</meta>
        <meta property="belongs-to-collection">Our Earth</meta>"""
    assert book(epub("Ash", metadata=metadata)).to_json() == {
        "id": ISBN,
        "isbn": ISBN,
        "title": "Volcanoes",
        "subtitle": "Fire and ash",
        "toc": ["Ash"],
        "description": "How they work.",
        "language": "en",
        "keywords": ["magma"],
        "series": "Our Earth",
        "form": "non-fiction",
        "subjects": {"bisac": ["SCI082000"], "thema": ["RBC"]},
        "metadata": {"from_subjects": ["form"]},
    }


@pytest.mark.parametrize(
    "manifest", ['<item href="../nav/toc.ncx"/>', NAV + '<item href="../Nav/to%63.ncx"/>']
)
def test_contents_in_another_folder_and_without_a_nav(book, manifest):
    assert book(zipped(epub_files({"nav/toc.ncx": ncx("Ash", "Lava")}, manifest))).toc == ("Ash", "Lava")


def test_every_entry_of_the_nav_is_read_with_a_link_or_without(book):
    nav = """<html xmlns:epub="http://www.idpf.org/2007/ops"><nav epub:type="page-list"><li>1</li></nav>
        <nav epub:type="toc"><ol><li><span>Fire</span>
        <ol><li><a href="a">Hot&nbsp;<i>ash</i></a></li></ol></li>
        <li>Lava</li></ol></nav></html>"""
    assert book(zipped(epub_files({"book/nav.xhtml": nav}, NAV))).toc == ("Fire", "Hot ash", "Lava")


def test_without_contents_the_headings_are_read(items):
    [record] = items(
        zipped(epub_files({"book/one.xhtml": "<html><h1>Ash</h1><p>Grey.</p></html>"}, **CHAPTER))
    )
    assert record.document.toc == ("Ash",)
    assert "no table of contents" in record.warnings[0]


def test_drm_is_named_and_an_obfuscated_font_is_none(items):
    with pytest.raises(InputError, match="encrypted"):
        items(zipped(epub_files({"book/one.xhtml": b"\x93\x01", **locked("book/one.xhtml")}, **CHAPTER)))
    files = {"book/toc.ncx": ncx("Ash"), **locked("book/font.otf")}
    assert items(zipped(epub_files(files, '<item href="toc.ncx"/>')))[0].warnings == ()


def test_an_epub_loads_no_entity(book, tmp_path):
    (tmp_path / "text").write_text("Secret")
    doctype = f'<!DOCTYPE ncx [<!ENTITY own SYSTEM "{(tmp_path / "text").as_uri()}">]>'
    files = {"book/toc.ncx": doctype + ncx("Ash OWN").replace("OWN", "&own;")}
    [entry] = book(zipped(epub_files(files, '<item href="toc.ncx"/>'))).toc
    assert entry.startswith("Ash")
    assert "Secret" not in entry


def test_epubs_that_were_zipped_as_folders(items):
    files = epub_files({"book/toc.ncx": ncx("Ash")}, '<item href="toc.ncx"/>')
    folders = {f"{folder}.epub/{name}": content for folder in "Ab" for name, content in files.items()}
    first, second, stray = items(zipped({**folders, "list.csv": "title\nLava"}))
    assert first.document.toc == second.document.toc == ("Ash",)
    assert "list.csv" in stray.reason


def test_pdf_outline_and_metadata(book):
    document = book(
        pdf("Ash", "Lava", info="/Title(Volcanoes)/Subject(How they work.)/Keywords(magma, tuff)")
    )
    assert (document.title, document.toc) == ("Volcanoes", ("Ash", "Lava"))
    assert (document.description, document.keywords) == ("How they work.", ("magma", "tuff"))


def test_a_file_name_is_no_title(book):
    assert book(pdf("Ash", info="/Title(final_v2.indd)")).title is None


def test_a_pdf_without_an_outline_says_so(items):
    assert "no outline" in items(pdf(info="/Title(Volcanoes)"))[0].warnings[0]
    with pytest.raises(InputError, match="no outline"):
        items(pdf())


def test_an_encrypted_pdf_says_so(items):
    encryption = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
    with pytest.raises(InputError, match="encrypted"):
        items(pdf("Ash", trailer=encryption))


@pytest.mark.parametrize("data", [pdf("Ash"), epub("Ash")], ids=["pdf", "epub"])
def test_truncated_files_say_so(items, data):
    with pytest.raises(InputError, match="cut short"):
        items(data[:-60])
