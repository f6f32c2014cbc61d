import pytest
from playwright.sync_api import expect

from tests.harness.books import THEME_VOCABULARY, THEMES


def test_a_survey_gives_a_treemap_that_zooms_to_the_books_and_the_coverage(console, themed, api):
    page = console.open("subjects", corpus=themed.corpus, classifier=themed.classifier)
    page.get_by_role("button", name="Survey the books").click()
    expect(page.locator(".outer")).to_have_count(2)
    job = api.get("/v1/reports", classifier=themed.classifier, kind="survey", q="")["items"][0]["job"]
    books = {each["label"]: each["books"] for each in api.get(f"/v1/reports/{job}/profile")["subjects"]}
    boxes = [page.locator(f".outer[data-key={root}] rect").bounding_box() for root in ("leisure", "nature")]
    leisure, nature = (box["width"] * box["height"] for box in boxes)
    assert leisure / nature == pytest.approx(books["Leisure"] / books["Nature"], rel=0.03)

    page.locator(".outer[data-key=leisure]").press("Enter")
    page.get_by_role("button", name=f"Chess: {books['Chess']} books").click()
    shared = console.share(page)
    expect(shared.locator(".crumbs button")).to_have_text(["All subjects", "Leisure", "Chess"])
    shared.get_by_role("button", name="Show more").click()
    expect(shared.locator(".books li")).to_have_count(books["Chess"])
    assert set(shared.locator(".books .title").all_text_contents()) <= set(THEMES["chess"].split())

    shared.get_by_role("link", name="Coverage").click()
    coverage = api.get(f"/v1/reports/{job}/coverage")["corpus_coverage"]
    expect(shared.locator(".tiles dd").first).to_have_text(f"{coverage:.1%}")


def test_two_profiles_stand_side_by_side(console, themed):
    state = {"corpus": themed.corpus, "classifier": themed.classifier, "q": "magma", "tab": "compare"}
    page = console.open("subjects", **state)
    page.get_by_label("Compare with").select_option(themed.corpus)
    page.get_by_label("Only its books").fill("yeast")
    page.get_by_role("button", name="Compare").click()
    for waiting in (2, 1):
        expect(page.get_by_role("button", name="Survey the books")).to_have_count(waiting)
        page.get_by_role("button", name="Survey the books").first.click()
    page.get_by_role("link", name="Leisure").click()
    cells = page.get_by_role("row", name="Baking").locator(".number")
    left, right, _ = (float(each.strip("%")) for each in (cells.nth(at).inner_text() for at in range(3)))
    assert left < 20 < 80 < right
    expect(page.get_by_role("link", name="Baking")).to_have_count(0)


def test_accepted_proposals_make_the_next_vocabulary_and_classifier(console, themed, api):
    vocabulary = api.vocabulary(THEME_VOCABULARY)
    classifier = api.build("classifiers", vocabulary=vocabulary, method="terms")
    page = console.open("subjects", corpus=themed.corpus, classifier=classifier, tab="proposals")
    page.get_by_role("button", name="Propose terms").click()
    page.get_by_role("row").filter(has=page.get_by_role("cell", name="Volcanoes")).first.locator(
        "input"
    ).check()
    term = page.locator("tr:has(:checked) strong").inner_text()
    page.wait_for_url("**pick=**")

    shared = console.share(page)
    shared.get_by_role("button", name=f"Accept into {vocabulary}").click()
    expect(shared.locator(".accepted")).to_contain_text(f"1 term added in {vocabulary}@2")
    expect(shared.locator("tbody strong").first).to_be_visible()
    assert term not in shared.locator("tbody strong").all_text_contents()
    api.result(
        api.post(f"/v1/vocabularies/{vocabulary}/terms", {"terms": [{"subject": "chess", "term": "elo"}]})
    )

    later = console.open("subjects", corpus=themed.corpus, classifier=classifier, tab="proposals")
    expect(later.get_by_role("button", name="Rebuild")).to_be_visible()
    shared.get_by_role("button", name="Rebuild").click()  # on the card of the earlier terms
    shared.get_by_role("button", name=f"Make {classifier}@2 current").click()
    expect(shared.get_by_label("Classifier")).to_have_value(f"{classifier}@2")
    assert term in api.get(f"/v1/vocabularies/{vocabulary}/subjects/volcanoes")["terms"]
    rebuilt = api.get(f"/v1/classifiers/{classifier}")
    assert (rebuilt["vocabulary"], rebuilt["method"]) == (f"{vocabulary}@3", "terms")


def test_thousands_of_untouched_subjects_are_paged_and_searched(console, api):
    flat = "".join(f"s{number},,Empty shelf {number},word{number}x\n" for number in range(1200))
    vocabulary = api.vocabulary(THEME_VOCABULARY.rstrip() + b"\n" + flat.encode())
    classifier = api.build("classifiers", vocabulary=vocabulary, method="terms")
    coded = {"id": "coded", "title": "Magma", "subjects": {"local": ["s7"]}}
    corpus = api.corpus([coded, {"id": "loaf", "title": "Yeast and dough"}])
    page = console.open("subjects", corpus=corpus, classifier=classifier, tab="coverage")
    page.get_by_role("button", name="Survey the books").click()
    untouched = page.locator(".card", has_text="Subjects that no book touches")
    expect(untouched.locator(".more")).to_contain_text("50 of 1,201")  # with chess and sailing, less s7
    expect(page.locator(".card", has_text="Coverage by subject").locator(".more")).to_contain_text("of 1,202")
    for words, row in (("shelf 1199", "Empty shelf 1199"), ("chess", "Leisure › chess")):
        untouched.get_by_label("Find a subject").fill(words)
        expect(untouched.locator("li")).to_contain_text([row])
    untouched.get_by_label("Find a subject").fill("s7")
    expect(untouched.locator("li").first).to_contain_text("Empty shelf 70")


def test_a_link_stays_on_its_survey_and_in_general_lists_only_its_own_books(console, api):
    vocabulary = api.vocabulary(b"id,parent,label,terms\nn,,Nature,outdoors;wild\nv,n,Volcanoes,magma;lava\n")
    classifier = api.build("classifiers", vocabulary=vocabulary)
    broad = [{"id": f"n{number}", "title": "Nature outdoors, the wild"} for number in range(2)]
    corpus = api.corpus([*broad, {"id": "v", "title": "Magma and lava of volcanoes"}])
    survey = (f"/v1/classifiers/{classifier}/coverage", {"corpus": corpus})
    api.result(api.post(*survey))
    page = console.open("subjects", corpus=corpus, classifier=classifier, subject="n")
    page.get_by_role("button", name="In general").click()
    expect(page.locator(".books .title")).to_have_text(["Nature outdoors, the wild"] * 2)

    api.delete(f"/v1/corpora/{corpus}/documents/n1")
    api.result(api.post(*survey))
    shared = console.share(page)
    expect(shared.locator(".books .title")).to_have_count(2)
    shared.get_by_role("button", name="Show the latest").click()
    expect(shared.locator(".books .title")).to_have_count(1)
