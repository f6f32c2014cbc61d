"""The main flows behind the gateway of a suite that is scaled out."""

import pytest
from playwright.sync_api import expect

from pressmark import SERVICES
from tests.console.browser import file_named, onix
from tests.console.conftest import Console
from tests.harness.api import fresh
from tests.harness.suite import EXAMPLES
from tests.harness.topology import Topology

pytestmark = pytest.mark.deployment


@pytest.fixture(scope="module")
def topology(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gateway")
    with Topology(folder, replicas=dict.fromkeys(SERVICES, 1), workers=[SERVICES]) as running:
        yield running


def from_files_to_verdicts(console, api):
    name, page = fresh(), console.open("setup")
    catalogue, training = (page.get_by_role("region", name=each) for each in ("Catalogue", "Topic model"))
    table = file_named("more.csv", "id,title\nmore,Of this and of that\n")
    books = file_named("books.jsonl", (EXAMPLES / "books.jsonl").read_bytes())
    catalogue.locator("[type=file]").set_input_files([books, table])
    expect(catalogue.get_by_role("row", name="Of this and of that")).to_be_visible()
    for section, done in ((catalogue, "1 new"), (training, "topics in")):
        section.get_by_label("Name", exact=True).fill(name)
        if section is training:
            training.locator("[name=corpus]").select_option(name)
            training.get_by_label("Sweeps").fill("30")
        section.locator("[type=submit]").click()
        expect(section.locator(".notice.good").first).to_contain_text(done)

    page = console.open("classify", classifier="general")
    page.get_by_role("button", name="Try an example").click()
    expect(page.get_by_role("region", name="BISAC").locator("code").first).to_contain_text("CKB")
    feed = file_named("feed.xml", onix(one="Baking bread at home", two="A history of Rome"))
    page.locator("[type=file]").set_input_files(feed)
    page.get_by_role("button", name="feed.xml with codes").click()
    expect(page.get_by_text("Saved")).to_contain_text("2 records")

    page = console.open("review", new=1)
    page.get_by_label("Name").fill(name)
    page.locator("[name=corpus]").select_option(name)
    page.locator("[name=classifier]").select_option("general")
    page.get_by_role("button", name="Subscribe").click()
    expect(page.locator(".book h3")).to_be_visible()
    for key, confirmed in (("X", "1"), ("u", "0")):
        page.keyboard.press(key)
        expect(page.locator("#state-confirmed small")).to_have_text(confirmed)
    assert len(api.items(f"/v1/subscriptions/{name}/verdicts")) == 1

    for view, state, action, outcome in (
        ("audit", {"scheme": "thema"}, "Audit the codes", "td code"),
        ("subjects", {}, "Survey the books", ".tile"),
    ):
        page = console.open(view, corpus=name, classifier="general", **state)
        page.get_by_role("button", name=action).click()
        expect(page.locator(outcome).first).to_be_visible()
    page = console.open("keywords", corpus=name)
    page.get_by_label("Books that are on your theme").fill("magma OR lava")
    page.keyboard.press("Enter")
    page.locator(".chip.include").first.click()
    expect(page.locator(".total")).to_contain_text("book")
    expect(console.open("topics", model=name, topic=1).locator(".terms button").first).to_be_visible()


def test_behind_the_gateway(browser, topology):
    console = Console(browser, topology.url)
    signing_in = f"if (location.host) sessionStorage.setItem('pressmark.key', '{topology.key}')"
    console.context.add_init_script(signing_in)
    from_files_to_verdicts(console, topology.api)
    console.context.close()
    assert console.faults == []


def test_behind_the_gateway_the_docs_show_all_four_services(browser, topology):
    with browser.new_page() as page:
        page.goto(f"{topology.url}/docs/")
        for service in SERVICES:
            page.get_by_role("combobox").first.select_option(label=service)
            page.get_by_role("heading", name=f"Pressmark {service} service").wait_for()
            page.locator(f'[data-path="/v1/{service}/jobs"]').wait_for()
