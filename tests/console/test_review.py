import csv
import io

import pytest
from playwright.sync_api import expect

from tests.console.browser import Delay, downloaded, file_named, onix
from tests.harness.api import eventually, fresh
from tests.harness.subscriptions import Subscription, book, ids, themed_vocabulary, vague


@pytest.fixture(scope="module")
def classifier(api, browser):
    return api.build("classifiers", vocabulary=api.vocabulary(themed_vocabulary()), method="terms")


@pytest.fixture
def waiting(api, classifier):
    """Four books to review. `order` has their results, as the queue lists them."""
    themes = ("volcanoes", "chess", "baking", "sailing")
    books = [book(f"{theme}/1", theme, language="de") for theme in themes]
    subscription = Subscription(api, classifier, books)
    subscription.order = subscription.results(state="needs_review", order="least_sure")
    assert len(subscription.order) == 4
    return subscription


def shows(page, result, left):
    expect(page.locator("#state-needs_review small")).to_have_text(str(left))
    expect(page.locator(".book h3")).to_have_text(result["title"])
    expect(page.locator(".book li").first).to_be_visible()


def look_up(page, words):
    page.keyboard.press("/")
    page.keyboard.type(words)
    page.keyboard.press("Enter")


def verdicts(subscription):
    return [
        ids(now) if (now := subscription.result(each["document"]))["state"] == "confirmed" else None
        for each in subscription.order
    ]


def test_books_are_accepted_corrected_and_taken_back_from_the_keyboard(console, waiting):
    first, second, third, fourth = waiting.order
    page = console.open("review", subscription=waiting.id)
    expect(page.locator(".rows strong")).to_have_text([result["title"] for result in waiting.order])
    look_up(page, third["subjects"][0]["label"])
    expect(page.locator(".offer:has(:checked) strong")).to_have_text(third["subjects"][0]["label"])
    for key, result in (("J", second), ("K", first)):  # as capitals, and the looked-up subject stays
        page.keyboard.press(key)
        shows(page, result, 4)
    for key, result, left in (("Enter", second, 3), ("Enter", third, 2), ("X", fourth, 1)):
        page.keyboard.press(key)
        shows(page, result, left)
    assert verdicts(waiting) == [ids(third)[:1], ids(second)[:1], [], None]

    page.keyboard.press("k")
    expect(page.locator(".verdict")).to_contain_text("None fits.")
    expect(page.locator(".offer strong").first).to_have_text(third["subjects"][0]["label"])
    page.wait_for_url(f"**document={third['document'].replace('/', '%2F')}")
    page.reload()
    shows(page, third, 1)
    for result, left in ((third, 2), (second, 3)):
        page.keyboard.press("U")
        shows(page, result, left)
    assert verdicts(waiting) == [ids(third)[:1], None, None, None]


def test_enter_confirms_whatever_was_clicked_or_chosen_before(console, waiting):
    page = console.open("review")
    page.get_by_role("combobox", name="Subscription").focus()
    page.get_by_role("combobox", name="Subscription").select_option(waiting.id)
    expect(page.get_by_role("region", name="The book")).to_be_focused()
    page.get_by_role("button", name="None fits X").dblclick()
    shows(page, waiting.order[1], 3)
    page.keyboard.press("Enter")
    shows(page, waiting.order[2], 2)
    page.get_by_role("button", name="Undo").click()
    shows(page, waiting.order[1], 3)
    page.get_by_role("button", name="Export").click()
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    shows(page, waiting.order[2], 2)
    assert verdicts(waiting) == [[], ids(waiting.order[1])[:1], None, None]
    page.get_by_role("button", name="Export").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("Settings of")
    page.get_by_label("Precision to hold").fill("90")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".precision")).to_contain_text("It aims at 90%")


def test_what_is_typed_while_a_verdict_is_on_its_way_stays_text(console, waiting):
    page = console.open("review", subscription=waiting.id)
    with Delay(page, "**/feedback"):
        for key in ("Enter", "Enter", "x", "/"):
            page.keyboard.press(key)
        page.keyboard.type("er")
    shows(page, waiting.order[1], 3)
    page.keyboard.type("uption")
    page.keyboard.press("Enter")
    expect(page.locator(".offer:has(:checked) strong")).to_have_text("Volcanoes")
    assert verdicts(waiting) == [ids(waiting.order[0])[:1], None, None, None]


def test_a_verdict_that_fails_is_not_shown_as_stored(console, waiting):
    page = console.open("review", subscription=waiting.id)
    page.route("**/feedback", lambda route: route.fulfill(status=502), times=1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not stored")
    shows(page, waiting.order[0], 4)
    page.keyboard.press("Enter")
    shows(page, waiting.order[1], 3)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_slow_book_never_stands_under_another_books_subjects(console, waiting):
    page = console.open("review", subscription=waiting.id)
    with Delay(page, "**/documents?*"):
        page.keyboard.press("j")
        expect(page.locator(".book h3")).to_have_text(waiting.order[1]["title"])
        page.keyboard.press("j")
    shows(page, waiting.order[2], 4)


def test_two_reviewers_get_different_books_and_a_clash_shows_the_others_verdict(console, waiting):
    first, second, third, _ = waiting.order
    one, other = (console.open("review", subscription=waiting.id) for _ in range(2))
    shows(one, first, 4)
    shows(other, second, 4)
    other.locator(".rows button", has_text="has it open").click()
    expect(other.locator(".reading")).to_contain_text("has this book open too")
    with Delay(other, "**/results?*"):
        one.keyboard.press("x")
        shows(one, second, 3)
        other.keyboard.press("Enter")
        expect(other.get_by_role("alert")).to_contain_text("confirmed this book: none fits. Yours was not")
    assert verdicts(waiting)[0] == []
    other.get_by_role("button", name="Replace it with mine").click()
    shows(other, third, 3)

    one.keyboard.press("u")
    expect(one.get_by_role("alert")).to_contain_text("Changed since your verdict")
    assert verdicts(waiting)[0] == ids(first)[:1]
    expect(one.locator(".history li")).to_contain_text([first["subjects"][0]["label"], "none fits"])
    one.get_by_role("button", name="Restore").click()
    expect(one.locator(".history li")).to_have_count(3)
    assert verdicts(waiting)[0] == []
    one.get_by_role("button", name="Withdraw").click()
    eventually(lambda: verdicts(waiting)[0] == ids(first)[:1])


def test_the_queue_follows_arrivals_and_other_peoples_verdicts(console, api, classifier):
    subscription = Subscription(api, classifier)
    page = console.open("review", subscription=subscription.id)
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    subscription.add(vague("late"))
    expect(page.locator(".book h3")).to_have_text("Of this and of that")
    subscription.add(vague("later"), vague("latest"))
    subscription.caught_up().confirm("late", "chess")
    expect(page.get_by_role("alert")).to_contain_text("has just confirmed this book: Chess")
    expect(page.locator("#state-needs_review small")).to_have_text("2")
    page.keyboard.press("Enter")
    expect(page.locator(".rows [aria-current]")).to_have_attribute("data-key", "later")
    assert ids(subscription.result("late")) == ["chess"]


def test_a_long_queue_pages_is_searched_filtered_and_confirmed_in_bulk(console, api, classifier):
    books = [book(f"b{number}", "chess", title=f"Gambit {number}", language="de") for number in range(1100)]
    loaves = [book(f"loaf{number}", "baking", language="de") for number in range(3)]
    sure = book("sure", "sailing", title="Ünder sail", isbn="9780306406157")
    subscription = Subscription(api, classifier, [*books, *loaves, sure]).caught_up()
    page = console.open("review", subscription=subscription.id)
    expect(page.locator(".index .more")).to_contain_text("50 of 1,103")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".index .more")).to_contain_text("100 of 1,103")
    for words, title in (("gambit 1099", "Gambit 1099"), ("0-306-40615-2", "Ünder sail")):
        page.get_by_label("Find a book").fill(words)
        page.keyboard.press("Enter")
        expect(page.locator(".rows strong")).to_have_text([title])

    page = console.open("review", subscription=subscription.id, warning="foreign_language")
    page.get_by_label("Any subject").fill("baking")
    page.keyboard.press("Enter")
    expect(page.locator(".rows strong")).to_have_count(3)
    page.get_by_role("button", name="Confirm many").click()
    page.get_by_role("button", name="Tick all shown").click()
    subscription.confirm("loaf1", "chess")
    page.get_by_role("button", name="Confirm the ticked").click()
    expect(page.locator("dialog .notice.warn")).to_contain_text("Confirmed 2 of 3 books")
    confirmed = {each["document"]: ids(each) for each in subscription.results(state="confirmed")}
    assert confirmed == {"loaf0": ["baking"], "loaf1": ["chess"], "loaf2": ["baking"]}
    page.keyboard.press("Escape")
    page.keyboard.press("u")
    expect(page.locator(".verdict")).to_contain_text("2 verdicts were taken back")
    assert [each["document"] for each in subscription.results(state="confirmed")] == ["loaf1"]


def test_an_export_is_green_only_if_all_was_written(console, api, classifier):
    subscription = Subscription(api, classifier, [book("one", "volcanoes"), book("two", "chess")]).caught_up()
    page = console.open("review", subscription=subscription.id)
    page.get_by_role("button", name="Export").click()
    page.get_by_role("checkbox", name="Thema").check()
    page.get_by_role("group", name="Schemes").get_by_role("checkbox").last.uncheck()
    page.get_by_label("As a table").select_option("csv")
    rows = csv.DictReader(io.StringIO(downloaded(page, "Download table").decode("utf-8-sig")))
    assert [row["pressmark_code"] for row in rows] == ["RBC", "WDMG1"]
    expect(page.locator("dialog .notice.good")).to_contain_text("2 codes in 2 of 2 records")

    for feed, words in (
        (onix(one="The magma", two="The pawn")[:-60], "Damaged or cut short"),
        (onix(one="The magma", three="The dough"), "Not in the catalogue"),
        (onix(four="Of this and of that"), "no code was written"),
    ):
        page.locator("dialog [type=file]").set_input_files(file_named("feed.xml", feed))
        downloaded(page, "Download it with subjects")
        expect(page.locator("dialog .notice.warn")).to_contain_text(words)
        expect(page.locator("dialog .notice.good")).to_have_count(0)


def test_a_subscription_is_deleted_only_after_its_verdicts_were_offered(console, waiting, api):
    waiting.confirm("chess/1", "chess")
    page = console.open("review", subscription=waiting.id)
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name=f"Delete {waiting.id}").click()
    question = page.get_by_role("dialog", name=f"Delete {waiting.id}?")
    question.get_by_role("button", name="Delete").click()
    expect(question).to_contain_text("verdicts on 1 book")
    expect(question).not_to_contain_text("discard_verdicts")
    assert b"chess/1" in downloaded(page, "Download a copy first")
    page.get_by_role("button", name="Delete the verdicts too").click()
    eventually(lambda: api.http.get(waiting.path).status_code == 404)


def test_a_verdict_is_given_in_the_scheme_that_ships_with_any_code_of_it(console, api, classifier):
    corpus = api.corpus([book("pawns", "chess", language="de")])
    page = console.open("review", new=1)
    page.get_by_label("Name").fill(name := fresh())
    page.locator("[name=corpus]").select_option(corpus)
    page.locator("[name=classifier]").select_option(classifier)
    page.get_by_role("group", name="Schemes").get_by_role("checkbox").last.uncheck()
    page.get_by_role("button", name="Subscribe").click()
    expect(page.locator(".offer:has(:checked)")).to_contain_text("Main · WDMG1")
    for words, ticked in (("WDMC", ["WDMC"]), ("magma", ["WDMC", "RBC"]), ("1DST", ["WDMC", "RBC", "1DST"])):
        look_up(page, words)
        expect(page.locator(".offer:has(:checked) small")).to_contain_text(ticked)
    page.keyboard.press("Enter")
    expect(page.locator(".history li")).to_contain_text("Thema: WDMC")
    (result,) = api.items(f"/v1/subscriptions/{name}/results")
    codes = [[each["id"] for each in some] for some in (result["schemes"]["thema"], result["qualifiers"])]
    assert codes == [["WDMC", "RBC"], ["1DST"]]


def test_spot_checks_give_the_precision(console, api, classifier):
    books = [book(f"b{number}", "chess") for number in range(4)]
    subscription = Subscription(api, classifier, books, check_share=1).caught_up()
    page = console.open("review", subscription=subscription.id, state="spot_check")
    for key, checked in (("Enter", 1), ("x", 2)):
        page.keyboard.press(key)
        expect(page.locator("#state-confirmed small")).to_have_text(str(checked))
        expect(page.locator(".rows [aria-current]")).not_to_have_class("done")
    expect(page.locator(".precision")).to_contain_text("50% right (1 of 2 spot checks")
    expect(page.locator("#state-spot_check small")).to_have_text("2")


def test_a_second_readers_choice_and_reason_are_shown_as_text(console, waiting):
    def with_a_second_reading(route):
        page = route.fetch().json()
        for result in page["items"]:
            reading = {"status": "differs", "subjects": ids(result)[:1], "reason": "<u>Mostly</u> a corpus."}
            result["llm"] = {"model": "reader-1", **reading}
        route.fulfill(json=page)

    console.context.route("**/results?*", with_a_second_reading)
    page = console.open("review", subscription=waiting.id)
    expect(page.locator(".verdict q")).to_have_text("<u>Mostly</u> a corpus.")
    expect(page.locator(".offer").first).to_contain_text("Second reader")
    console.context.unroute_all(behavior="ignoreErrors")
