"""The page as a whole: its policy, its states, its widths and its key."""

import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

import pressmark_console
from tests.console.browser import PHONE, TABLET, settled
from tests.harness.api import Api
from tests.harness.books import themed_books
from tests.harness.subscriptions import Subscription
from tests.harness.suite import PRESSMARK, Server, Suite, environment

STATIC = Path(pressmark_console.__file__).parent / "static"


def test_the_console_runs_alone_under_a_strict_policy(tmp_path):
    with Server(tmp_path, "run", "console") as server:
        page, script = server.api.http.get("/"), server.api.http.get("/console/main.js")
    assert "<title>Pressmark</title>" in page.text
    assert script.headers["Content-Type"].startswith("text/javascript")
    assert script.headers["Cache-Control"] == "no-cache"
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert set(re.findall(r"-src ([^;]+)", policy)) == {"'none'", "'self'", "data:"}
    assert "script-src 'self';" in policy


def test_no_script_turns_a_string_into_markup():
    scripts = list(STATIC.rglob("*.js"))
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|\beval\(")
    assert scripts
    assert [script.name for script in scripts if sinks.search(script.read_text("utf-8"))] == []


@pytest.mark.parametrize("size", [TABLET, PHONE], ids=["tablet", "phone"])
def test_every_view_fits_and_is_reached_by_keyboard(console, sample, api, size):
    Subscription(api, sample.classifier, corpus=sample.corpus, accept_confidence=1).caught_up()
    page = console.open("classify")
    page.set_viewport_size(size)
    for name in ("Set up", "Topics", "Subjects", "Keywords", "Audit", "Classify", "Review"):
        tab = page.get_by_role("navigation", name="Views").get_by_text(name)
        expect(tab).to_be_in_viewport(ratio=1)
        tab.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        expect(settled(page).locator("main")).to_be_focused()
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name
    assert page.locator(".book").bounding_box()["width"] > 300


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("There is no corpus 'corpus'. POST /v1/corpora makes one.", "There is no catalogue 'corpus'."),
        ("No model 'a.b'. GET /v1/models lists those there are.", "No model 'a.b'."),
        ('The corpus\'s documents lack "GET OR PUT".', 'The catalogue\'s books lack "GET OR PUT".'),
        ("corpora/backlist is in use.", "backlist is in use."),
        ("The file is a Word or PowerPoint document.", "The file is a Word or PowerPoint document."),
    ],
)
def test_messages_are_put_in_the_consoles_words(console, message, shown):
    page = console.visit(f"{console.url}/#/classify")
    reword = "async (message) => (await import('/console/core/wording.js')).plainly(message)"
    assert page.evaluate(reword, message) == shown


@pytest.mark.parametrize(("view", "name"), [("topics", "model"), ("keywords", "corpus")])
def test_a_link_to_something_that_is_gone_says_so(console, sample, view, name):
    page = console.open(view, **{name: "long-gone"})
    expect(page.get_by_role("alert")).to_contain_text("long-gone")
    expect(page.get_by_role("alert")).not_to_contain_text(re.compile("/v1|corpus"))
    page.get_by_role("link", name="Start afresh").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(view.title())


def test_a_view_recovers_from_an_outage(console, sample):
    page = console.open("classify")
    page.route("**/v1/**", lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.get_by_role("link", name="Set up").click()
    expect(page.get_by_role("alert")).to_contain_text("502")
    page.unroute("**/v1/**")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("cell", name=sample.corpus).first).to_be_visible()


def test_a_guarded_suite_asks_for_a_key_and_downloads_carry_it(console, tmp_path):
    with Suite(tmp_path) as guarded:
        command = [*PRESSMARK, "keys", "create", "desk", "--scope", "write", "--data-dir", guarded.data]
        key = subprocess.check_output(command, env=environment(), text=True).strip()
        console.url, api = guarded.url, Api(guarded.url, key)
        page = console.visit(f"{guarded.url}/#/subjects")
        for attempt in ("wrong", f" {key} "):
            page.get_by_label("API key").fill(attempt)
            page.keyboard.press("Enter")
            if attempt == "wrong":
                expect(page.get_by_role("alert")).to_contain_text("unknown")
        for view, empty in (("Subjects", "books"), ("Topics", "topic model"), ("Review", "books")):
            page.get_by_role("link", name=view).click()
            expect(page.locator(f".{view.lower()} .empty h2")).to_have_text(f"No {empty} yet")

        api.corpus(themed_books(4))
        page.reload()
        page.get_by_role("button", name="Subscribe").click()
        page.get_by_role("button", name="Export").click()
        page.get_by_label("As a table").select_option("csv")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download table").click()
        assert download.value.suggested_filename == "arrivals-subjects.csv"
        assert "b000003" in download.value.path().read_text("utf-8")
        assert not any(key in each for each in (page.url, *(request.url for request in console.requests)))
        assert page.evaluate("[localStorage.length, document.cookie]") == [0, ""]

        page.keyboard.press("Escape")
        page.get_by_role("button", name="Forget key").click()
        expect(page.get_by_label("API key")).to_be_visible()
        page.close()
