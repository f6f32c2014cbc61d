"""Subscriptions and their feed of results."""

import random

import pytest

from tests.harness.api import eventually, fresh
from tests.harness.books import THEMES, themed_books
from tests.harness.subscriptions import book, ids, themed_vocabulary, vague


def documents(results):
    return [result["document"] for result in results]


def test_the_backlist_and_later_arrivals_get_what_classify_gives(api, themes, subscribe):
    old, new = book("old", "chess"), book("new", "baking", subtitle="At home", isbn="0-306-40615-2")
    subscription = subscribe(old)
    revision = subscription.add(new)["revision"]
    first, second = subscription.results()
    assert (first["document"], ids(first), first["state"]) == ("old", ["chess"], "accepted")
    assert (second["revision"], second["classifier"]) == (revision, f"{themes}@1")
    assert (second["title"], second["subtitle"], second["isbn"]) == ("The bread", "At home", "9780306406157")
    (direct,) = api.classify(themes, new)[0]["subjects"]
    assert second["subjects"] == [{**direct, "accepted": True, "mappings": {"thema": ["WBVS"]}}]
    assert documents(subscription.results(document=["new", "old", "absent"])) == ["old", "new"]
    assert documents(subscription.results(isbn="0306406152")) == ["new"]


def test_a_cursor_resumes_after_the_end_with_changes_and_deletions(subscribe):
    subscription = subscribe()
    start = subscription.page()["resume_cursor"]
    subscription.add(*(book(name, "chess") for name in "abc"))
    page = subscription.caught_up().page(cursor=start)
    assert (documents(page["items"]), page["next_cursor"]) == (["a", "b", "c"], None)
    again = subscription.page(cursor=page["resume_cursor"])
    assert (again["items"], again["resume_cursor"]) == ([], page["resume_cursor"])
    assert "ahead of the feed" in subscription.page(422, cursor=f"{page['resume_cursor']}0")["detail"]

    subscription.add(book("a", "baking"), book("c", "chess"))
    subscription.remove("b")
    later = subscription.caught_up().page(cursor=page["resume_cursor"])
    assert [(each["document"], each["state"], ids(each)) for each in later["items"]] == [
        ("a", "accepted", ["baking"]),
        ("b", "deleted", []),
    ]
    assert later["counts"] == {"accepted": 2, "needs_review": 0, "confirmed": 0, "deleted": 1}


def test_a_client_that_follows_the_feed_ends_with_the_truth(subscribe):
    chance, subscription = random.Random(4), subscribe()
    corpus, feedback, copy, cursor = {}, {}, {}, ""

    def follow(limit):
        page = subscription.page(cursor=cursor, limit=limit)
        copy.update({each["document"]: each for each in page["items"]})
        return page["resume_cursor"]

    for _ in range(80):
        name, theme, action = chance.choice("abcdefgh"), chance.choice(list(THEMES)), chance.random()
        if name not in corpus or action < 0.5:
            subscription.add(book(name, theme))
            corpus[name] = theme
        elif action < 0.7:
            subscription.confirm(name, theme)
            feedback[name] = theme
        else:
            subscription.remove(name)
            del corpus[name]
        cursor = follow(2)
    counts = subscription.caught_up().get()["counts"]
    follow(100)
    live = {name: ids(each) for name, each in copy.items() if each["state"] != "deleted"}
    assert live == {name: [feedback.get(name, theme)] for name, theme in corpus.items()}
    assert counts == {state: len(subscription.results(state=state)) for state in counts}


def test_doubt_goes_to_review_least_sure_first(subscribe):
    mixed = {**book("mixed", "chess"), "keywords": THEMES["baking"].split()}
    french = book("french", "chess", language="fr")
    subscription = subscribe(book("clear", "chess"), mixed, vague("vague"), vague("vague too"), french)
    assert documents(subscription.results(state="needs_review")) == ["vague", "vague too", "french"]
    assert [each["code"] for each in subscription.result("french")["warnings"]] == ["foreign_language"]

    ranked = subscription.results(order="least_sure", limit=1)
    assert ranked == sorted(subscription.results(), key=lambda each: each["confidence"])
    assert subscription.results(order="newest", limit=2) == subscription.results()[::-1]

    bar = subscription.result("clear")["confidence"]
    assert subscription.result("mixed")["confidence"] < bar
    strict = subscribe(corpus=subscription.corpus, accept_confidence=bar)
    assert documents(strict.results(state=["accepted", "confirmed"])) == ["clear"]


def test_results_are_filtered_by_title_subject_and_warning(subscribe):
    subscription = subscribe(
        book("a", "chess", title="Échecs", subtitle="100% of the Openings"),
        book("b", "chess", language="fr"),
        book("c", "baking"),
    ).caught_up()
    assert ids({"subjects": subscription.confirm("c", "chess")["suggested"]}) == ["baking"]
    for query, expected in [
        ({"title": "OPEN échecs"}, "a"),
        ({"title": "%"}, "a"),
        ({"subject": "chess"}, "abc"),
        ({"subject": "chess", "state": "confirmed"}, "c"),
        ({"subject": "ches"}, ""),
        ({"subject": "baking"}, ""),
        ({"warning": "foreign_language"}, "b"),
    ]:
        assert documents(subscription.results(**query, limit=1)) == list(expected)
        assert subscription.page(**query, limit=1)["total"] == len(expected)


def test_a_backlog_does_not_starve_other_subscriptions(api, subscribe):
    quiet, backlist = subscribe(), api.corpus(themed_books(800))
    busy = [subscribe(corpus=backlist) for _ in range(3)]
    quiet.add(book("urgent", "chess"))
    urgent = quiet.result("urgent")
    for subscription in busy:
        (last,) = subscription.results(document="b000799")
        assert urgent["changed_at"] < last["changed_at"]
        assert last["sequence"] == subscription.get()["counts"]["accepted"] == 800


def test_an_arrival_goes_ahead_of_its_own_backlog_which_keeps_its_order(api, subscribe):
    backlog = list(themed_books(1500))
    subscription = subscribe(corpus=api.corpus(backlog))
    subscription.add(book("urgent", "chess"), book("b001400", "baking", title="Changed meanwhile"))
    subscription.remove("b001401")
    found = [each for each in subscription.results(limit=1000) if each["state"] != "deleted"]
    names, early = documents(found), ("urgent", "b001400")
    assert all(names.index(each) < names.index("b001499") for each in early)
    assert [each for each in names if each not in early] == [
        each["id"] for each in backlog if each["id"] not in ("b001400", "b001401")
    ]
    assert [each["sequence"] for each in found] == list(range(1, 1501))
    assert subscription.result("b001400")["title"] == "Changed meanwhile"


def test_it_stays_on_its_version_until_moved_and_reclassifying_sends_only_changes(api, subscribe, receive):
    vocabulary, receiver = api.vocabulary(themed_vocabulary()), receive()
    name = api.build("classifiers", vocabulary=vocabulary, method="terms")
    yacht = {**book("yacht", "sailing"), "keywords": ["pawn"]}
    books = (book("loaf", "baking"), yacht, {**yacht, "id": "checked", "subtitle": "Again"})
    subscription = subscribe(*books, classifier=name, webhook_url=receiver.url)
    subscription.caught_up().confirm("checked", "sailing")
    api.vocabulary(themed_vocabulary(without="sailing"), id=vocabulary)
    api.build("classifiers", id=name, vocabulary=vocabulary, method="terms")
    subscription.add({**yacht, "id": "later", "subtitle": "Once more"})
    assert subscription.result("later")["classifier"] == f"{name}@1"
    api.delete(f"/v1/classifiers/{name}@1", 409)

    assert subscription.change(classifier=name)["classifier"] == f"{name}@2"
    assert "Reclassify" in subscription.confirm("yacht", "sailing", status=409)["detail"]
    api.delete(f"/v1/classifiers/{name}@1")
    cursor, sent = subscription.page()["resume_cursor"], len(subscription.delivered())
    result = subscription.reclassify()
    assert (result["documents"], result["changed"]) == (4, 3)
    changes = subscription.results(cursor=cursor)
    assert {each["document"]: ids(each) for each in changes} == {
        each: ["chess"] for each in ("yacht", "checked", "later")
    }
    subscription.delivered()
    assert [call.data for call in receiver.calls[sent:]] == changes
    assert subscription.result("loaf")["classifier"] == f"{name}@2"
    assert subscription.reclassify()["changed"] == 0

    assert subscription.result("checked")["state"] == "needs_review"
    assert ids(api.delete(f"{subscription.path}/feedback/checked")) == ["chess"]


def test_options_shape_the_results(subscribe):
    mixed = {**book("mixed", "chess"), "keywords": THEMES["baking"].split()}
    subscription = subscribe(mixed, options={"exclude": ["chess"]})
    assert ids(subscription.result("mixed")) == ["baking"]
    subscription.change(options={"within": ["chess"]})
    subscription.reclassify()
    assert ids(subscription.result("mixed")) == ["chess"]


def test_it_holds_its_inputs_until_it_is_deleted(api, subscribe):
    subscription = subscribe(book("a", "chess")).caught_up()
    cursor = subscription.page()["resume_cursor"]
    assert subscription.id in [each["id"] for each in api.items("/v1/subscriptions", limit=1)]
    assert subscription.id in api.delete(f"/v1/corpora/{subscription.corpus}", 409)["detail"]
    api.delete(subscription.path)
    api.get(subscription.path, 404)
    api.delete(f"/v1/corpora/{subscription.corpus}")

    namesake = subscribe(book("b", "baking"), id=subscription.id)
    assert documents(namesake.results()) == ["b"]
    assert namesake.page(422, cursor=cursor)["errors"][0]["field"] == "cursor"


def test_a_repeated_or_refused_call_leaves_no_hold(api, themes):
    body = {"id": fresh(), "corpus": api.corpus(), "classifier": themes}
    key = {"Idempotency-Key": fresh()}
    first = api.post("/v1/subscriptions", body, 201, headers=key)
    assert api.post("/v1/subscriptions", body, 201, headers=key) == first
    api.post("/v1/subscriptions", body, 409)
    api.delete(f"/v1/subscriptions/{body['id']}")
    api.delete(f"/v1/corpora/{body['corpus']}")


@pytest.mark.parametrize(
    ("field", "value", "status", "blamed"),
    [
        ("corpus", "nowhere", 404, "corpus"),
        ("classifier", "general@99", 404, "classifier"),
        ("accept_confidence", 70, 422, "accept_confidence"),
        ("schemes", ["ddc"], 422, "schemes"),
        ("options", {"depth": 9}, 422, "depth"),
        ("options", {"within": ["ches"]}, 422, "within"),
        ("webhook_secret", "hunter2", 422, "webhook_secret"),
        ("webhook_url", "127.0.0.1/hook", 422, "webhook_url"),
    ],
)
def test_a_bad_subscription_is_refused_by_its_field(api, themes, field, value, status, blamed):
    body = {"id": fresh(), "corpus": api.corpus(), "classifier": themes, field: value}
    assert api.post("/v1/subscriptions", body, status)["errors"][0]["field"] == blamed


def test_it_cannot_move_to_another_vocabulary(themes, subscribe):
    subscription = subscribe()
    assert "Create another subscription" in subscription.change(422, classifier="general")["detail"]
    assert subscription.get()["classifier"] == f"{themes}@1"


@pytest.mark.one_machine
def test_a_damaged_classifier_stops_its_own_subscription_alone_and_says_so(api, suite, subscribe):
    body = {"id": fresh(), "vocabulary": api.vocabulary(themed_vocabulary()), "method": "terms"}
    job = api.post("/v1/classifiers", body)
    api.result(job)
    (file,) = (suite.data / "blobs" / "classification" / "kept" / job["id"]).glob("*/artefact")
    whole = file.read_bytes()
    file.write_bytes(whole[:100])
    broken = subscribe(book("a", "chess"), classifier=body["id"])
    eventually(lambda: broken.get()["error"])
    assert ids(subscribe(corpus=broken.corpus).result("a")) == ["chess"]
    file.write_bytes(whole)
    broken.change(classifier=body["id"])
    assert ids(broken.result("a")) == ["chess"]
    assert broken.get()["error"] is None
