import pytest
from playwright.sync_api import expect

from tests.console.browser import downloaded, file_named, onix
from tests.harness.subscriptions import book, themed_vocabulary

THEMA = (
    "<Subject><SubjectSchemeIdentifier>93</SubjectSchemeIdentifier><SubjectCode>RBC</SubjectCode></Subject>"
)


@pytest.fixture(scope="module")
def classifier(api, browser):
    return api.build("classifiers", vocabulary=api.vocabulary(themed_vocabulary()), encoder="none")


def test_findings_are_accepted_or_kept_and_reach_the_users_file(console, api, classifier):
    coded = {"right": "volcanoes", "loaf": "baking", "pawns": "chess"}
    books = [book(name, theme, subjects={"thema": ["RBC"]}) for name, theme in coded.items()]
    page = console.open("audit", corpus=api.corpus([*books, book("bare", "chess")]), classifier=classifier)
    page.get_by_role("button", name="Audit the codes").click()
    expect(page.locator(".tabs small")).to_have_text(["2", "0", "0", "1", "0", "1"])
    other = console.share(page)
    loaf, pawns = (page.get_by_role("row", name=each["title"]) for each in books[1:])
    expect(loaf.locator("code")).to_contain_text(["RBC", "WBVS"])
    loaf.get_by_role("button", name="Accept WBVS").click()
    pawns.get_by_role("button", name="Keep").click()
    expect(page.locator("td .badge")).to_have_count(2)

    other.get_by_role("row", name=books[1]["title"]).get_by_role("button", name="Keep").click()
    expect(other.get_by_role("alert")).to_contain_text("Someone else was first")
    page.reload()
    expect(loaf.locator(".badge")).to_have_text("Confirmed: WBVS")

    page.get_by_role("button", name="Export").click()
    assert downloaded(page, "findings as a workbook").startswith(b"PK")
    feed = onix(**{each["id"]: each["title"] for each in books[1:]})
    feed = feed.replace("</TitleDetail>", f"</TitleDetail>{THEMA}")
    page.locator("dialog [type=file]").set_input_files(file_named("feed.xml", feed))
    _, corrected, kept = downloaded(page, "Download it corrected").decode().split("<Product>")
    assert ("WBVS" in corrected, "RBC" in corrected, "WDMG1" in kept, "RBC" in kept) == (
        True,
        False,
        False,
        True,
    )

    page.keyboard.press("Escape")
    loaf.get_by_role("button", name="Undo").click()
    expect(loaf.get_by_role("button", name="Keep")).to_be_visible()
    page.get_by_role("button", name="Send to Review").click()
    expect(page.locator(".listing .notice")).to_contain_text("Sent 1 book to review. Left alone: 1 confirmed")
    page.get_by_role("link", name="Review them").click()
    expect(page.locator(".book h3")).to_have_text(books[1]["title"])
