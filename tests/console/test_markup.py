"""Titles, labels, names and terms that hold markup stay text, in every view and in the export."""

from playwright.sync_api import expect

from tests.console.browser import settled
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.subscriptions import Subscription

MARKUP = "</script><!--<img src=x onerror=alert(1)><u>$& &amp;</u>"


def shows_as_text(page, *parts):
    for part in parts:
        expect(page.locator(part).filter(has_text=MARKUP).first).to_be_attached()
    expect(page.locator("img[src=x], u")).to_have_count(0)


def test_markup_stays_text(console, api, tmp_path):
    books = [{**book, "title": f"{book['title']} {MARKUP}"} for book in themed_books(60, words=8)]
    corpus = api.corpus(books)
    labels = (
        THEME_VOCABULARY.decode()
        .replace("Nature", f"Nature {MARKUP}")
        .replace("Volcanoes", f"Volcanoes {MARKUP}")
    )
    classifier = api.build("classifiers", vocabulary=api.vocabulary(labels.encode()))
    model = api.build("models", corpus=corpus, topics=4, iterations=30, seed=1)
    api.result(api.post(f"/v1/classifiers/{classifier}/coverage", {"corpus": corpus}))
    searches = f"/v1/corpora/{corpus}/keyword-searches"
    found = api.result(api.post(searches, {"reference": "magma"}))["id"]
    api.put(f"{searches}/{found}/picks", {"include": ["lava", MARKUP]})
    subscription = Subscription(api, classifier, corpus=corpus, accept_confidence=1).caught_up()

    page = console.open(
        "classify", classifier=classifier, title=f"Magma {MARKUP}", toc="Lava\nEruption", depth=2
    )
    shows_as_text(page, ".book h3", ".ancestor", ".answer strong")
    page = console.open("subjects", corpus=corpus, classifier=classifier, subject="nature", book="b000000")
    shows_as_text(page, ".tile title", ".crumbs", ".books .title", "dialog h3")
    shows_as_text(console.open("keywords", corpus=corpus, round=found), ".picked", ".query .title")
    shows_as_text(console.open("review", subscription=subscription.id), ".rows strong", ".book h3")

    def with_a_marked_up_term(route):
        """The analyser keeps no angle bracket in a term, and the console must not count on that."""
        overview = route.fetch().json()
        overview["terms"][overview["topics"][1]["terms"][0]]["term"] = MARKUP
        route.fulfill(json=overview)

    console.context.route("**/overview", with_a_marked_up_term)
    page = console.open("topics", model=model, classifier=classifier, topic=1)
    page.get_by_role("slider").fill("1")
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Topic name").fill(MARKUP)
    page.keyboard.press("Enter")
    parts = (".detail h2", ".terms span", ".below .title", ".rows strong", "circle title")
    shows_as_text(page, *parts)
    assert api.get(f"/v1/models/{model}/topics/1")["name"] == MARKUP
    with page.expect_download() as download:
        page.get_by_role("button", name="Export as HTML").click()
    download.value.save_as(file := tmp_path / "topics.html")
    shows_as_text(settled(console.visit(f"{file.as_uri()}#/topics?topic=1&lambda=1")), *parts)
