import io
import zipfile

from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.console.browser import Delay, downloaded, file_named, onix
from tests.harness.books import THEME_VOCABULARY
from tests.harness.suite import EXAMPLES


def drop(page, *files):
    page.locator("[type=file]").set_input_files(list(files))


def test_pasted_contents_give_subjects_with_marked_evidence_and_a_link(console, sample):
    page = console.open("classify", classifier=sample.classifier)
    page.get_by_role("button", name="Classify").click()
    expect(page.get_by_role("alert")).to_contain_text("Give a title")
    page.get_by_label("Title").fill("Fire Beneath the Ice")
    page.get_by_label("Contents").fill("Magma meets meltwater\n\nLava fields, and lavatories\nThe caldera")
    page.keyboard.press("Control+Enter")
    for shown in (page, console.share(page)):
        expect(shown.locator(".ancestor").first).to_contain_text("Earth sciences ›")
        expect(shown.locator(".answer strong").first).to_have_text("Volcanoes")
        expect(shown.locator(".book li mark")).to_contain_text(["Magma", "Lava", "caldera"])
        expect(shown.locator("mark", has_text="lava")).to_have_count(1)
    page.get_by_label("Title").fill("Ash and Ice")
    expect(page.get_by_text("The text has changed")).to_be_visible()
    page.get_by_label("Depth").select_option("1")
    expect(page.locator(".answer strong").first).to_have_text("Earth sciences")
    expect(page.locator(".book h3")).to_have_text("Ash and Ice")


def test_a_books_codes_are_those_of_the_api_and_can_be_copied(console, api):
    console.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = console.open("classify", classifier="general")
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".book h3")).to_be_visible()
    page.get_by_role("checkbox", name="DDC").check()
    typed = {name: page.locator(f"#{name}").input_value() for name in ("title", "description", "toc")}
    book = {**typed, "toc": typed["toc"].splitlines()}
    for name in ("Thema", "BISAC", "DDC"):
        (result,) = api.classify("general", book, scheme=name.lower())
        codes = [subject["id"] for subject in result["subjects"]]
        expect(page.get_by_role("region", name=name, exact=True).locator("code")).to_have_text(codes)
        page.get_by_role("button", name=f"Copy {name}", exact=True).click()
        assert page.evaluate("navigator.clipboard.readText()") == "; ".join(codes)


def test_a_book_that_needs_review_says_why(console, themed):
    german = "Der Vulkan ist nicht erloschen, und die Lava wird mit dem Magma aus der Tiefe gefördert."
    page = console.open("classify", classifier=themed.classifier, title="Magma", description=german)
    expect(page.locator(".notice.warn")).to_contain_text("Needs review. The book's language")


def test_several_files_give_one_table_that_sorts_pages_and_downloads(console, themed, api):
    classifier = api.build("classifiers", vocabulary=themed.vocabulary, method="terms")
    many = "title,description\n" + "".join(f"Gambit {n},pawn rook bishop\n" for n in range(1100))
    feed = onix(one="Magma and lava in the crater", two="Dough, yeast and flour")
    page = console.open("classify", classifier=classifier)
    files = [file_named("many.csv", many), file_named("a.xml", feed), file_named("b.xml", feed)]
    drop(page, *files, file_named("empty.epub", ""))
    expect(page.get_by_role("heading", name="1,104 books in 3 files")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("empty.epub was not read")
    expect(page.locator(".more")).to_contain_text("100 of 1,104")
    titles = page.locator("td .title")
    for first in ("Dough, yeast and flour", "Magma and lava in the crater"):
        page.get_by_role("button", name="Book", exact=True).click()
        expect(titles.first).to_have_text(first)
    page.get_by_label("Find by title").fill("gambit 1015")
    titles.first.click()
    page.get_by_label("Show").select_option("5")
    expect(page.locator(".book h3")).to_have_text("Gambit 1015")
    page.get_by_role("button", name="All 1,104 books").click()
    expect(titles).to_have_text(["Gambit 1015"])

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(downloaded(page, "Download as a workbook")))
    assert len(workbook.get_sheet_by_index(0).to_python()) == 1 + 1104
    expect(page.locator(".notice.warn")).to_contain_text("could not be read: 1")
    page.get_by_label("Also write codes that need review").check()
    with zipfile.ZipFile(io.BytesIO(downloaded(page, "2 ONIX and MARC files"))) as archive:
        assert archive.namelist() == ["a.xml", "b.xml"]
        assert b"<SubjectCode>volcanoes</SubjectCode>" in archive.read("b.xml")


def test_a_dropped_feed_gives_each_of_its_books(console, sample, api):
    feed = EXAMPLES / "feed.xml"
    expected = api.upload(f"/v1/classifiers/{sample.classifier}/classify", feed)["results"]
    page = console.open("classify", classifier=sample.classifier)
    files = page.evaluate_handle(
        """text => {
            const files = new DataTransfer();
            files.items.add(new File([text], "feed.xml"));
            return files;
        }""",
        feed.read_text("utf-8"),
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": files})
    page.locator("td .title").nth(1).click()
    expect(page.locator(".book h3")).to_have_text(expected[1]["title"])
    expect(page.locator(".answer strong").first).to_have_text(expected[1]["subjects"][0]["label"])
    page.go_back()
    expect(page.locator("td .title")).to_have_count(6)
    page.get_by_label("Also write codes that need review").check()
    assert b"<SubjectCode>" in downloaded(page, "feed.xml with codes")
    expect(console.share(page).locator(".empty")).to_contain_text("made from feed.xml")


def test_the_answer_is_for_what_was_asked_last(console, themed, tmp_path):
    page = console.open("classify", classifier=themed.classifier)
    with Delay(page, "**/classify-files", times=1) as slow:
        page.get_by_label("Title").fill("Magma and lava")
        page.keyboard.press("Enter")
        slow.wait()
        (file := tmp_path / "book.csv").write_text("title,description\nYeast,dough flour\n")
        drop(page, file)
        expect(page.locator(".book h3")).to_have_text("Yeast")
    file.write_text("title,description\nPawn,rook bishop\n")
    drop(page, file)
    expect(page.locator(".book h3")).to_have_text("Pawn")


def test_a_link_keeps_its_version_and_says_what_it_cannot_carry(console, api):
    vocabulary = api.vocabulary(THEME_VOCABULARY)
    name = api.build("classifiers", vocabulary=vocabulary, method="terms")
    page = console.open("classify", classifier=name, title="Magma and lava")
    api.vocabulary(THEME_VOCABULARY.replace(b"Volcanoes", b"Eruptions"), id=vocabulary)
    api.build("classifiers", id=name, vocabulary=vocabulary, method="terms")
    shared = console.share(page)
    expect(shared.locator(".answer strong").first).to_have_text("Volcanoes")
    shared.get_by_role("link", name=f"Use {name}@2").click()
    expect(shared.locator(".answer strong").first).to_have_text("Eruptions")

    page.get_by_label("Description").fill("dough and yeast " * 2000)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".answer strong").first).to_have_text("Baking")
    expect(console.share(page).locator(".empty")).to_contain_text("made from a long text")
