"""The precision that a subscription really gets, and holding one."""

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import binomtest

from pressmark_classification.review import precision
from tests.harness.books import themed_books
from tests.harness.subscriptions import book, ids, vague


def other_than(result):
    return "baking" if ids(result)[0] == "chess" else "chess"


def figures(subscription):
    shown = subscription.get()["precision"]
    return shown["right"], shown["checked"]


def test_only_verdicts_on_drawn_books_count(subscribe):
    subscription = subscribe(*themed_books(200), vague("vague"), check_share=0.2)
    drawn = subscription.results(spot_check=True, limit=7)
    assert 12 < len(drawn) == subscription.get()["precision"]["waiting"] < 75
    assert drawn != sorted(drawn, key=lambda each: each["sequence"])
    for each in [each for each in subscription.results(state="accepted") if each not in drawn][:5]:
        assert subscription.confirm(each["document"], other_than(each))["check"] is None
    subscription.confirm("vague", "chess")
    assert subscription.get()["precision"]["value"] is None

    *right, wrong = drawn[:4]
    for each in right:
        assert subscription.confirm(each["document"], *ids(each))["check"] == "right"
    assert subscription.confirm(wrong["document"], other_than(wrong))["check"] == "wrong"
    shown = subscription.get()["precision"]
    assert (shown["value"], shown["checked"], shown["waiting"]) == (0.75, 4, len(drawn) - 4)
    assert subscription.results(spot_check=True) == drawn[4:]

    subscription.confirm(wrong["document"], *ids(wrong))
    assert figures(subscription) == (4, 4)
    subscription.undo(wrong["document"])
    assert figures(subscription) == (3, 4)
    subscription.undo(wrong["document"])
    assert figures(subscription) == (3, 3)


def test_a_check_is_held_against_what_was_accepted_then(subscribe):
    subscription = subscribe(book("a", "chess"), check_share=1).caught_up()
    subscription.confirm("a", "baking")
    subscription.add({**book("a", "baking"), "title": "The pawn"})
    assert ids({"subjects": subscription.result("a")["suggested"]})[0] == "baking"
    assert figures(subscription) == (0, 1)
    copy = subscribe(corpus=subscription.corpus, check_share=1)
    copy.api.result(copy.api.post(f"{copy.path}/verdict-imports", {"subscription": subscription.id}))
    assert (copy.result("a")["state"], figures(copy)) == ("confirmed", (0, 0))


def test_in_thema_right_means_the_section(subscribe):
    subscription = subscribe(
        book("a", "chess"), book("b", "chess"), schemes=["thema"], check_share=1
    ).caught_up()
    assert subscription.confirm("a", "WDMC", scheme="thema")["check"] == "right"
    assert subscription.confirm("b", "FBA", scheme="thema")["check"] == "wrong"


def test_wrong_checks_raise_the_bar_that_holds_a_precision(subscribe):
    subscription = subscribe(*themed_books(8), check_share=1).caught_up()
    subscription.change(422, accept_precision=0.9, accept_confidence=0.5)
    assert subscription.change(accept_precision=0.9)["accept_confidence"] == 0.8
    for each in subscription.results(spot_check=True):
        subscription.confirm(each["document"], other_than(each))
    assert subscription.get()["accept_confidence"] > 0.95
    shown = subscription.change(accept_default=True)
    assert (shown["accept_precision"], shown["accept_confidence"]) == (None, None)


@pytest.mark.parametrize(("right", "count"), [(0, 3), (45, 50), (20, 20)])
def test_the_interval_is_wilsons(right, count):
    shown = precision.measured([True] * right + [False] * (count - right))
    expected = binomtest(right, count).proportion_ci(method="wilson")
    assert (shown["low"], shown["high"]) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("offset", [-1.0, 0.0, 1.0])
def test_the_bar_holds_the_precision_of_a_classifier_that_is_too_sure_or_too_shy(offset):
    chance = np.random.default_rng(3)
    confidences = chance.uniform(0.3, 1, 50_000)
    rights = chance.random(50_000) < expit(logit(confidences) + offset)
    checked = np.flatnonzero(confidences >= 0.8)[:500]
    bar = precision.confidence_for(0.9, confidences[checked].tolist(), rights[checked].tolist())
    assert rights[confidences >= bar].mean() == pytest.approx(0.9, abs=0.035)
