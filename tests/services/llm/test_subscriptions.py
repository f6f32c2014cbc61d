import pytest

from tests.harness.api import eventually, fresh
from tests.harness.language_model import choosing, completion
from tests.harness.receiver import Receiver
from tests.harness.subscriptions import Subscription, book, ids


@pytest.fixture
def subscribe(llm_suite, themes, model):
    made = []

    def make(*documents, classifier=themes, **fields):
        made.append(Subscription(llm_suite.api, classifier, documents, **{"llm": "all", **fields}))
        return made[-1]

    yield make
    for each in made:
        llm_suite.api.http.delete(each.path, params={"discard_verdicts": True})


def new(name, theme, **fields):
    return book(name, theme, title=fresh(), **fields)


def read(subscription):
    """The results by book, once none waits for the model."""
    eventually(lambda: subscription.caught_up().get()["llm_backlog"]["books"] == 0)
    return {each["document"]: each for each in subscription.results()}


def test_our_answer_is_delivered_first_and_the_reading_follows(subscribe, model):
    model.free.clear()
    with Receiver() as receiver:
        subscription = subscribe(new("a", "baking"), webhook_url=receiver.url)
        (first,) = receiver.wait_for(1)
        assert (first.data["state"], ids(first.data), first.data["llm"]["status"]) == (
            "accepted",
            ["baking"],
            "pending",
        )
        eventually(lambda: model.under_way)
        subscription.add(new("b", "chess"))
        assert receiver.wait_for(2)[1].data["document"] == "b"
        model.free.set()
        later = {call.data["document"]: call.data for call in receiver.wait_for(4)[2:]}
    assert (later["a"]["state"], ids(later["a"])) == ("needs_review", ["chess", "baking"])
    assert later["a"]["subjects"][0]["mappings"] == {"thema": ["WDMG1"]}
    assert (later["b"]["state"], later["b"]["llm"]["status"]) == ("accepted", "agrees")


def test_an_unchanged_book_is_read_once_and_a_changed_one_again(subscribe, model):
    baking = new("a", "baking")
    subscription = subscribe(baking)
    before = read(subscription)
    assert subscription.reclassify()["changed"] == 0
    subscription.add({**baking, "metadata": {"price": 5}})
    assert (subscription.result("a")["llm"], len(model.calls)) == (before["a"]["llm"], 1)
    subscription.add({**baking, "subtitle": "A second edition"})
    assert (read(subscription)["a"]["llm"]["status"], len(model.calls)) == ("differs", 2)


def test_a_reading_overrides_neither_a_verdict_nor_a_newer_text(subscribe, model):
    model.free.clear()
    model.answer = lambda call: (
        model.free.wait() and choosing("sailing" if "Subtitle" in call.book else "chess")
    )
    changing = new("b", "baking")
    subscription = subscribe(new("a", "baking"), changing)
    eventually(lambda: model.under_way == 2)
    confirmed = subscription.confirm("a", "volcanoes")
    subscription.add({**changing, "subtitle": "At sea"})
    subscription.caught_up()
    model.free.set()
    found = read(subscription)
    assert (found["a"], ids(found["b"])) == (confirmed, ["sailing", "baking"])


def test_a_refusal_and_a_server_that_one_book_upsets_lose_nothing(subscribe, model):
    bad, refused, good = (new(name, "chess") for name in ("bad", "refused", "good"))
    answers = {bad["title"]: (500, {}, {}), refused["title"]: completion(None, refusal="No.")}
    model.answer = lambda call: answers.get(call.title) or choosing("chess")
    subscription = subscribe(bad, refused, good)
    eventually(lambda: subscription.caught_up().get()["llm_backlog"]["books"] == 1)
    found = {each["document"]: (each["state"], each["llm"]["status"]) for each in subscription.results()}
    assert found == {
        "bad": ("accepted", "pending"),
        "refused": ("accepted", "failed"),
        "good": ("accepted", "agrees"),
    }
    subscription.change(llm="off")
    eventually(lambda: "llm" not in subscription.result("bad"))


def test_after_a_pause_the_book_that_caused_it_goes_last(subscribe, model):
    bad, good = new("bad", "chess"), new("good", "chess")

    def answer(call):
        if call.title != bad["title"]:
            return choosing("chess")
        if len(model.calls) > 1:
            model.free.wait()
        return 500, {}, {}

    model.free.clear()
    model.answer = answer
    subscription = subscribe(bad)
    eventually(lambda: len(model.calls) == 2)  # the one call that follows a pause
    subscription.add(good)
    subscription.caught_up()
    model.free.set()
    eventually(lambda: model.about(good["title"]))
    assert [call.title for call in model.calls[:3]] == [bad["title"], bad["title"], good["title"]]


def test_the_model_teaches_only_when_asked_and_never_against_people(subscribe, llm_suite, themes):
    api, name = llm_suite.api, fresh()
    labelled = new("labelled", "baking", subjects={"own": ["baking"]})
    subscription = subscribe(new("a", "chess"), new("b", "sailing"), labelled)
    read(subscription)
    body = {
        "id": name,
        "vocabulary": api.get(f"/v1/classifiers/{themes}")["vocabulary"],
        "feedback": [subscription.id],
    }

    def taught(**fields):
        reference = api.result(api.post("/v1/classifiers", {**body, **fields}, 202))["reference"]
        return (api.get(f"/v1/classifiers/{reference}")["feedback"] or {}).get("books", 0)

    assert taught() == 0
    assert taught(llm_labels=True, labels={"corpus": subscription.corpus, "scheme": "own"}) == 2


@pytest.mark.one_machine
def test_a_crash_repeats_no_call_that_was_answered(subscribe, llm_suite, model):
    answered, waiting = new("a", "chess"), new("b", "chess")
    model.free.clear()
    model.answer = lambda call: (call.title == answered["title"] or model.free.wait()) and choosing("chess")
    api, corpus = llm_suite.api, llm_suite.api.corpus([answered, waiting])
    subscription = subscribe(corpus=corpus)
    job = api.post(
        f"/v1/classifiers/{subscription.created['classifier']}/bulk", {"corpus": corpus, "llm": "all"}, 202
    )
    eventually(
        lambda: subscription.result("a")["llm"]["status"] == "agrees" and model.about(waiting["title"])
    )
    llm_suite.part("classifiers").kill()
    model.free.set()
    assert read(subscription)["b"]["llm"]["status"] == "agrees"
    assert api.result(job)["llm"]["agrees"] == 2
    assert [len(model.about(each["title"])) for each in (answered, waiting)] == [1, 2]


def test_one_reading_serves_the_schemes_that_ship_and_its_precision_is_kept_apart(subscribe, model):
    model.answer = lambda call: choosing("volcanoes")
    subscription = subscribe(new("a", "volcanoes"), new("b", "baking"), schemes=["thema"], check_share=1)
    found = read(subscription)
    shipped = {
        name: (each["state"], [code["id"] for code in each["schemes"]["thema"]])
        for name, each in found.items()
    }
    assert shipped == {"a": ("accepted", ["RBC"]), "b": ("needs_review", ["RBC", "WBVS"])}
    assert len(model.calls) == 2
    subscription.confirm("a", "volcanoes")
    precision = subscription.get()["precision"]
    assert (precision["checked"], precision["llm"]["right"]) == (0, 1)
