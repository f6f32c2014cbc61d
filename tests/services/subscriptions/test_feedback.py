"""A cataloguer's corrections."""

from urllib.parse import quote

from tests.harness.api import fresh
from tests.harness.books import themed_books
from tests.harness.subscriptions import book, ids, themed_vocabulary


def test_feedback_stands_at_once_and_until_it_is_withdrawn(api, subscribe, receive):
    name, receiver = "shelf/1 é?", receive()
    subscription = subscribe(
        book(name, "chess"), book("other", "chess"), webhook_url=receiver.url
    ).caught_up()
    confirmed = subscription.confirm(name, "sailing", "baking", "sailing")
    assert (confirmed["state"], ids(confirmed)) == ("confirmed", ["sailing", "baking"])
    assert subscription.page()["items"][-1] == confirmed == receiver.wait_for(3)[-1].data
    assert subscription.confirm(name, "sailing", "baking") == confirmed
    assert len(subscription.deliveries()) == 3

    subscription.add(book(name, "volcanoes"))
    assert subscription.result(name)["subjects"] == confirmed["subjects"]
    subscription.remove(name)
    assert subscription.result(name)["state"] == "deleted"
    subscription.add(book(name, "volcanoes"))
    assert subscription.result(name)["subjects"] == confirmed["subjects"]

    withdrawn = api.delete(f"{subscription.path}/feedback/{quote(name, safe='')}")
    assert (withdrawn["state"], ids(withdrawn)) == ("accepted", ["volcanoes"])
    assert subscription.page()["items"][-1] == withdrawn


def test_no_subject_can_be_the_right_answer(subscribe):
    result = subscribe(book("a", "chess")).confirm("a")
    assert (result["state"], result["subjects"]) == ("confirmed", [])


def test_feedback_need_not_wait_for_the_backlog(api, subscribe):
    subscription = subscribe(corpus=api.corpus(themed_books(600)))
    assert subscription.confirm("b000599", "baking")["title"]
    result = subscription.result("b000599")
    assert (result["state"], ids(result), result["revision"]) == ("confirmed", ["baking"], 600)
    assert ids(api.delete(f"{subscription.path}/feedback/b000599")) == ["chess"]


def test_bad_feedback_changes_nothing(api, subscribe):
    subscription = subscribe(book("a", "chess"), book("gone", "chess")).caught_up()
    subscription.remove("gone")
    before = subscription.results()
    assert "Did you mean 'baking'?" in subscription.confirm("a", "chess", "Baking", status=422)["detail"]
    subscription.confirm("unknown", "chess", status=404)
    subscription.confirm("gone", "chess", status=404)
    api.call("POST", f"{subscription.path}/feedback", 422, content=r'{"document": "\ud800", "subjects": []}')
    api.delete(f"{subscription.path}/feedback/unknown", 404)
    assert subscription.results() == before


def test_the_next_version_learns_from_feedback(api, subscribe):
    def zugzwang(number):
        return {
            "id": f"z{number}",
            "title": f"Zugzwang {number}",
            "toc": ["Zwischenzug", "Fianchetto", "Zugzwang"],
        }

    def rebuild(**fields):
        body = {"id": name, "vocabulary": vocabulary, **fields}
        built = api.result(api.post("/v1/classifiers", body))
        return built, ids(api.classify(built["reference"], zugzwang(99))[0])[:1]

    vocabulary = api.vocabulary(themed_vocabulary())
    name = api.build("classifiers", vocabulary=vocabulary)
    mislabelled = [{**zugzwang(number), "subjects": {"theme": ["baking"]}} for number in range(6)]
    subscription = subscribe(*mislabelled, *themed_books(40), classifier=name)
    for each in mislabelled:
        subscription.confirm(each["id"], "chess")

    built, answer = rebuild()
    assert (built["feedback"], answer) == ({"subscriptions": [subscription.id], "books": 6}, ["chess"])
    assert rebuild(feedback=[])[1] == rebuild(id=fresh())[1] == []
    assert rebuild(id=fresh(), feedback=[subscription.id])[1] == ["chess"]
    labels = {"corpus": subscription.corpus, "scheme": "theme"}
    assert rebuild(labels=labels, feedback=[])[1] == ["baking"]
    built, answer = rebuild(labels=labels)
    assert (built["labels"]["used_books"], answer) == (46, ["chess"])


def test_feedback_in_another_vocabulary_is_no_label(api, subscribe):
    body = {"id": fresh(), "vocabulary": api.vocabulary(themed_vocabulary()), "feedback": [subscribe().id]}
    assert "another vocabulary" in api.failure(api.post("/v1/classifiers", body))
