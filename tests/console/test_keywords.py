import json

from playwright.sync_api import expect

from tests.console.browser import downloaded
from tests.harness.books import THEMES, themed_books


def search(page, query):
    page.get_by_label("Books that are on your theme").fill(query)
    page.keyboard.press("Enter")


def test_a_broken_query_is_pointed_at_and_an_empty_set_explained(console, themed):
    page = console.open("keywords", corpus=themed.corpus)
    search(page, "magma OR )")
    expect(page.get_by_role("alert")).to_contain_text("▶")
    place = int(page.get_by_role("alert").inner_text().partition("See character ")[2].split()[0])
    assert page.evaluate("document.activeElement.selectionEnd") == place
    search(page, "zeppelin")
    expect(page.locator(".notice.warn")).to_be_visible()
    expect(page.locator(".keyword")).to_have_count(0)


def test_picks_make_a_query_its_books_and_the_next_round(console, themed, api):
    page = console.open("keywords", corpus=themed.corpus)
    search(page, "magma")
    for number in (0, 1, 2, 1):
        page.locator(".keyword.include").nth(number).click()
    page.locator(".keyword.exclude").first.click()
    first, second, unwanted = page.locator(".keyword[aria-pressed=true] span").all_text_contents()
    assert {first, second} <= set(THEMES["volcanoes"].split())
    expect(page.locator(".query code")).to_contain_text(unwanted)
    wanted = api.items(f"/v1/corpora/{themed.corpus}/documents", q=f"({first} OR {second}) NOT {unwanted}")

    shared = console.share(page)
    expect(shared.locator(".total")).to_have_text(f"{len(wanted)} books")
    expect(shared.locator(".keyword[aria-pressed=true] span")).to_have_text([first, second, unwanted])
    shared.get_by_label("Format").select_option("jsonl")
    with shared.expect_download() as download:
        shared.get_by_role("button", name="Export these books").click()
    lines = download.value.path().read_text("utf-8").splitlines()
    assert [json.loads(line)["id"] for line in lines] == [book["id"] for book in wanted]

    shared.get_by_role("button", name="Next round").click()
    expect(shared.locator(".rows [aria-current]")).to_contain_text("Next round")
    assert first in shared.get_by_label("Books that are on your theme").input_value()


def test_a_rerun_shows_the_words_that_drifted_in(console, api):
    corpus = api.corpus(themed_books(200, words=8))
    page = console.open("keywords", corpus=corpus)
    search(page, "magma")
    page.locator(".keyword").first.wait_for()
    later = [
        {**book, "id": f"later-{book['id']}", "toc": book["toc"] + ["fumarole"] * (number % 4 == 0)}
        for number, book in enumerate(themed_books(120, words=8, seed=1))
    ]
    api.post(f"/v1/corpora/{corpus}/documents", {"documents": later})
    page.reload()
    page.get_by_role("button", name="Run on the new books").click()
    drift = page.locator(".card", has=page.get_by_role("heading", name="Drift", exact=True))
    expect(drift.get_by_role("button", name="fumarole", exact=True)).to_be_visible()


def test_two_people_pick_in_one_round_and_a_failed_pick_is_not_shown_as_saved(console, themed, api):
    one = console.open("keywords", corpus=themed.corpus)
    search(one, "magma")
    one.locator(".keyword").first.wait_for()
    other = console.share(one)
    one.locator(".keyword.exclude").first.click()
    unwanted = one.locator(".keyword.exclude span").first.inner_text()
    expect(one.locator(".query code")).to_contain_text(unwanted)
    expect(console.share(one).locator(".picked")).to_contain_text([unwanted])

    other.route("**/picks", lambda route: route.fulfill(status=502), times=1)
    other.locator(".keyword.include").first.click()
    expect(other.get_by_role("alert")).to_contain_text("was not saved")
    expect(other.locator(".picked")).to_have_count(0)
    other.locator(".keyword.include").first.click()
    wanted = other.locator(".keyword.include span").first.inner_text()
    expect(other.locator(".picked")).to_contain_text([wanted, unwanted])
    expect(other.get_by_role("alert")).to_have_count(0)

    other.get_by_label("Format").select_option("jsonl")
    theme = api.items(f"/v1/corpora/{themed.corpus}/documents", q=f"magma OR ({wanted} NOT {unwanted})")
    assert len(downloaded(other, "Export the whole theme").splitlines()) == len(theme)


def test_an_operator_in_lower_case_gets_a_hint(console, themed):
    page = console.open("keywords", corpus=themed.corpus)
    search(page, 'magma or "yeast and flour"')
    page.get_by_role("button", name='Search for magma OR "yeast and flour"').click()
    expect(page.locator(".rows [aria-current]")).to_contain_text("magma OR")
    expect(page.get_by_text("only in capitals")).to_have_count(0)
