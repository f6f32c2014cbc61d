from playwright.sync_api import expect

from tests.harness.subscriptions import Subscription, book, ids, vague


def test_arrivals_are_accepted_corrected_and_taken_back_from_the_keyboard(console, themed, api):
    books = [book("sure/1", "volcanoes", toc=["Magma", "Lava"]), book("also sure", "chess"), vague("unsure")]
    subscription = Subscription(api, themed.classifier, books, accept_confidence=1)
    waiting = subscription.results(state="needs_review", order="least_sure")
    assert [waiting[0]["document"], len(waiting)] == ["unsure", 3]
    page = console.open("review", subscription=subscription.id)
    titles, shown = page.locator(".rows strong"), page.locator(".book h3")
    expect(titles).to_have_text([result["title"] for result in waiting])

    def after(*keys, showing, left):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#state-needs_review small")).to_have_text(str(left))
        expect(shown).to_have_text(waiting[showing]["title"])

    page.keyboard.press("Enter")  # with nothing to accept, it asks for a subject
    expect(page.get_by_role("combobox", name="Look up")).to_be_focused()
    page.keyboard.type("sailing")
    page.keyboard.press("Enter")
    expect(page.locator(".offer:has(:checked) strong")).to_have_text("Sailing")
    after("Enter", showing=1, left=2)
    assert ids(subscription.result("unsure")) == ["sailing"]

    after("Enter", showing=2, left=1)
    accepted = subscription.result(waiting[1]["document"])
    assert (accepted["state"], ids(accepted)) == ("confirmed", ids(waiting[1])[:1])
    after("x", showing=2, left=0)
    assert ids(subscription.result(waiting[2]["document"])) == []
    after("u", showing=2, left=1)
    after("u", showing=1, left=2)
    assert [subscription.result(each["document"])["state"] for each in waiting[1:]] == ["needs_review"] * 2

    after("k", "j", "j", "1", showing=2, left=2)
    expect(page.locator(".offer :checked")).to_have_count(0)
    page.wait_for_timeout(300)
    expect(console.share(page).locator(".book h3")).to_have_text(waiting[2]["title"])


def test_an_empty_queue_fills_when_a_book_arrives(console, themed, api):
    subscription = Subscription(api, themed.classifier)
    page = console.open("review", subscription=subscription.id)
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    subscription.add(vague("late"))
    expect(page.locator(".book h3")).to_have_text("Of this and of that")
