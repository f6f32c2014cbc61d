from playwright.sync_api import expect

from tests.harness.api import fresh
from tests.harness.suite import EXAMPLES


def test_pasted_contents_give_a_tree_with_marked_evidence_and_a_link(console, sample):
    page = console.open("classify", classifier=sample.classifier)
    page.get_by_role("button", name="Classify").click()
    expect(page.get_by_role("alert")).to_contain_text("Give a title")
    page.get_by_label("Title").fill("Fire Beneath the Ice")
    page.get_by_label("Contents").fill("Magma meets meltwater\n\nLava fields, and lavatories\nThe caldera")
    page.keyboard.press("Control+Enter")
    for shown in (page, console.share(page)):
        expect(shown.locator(".ancestor").first).to_have_text("Earth sciences")
        expect(shown.locator(".tree li li li strong").first).to_have_text("Volcanoes")
        expect(shown.locator(".book li mark")).to_contain_text(["Magma", "Lava", "caldera"])
        expect(shown.locator("mark", has_text="lava")).to_have_count(1)
    page.get_by_label("Depth").select_option("1")
    expect(page.locator(".answer strong").first).to_have_text("Earth sciences")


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
    page.get_by_label("6 books in feed.xml").select_option(index=1)
    expect(page.locator(".book h3")).to_have_text(expected[1]["title"])
    expect(page.locator(".answer strong").first).to_have_text(expected[1]["subjects"][0]["label"])


def test_from_two_files_to_a_classifier(console, api):
    name = fresh()
    page = console.open("setup")

    def step(title, file=None, **choices):
        section = page.get_by_role("region", name=title, exact=True)
        section.get_by_label("Name").fill(name)
        if file:
            section.locator("[type=file]").set_input_files(file)
        for label, value in choices.items():
            section.locator(f"[name={label}]").select_option(value)
        return section

    broken = {"name": "books.xml", "mimeType": "text/xml", "buffer": b"<ONIXMessage><Prod"}
    catalogue = step("Catalogue", broken)
    catalogue.locator("[type=submit]").click()
    expect(catalogue.get_by_role("alert")).to_be_visible()
    step("Catalogue", EXAMPLES / "books.jsonl").locator("[type=submit]").click()
    expect(catalogue.get_by_role("status")).to_contain_text(f"Imported 72 books into {name}")
    step("Vocabulary", EXAMPLES / "subjects.csv").locator("[type=submit]").click()

    training = step("Topic model", corpus=name)
    training.get_by_label("Topics").fill("6")
    training.get_by_label("Sweeps").fill("100000")
    training.get_by_role("button", name="Train").click()
    expect(training.get_by_role("img", name="Log-likelihood")).to_be_visible()
    page.reload()
    expect(training.locator(".job")).to_contain_text("of 100,000 sweeps")
    training.get_by_role("button", name="Cancel").click()
    expect(training.get_by_role("alert")).to_contain_text("cancelled")

    step("Topic model", corpus=name).get_by_label("Topics").fill("6")
    training.get_by_label("Sweeps").fill("40")
    training.get_by_role("button", name="Train").click()
    expect(training.get_by_role("status")).to_contain_text("found 6 topics in 72 books")
    step("Classifier", vocabulary=name, model=name).locator("[type=submit]").click()
    page.get_by_role("link", name="Classify a book").click()
    expect(page.get_by_label("Classifier")).to_have_value(name)
    assert api.get(f"/v1/classifiers/{name}")["model"] == api.get(f"/v1/models/{name}")["reference"]
