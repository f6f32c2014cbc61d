import re

import pytest
from playwright.sync_api import expect

from tests.console.browser import settled
from tests.harness.books import THEMES, themed_books


def bars(page):
    return page.locator(".terms button > span").all_text_contents()


def slide(page, value):
    page.get_by_role("slider").fill(str(value))


def test_the_slider_ranks_as_the_api_does_and_makes_no_request(console, sample, api):
    def terms(topic, relevance, limit):
        path = f"/v1/models/{sample.model}/topics/{topic}/terms"
        return {
            each["term"]: each["relevance"]
            for each in api.get(path, relevance=relevance, limit=limit)["items"]
        }

    topic = next(each for each in range(12) if list(terms(each, 0, 5)) != list(terms(each, 1, 5)))
    page = console.open("topics", model=sample.model, topic=topic)
    before = len(console.requests)
    orders = []
    for relevance in (0, 0.3, 1):
        slide(page, relevance)
        scores = terms(topic, relevance, 1000)
        orders.append(bars(page))
        # By score, because tied terms may come in any order.
        assert [scores[term] for term in orders[-1]] == pytest.approx(list(scores.values())[:30], abs=1e-3)
    expect(page).to_have_url(re.compile("lambda=1"))
    assert orders[0] != orders[-1]
    assert console.requests[before:] == []


def test_map_terms_and_books_are_linked_and_a_link_restores_them(console, sample, api):
    path = f"/v1/models/{sample.model}"
    page = console.open("topics", model=sample.model)
    page.locator("circle[data-topic='5']").click()
    books = [book["title"] for book in api.get(f"{path}/topics/5/books", limit=12)["items"]]
    expect(page.locator(".below .title")).to_have_text(books)
    slide(page, 0.25)
    term = bars(page)[0]
    page.locator(".terms button").first.press("Enter")
    page.locator(".below .title").first.click()
    lit = api.get(f"{path}/term-spread", term=term)["topics"]

    shared = console.share(page)
    expect(shared.locator("dialog h3")).to_have_text(books[0])
    shared.keyboard.press("Escape")
    expect(shared.get_by_role("slider")).to_have_value("0.25")
    assert bars(shared) == bars(page)
    circles = shared.locator("circle[data-topic]:not(.unlit)").all()
    assert {int(circle.get_attribute("data-topic")) for circle in circles} == set(lit)

    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator(".below .title")).to_have_text(books)
    page.go_back()
    expect(page.get_by_role("heading", name="Most salient terms")).to_be_visible()


def test_the_list_is_the_keyboards_way_to_a_topic(console, sample, api):
    topics = sorted(api.items(f"/v1/models/{sample.model}/topics"), key=lambda topic: -topic["share"])
    page = console.open("topics", model=sample.model)
    page.get_by_label("Order of topics").focus()
    for key in ("Tab", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(f"topic={topics[2]['topic']}$"))
    expect(page.locator(".rows [aria-current]")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_label("Light up a term")).to_be_focused()


def test_the_export_works_offline(console, sample, tmp_path):
    page = console.open("topics", model=sample.model, classifier=sample.classifier, topic=2)
    slide(page, 0.1)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export as HTML").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)

    console.context.set_offline(True)
    before = len(console.requests)
    offline = settled(console.visit(file.as_uri()))
    offline.locator("circle[data-topic='2']").click()
    slide(offline, 0.1)
    for part in (".terms span", ".below .title", ".rows strong", ".detail h2"):
        expect(offline.locator(part)).to_have_text(page.locator(part).all_text_contents())
    expect(offline.locator(".explorer")).to_have_css("display", "grid")
    assert [each.url for each in console.requests[before:]] == [file.as_uri()]


def test_the_map_does_not_wait_for_the_topics_subjects(console, sample, api):
    topics = api.get(f"/v1/classifiers/{sample.classifier}/topic-subjects")["topics"]
    topic = next(str(each["topic"]) for each in topics if each["is_named"])
    held = []
    console.context.route("**/topic-subjects?*", lambda route: held.append(route))
    page = console.visit(f"{console.url}/#/topics?model={sample.model}&classifier={sample.classifier}")
    page.locator(f"circle[data-topic='{topic}']").click()
    expect(page.locator(".detail .chip")).to_have_count(0)
    for route in held:
        route.continue_()
    expect(page.locator(".detail .chip").first).to_be_visible()
    expect(page.locator(".rows [aria-current]")).to_have_attribute("data-key", topic)


def test_a_link_keeps_its_model_and_a_later_book_has_similar_ones(console, themed, api):
    corpus = api.corpus(themed_books(40, words=8))
    model = api.build("models", corpus=corpus, topics=4, iterations=30, seed=1)
    page = console.open("topics", model=model, classifier=themed.classifier, topic=1)
    api.build("models", id=model, corpus=corpus, topics=2, iterations=30, seed=2)
    shared = console.share(page)
    assert bars(shared) == bars(page)
    expect(shared.get_by_role("link", name=f"Use {model}@2")).to_be_visible()

    api.post(f"/v1/corpora/{corpus}/documents", {"documents": [{"id": "later", "title": "Magma and lava"}]})
    later = console.open("topics", model=model, book="later")
    expect(later.locator("dialog .books li")).to_have_count(6)


def test_a_topic_that_coverage_calls_unexplained_is_not_named_after_a_subject(console, api):
    corpus = api.corpus(themed_books(80, words=8))
    model = api.build("models", corpus=corpus, topics=4, iterations=30, seed=1)
    words = THEMES["volcanoes"].replace(" ", ";")
    vocabulary = api.vocabulary(f"id,parent,label,terms\nv,,Volcanoes,{words}\nc,,Chess,pawn\n".encode())
    classifier = api.build("classifiers", vocabulary=vocabulary, method="terms")
    survey = api.result(
        api.post(f"/v1/classifiers/{classifier}/coverage", {"corpus": corpus, "model": model})
    )
    assert any("pawn" in topic["terms"] for topic in survey["unexplained_topics"])
    page = console.open("topics", model=model, classifier=classifier)
    expect(page.locator(".rows strong", has_text="Volcanoes")).to_have_count(1)
    expect(page.locator(".rows strong", has_text="Chess")).to_have_count(0)
