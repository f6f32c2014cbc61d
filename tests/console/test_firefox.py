"""The main flows and the exported topic map, in Firefox."""

import pytest

from tests.console.browser import onix
from tests.console.marionette import ENTER, FIREFOX, firefox
from tests.harness.api import eventually, fresh
from tests.harness.suite import EXAMPLES

pytestmark = [pytest.mark.deployment, pytest.mark.skipif(not FIREFOX, reason="needs firefox on PATH")]


@pytest.fixture
def page(tmp_path):
    with firefox(tmp_path) as running:
        yield running


def downloaded(file):
    eventually(lambda: file.exists() and file.stat().st_size)
    return file


def test_from_files_to_codes_verdicts_and_reports(page, suite, api, tmp_path):
    name, catalogue = fresh(), "[aria-label=Catalogue]"
    (table := tmp_path / "more.csv").write_text("id,title\nmore,Of this and of that\n")
    page.visit(f"{suite.url}/#/setup")
    page.choose(f"{catalogue} [type=file]", EXAMPLES / "books.jsonl", table)
    page.find(".mapping td", "Of this and of that")
    page.fill(f"{catalogue} [name=id]", name + ENTER)
    page.find(".notice.good", f"more.csv into {name}: 1 new")

    page.visit(f"{suite.url}/#/classify?classifier=general")
    page.click("button", "Try an example")
    page.find("[aria-label=BISAC] code", "CKB")
    page.click("[aria-label=BISAC] .button", "Copy")
    page.find("button", "Copied")
    (feed := tmp_path / "feed.xml").write_text(onix(one="Baking bread at home", two="A history of Rome"))
    page.choose("[type=file]", feed)
    page.click(".check", "Also write")
    page.click("button", "feed.xml with codes")
    assert "CKB" in downloaded(tmp_path / "feed-subjects.xml").read_text()

    api.post("/v1/subscriptions", {"id": name, "corpus": name, "classifier": "general", "schemes": ["thema"]})
    page.visit(f"{suite.url}/#/review?subscription={name}")
    page.find(".book h3")
    page.press(f"/WBVS{ENTER}")
    page.find(".offer", "Main · WBVS")
    for key, confirmed in ((ENTER, "1"), ("U", "0")):
        page.press(key)
        page.find("#state-confirmed small", confirmed)
    (verdict,) = api.items(f"/v1/subscriptions/{name}/verdicts")
    assert (verdict["subjects"][0]["id"], bool(verdict["withdrawn_at"])) == ("WBVS", True)

    for view, action, outcome in (
        ("audit", "Audit the codes", "td code"),
        ("subjects", "Survey the", ".tile"),
    ):
        page.visit(f"{suite.url}/#/{view}?corpus={name}&classifier=general&scheme=thema")
        page.click("button", action)
        page.find(outcome)
    page.visit(f"{suite.url}/#/keywords?corpus={name}")
    page.fill("[name=reference]", f"magma OR lava{ENTER}")
    page.click(".chip.include")
    page.find(".total", "book")


def test_the_exported_topic_map(page, suite, sample, tmp_path):
    parts = (".terms span", ".below .title", ".rows strong")
    page.visit(f"{suite.url}/#/topics?model={sample.model}&classifier={sample.classifier}&topic=1")
    shown = list(map(page.texts, parts))
    page.click("button", "Export as HTML")
    page.visit(downloaded(tmp_path / f"{sample.model}-1-topics.html").as_uri())
    page.click("circle[data-topic='1']")
    page.find(".rows [aria-current][data-key='1']")
    assert list(map(page.texts, parts)) == shown
