"""Deliveries, from a running suite to receivers on loopback."""

import base64
import hmac
import json
from datetime import datetime
from itertools import pairwise

from standardwebhooks import Webhook

from tests.harness.api import eventually, fresh
from tests.harness.subscriptions import book


def seconds(stamp):
    return datetime.fromisoformat(stamp).timestamp()


def test_each_change_is_posted_and_signed(api, receive, subscribe):
    receiver = receive()
    subscription = subscribe(book("a", "chess", title="Échecs ♞"), webhook_url=f"{receiver.url}?to=é b")
    secret = subscription.created["webhook_secret"]
    (call,) = receiver.wait_for(1)
    event = Webhook(secret).verify(call.body, call.headers)
    assert (event["type"], event["subscription"]) == ("result.changed", subscription.id)
    assert event["data"] == subscription.result("a")
    assert call.path == "/hook?to=%C3%A9%20b"
    signed = f"{call.id}.{call.headers['webhook-timestamp']}.".encode() + call.body
    digest = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    assert call.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    assert secret not in json.dumps([subscription.get(), subscription.deliveries()])

    own = f"whsec_{base64.b64encode(bytes(range(24))).decode()}"
    subscription.delivered()
    subscription.change(webhook_secret=own)
    assert api.get(f"{subscription.path}/webhook-secret") == {"webhook_secret": own}
    subscription.remove("a")
    _, deletion = receiver.wait_for(2)
    assert Webhook(own).verify(deletion.body, deletion.headers)["data"]["state"] == "deleted"
    assert deletion.id != call.id


def test_a_failed_delivery_comes_back_after_growing_pauses_under_one_id(receive, subscribe):
    answers = iter([None, 503, 200])
    receiver = receive(lambda call: next(answers))
    (delivery,) = subscribe(book("a", "chess"), webhook_url=receiver.url).delivered()
    assert [entry["status_code"] for entry in delivery["log"]] == [None, 503, 200]
    assert {(call.id, call.body) for call in receiver.calls} == {(delivery["id"], receiver.calls[0].body)}
    first, second = (seconds(b["at"]) - seconds(a["at"]) for a, b in pairwise(delivery["log"]))
    assert first >= 0.79
    assert second >= 1.59


def test_a_refused_delivery_holds_up_no_other_and_waits_as_told(receive, subscribe):
    receiver = receive(lambda call: (500, {"Retry-After": "600"}) if call.data["document"] == "bad" else 200)
    subscription = subscribe(book("bad", "chess"), book("good", "chess"), webhook_url=receiver.url)
    (good,) = eventually(lambda: subscription.deliveries(status="delivered"))
    (bad,) = subscription.deliveries(document="bad")
    assert (good["document"], bad["status"], bad["attempts"]) == ("good", "pending", 1)
    assert round(seconds(bad["next_attempt_at"]) - seconds(bad["log"][0]["at"])) == 600

    mended = receive()
    subscription.change(webhook_url=mended.url)
    assert mended.wait_for(1)[0].id == bad["id"]


def test_receivers_that_hang_delay_no_other(receive, subscribe):
    hanging = receive(lambda call: hanging.closing.wait() and None)
    stuck = [subscribe(book("a", "chess"), book("b", "chess"), webhook_url=hanging.url) for _ in range(5)]
    hanging.wait_for(5)
    subscribe(corpus=stuck[0].corpus, webhook_url=receive().url).delivered()
    assert [delivery["attempts"] for delivery in stuck[0].deliveries()] == [0, 0]


def test_a_redirect_is_not_followed(receive, subscribe):
    elsewhere = receive()
    receiver = receive(lambda call: (307, {"Location": elsewhere.url}))
    subscription = subscribe(book("a", "chess"), webhook_url=receiver.url)
    assert "Redirects are not followed" in eventually(lambda: subscription.get()["webhook"]["error"])
    assert subscription.deliveries()[0]["status"] == "pending"
    assert elsewhere.calls == []


def test_gone_stops_the_webhook_until_a_replay(receive, subscribe):
    receiver = receive(lambda call: 410)
    subscription = subscribe(book("a", "chess"), book("b", "chess"), webhook_url=receiver.url)
    eventually(lambda: subscription.get()["webhook"]["state"] == "gone")
    assert (len(receiver.calls), subscription.get()["webhook"]["pending"]) == (1, 2)
    receiver.answer = lambda call: 200
    subscription.replay(status="pending")
    assert len(subscription.delivered()) == 2
    assert subscription.get()["webhook"] == {"state": "ok", "pending": 0, "failed": 0, "error": None}


def test_a_replay_sends_the_same_messages_again(receive, subscribe):
    receiver = receive()
    subscription = subscribe(*(book(name, "chess") for name in "abc"), webhook_url=receiver.url)
    c, b, a = (delivery["id"] for delivery in subscription.delivered())
    for choice, expected in [({"delivery": b}, [b]), ({"after": 1}, [b, c]), ({}, [a, b, c])]:
        receiver.calls.clear()
        assert subscription.replay(**choice) == {"replayed": len(expected)}
        subscription.delivered()
        assert [call.id for call in receiver.calls] == expected
    subscription.replay(expecting=404, delivery="msg_none")
    assert subscription.change(webhook_url="")["webhook"] is None
    subscription.replay(expecting=409)


def test_a_private_host_that_the_operator_has_not_named_is_refused(api, themes, receive, subscribe):
    """The suite allows 127.0.0.1, and no other name for it."""
    receiver, subscription = receive(), subscribe(book("a", "chess"))
    for host in ("localhost", "127.1", "2130706433"):
        url = receiver.url.replace("127.0.0.1", host)
        body = {"id": fresh(), "corpus": subscription.corpus, "classifier": themes, "webhook_url": url}
        assert "PRESSMARK_WEBHOOK_ALLOWED_HOSTS" in api.post("/v1/subscriptions", body, 422)["detail"]
        subscription.change(422, webhook_url=url)
    assert subscription.get()["webhook_url"] is None
