"""Nothing is lost or doubled when processes die, Redis forgets, or workers compete."""

import sqlite3
from contextlib import closing

import pytest
from redis import Redis

from tests.harness.api import eventually
from tests.harness.books import themed_books
from tests.harness.subscriptions import Subscription, book, ids, themed_vocabulary
from tests.harness.suite import Part, Suite

pytestmark = [pytest.mark.one_machine, pytest.mark.deployment]

SETTINGS = {"PRESSMARK_WEBHOOK_ALLOWED_HOSTS": "127.0.0.1", "PRESSMARK_LEASE_SECONDS": "3"}
BOOKS = list(themed_books(1200))


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with Suite(tmp_path_factory.mktemp("faults"), **SETTINGS) as suite:
        vocabulary = suite.api.vocabulary(themed_vocabulary())
        suite.api.build("classifiers", id="themes", vocabulary=vocabulary, method="terms")
        yield suite


def sql(suite, statement):
    with closing(sqlite3.connect(suite.data / "records" / "classification.sqlite", timeout=30)) as db, db:
        return db.execute(statement).fetchall()


def flush_redis(suite):
    (socket,) = {each.laddr for each in suite.part("broker").net_connections("unix") if each.laddr}
    with Redis(unix_socket_path=socket) as redis:
        redis.flushall()


def test_each_arrival_has_one_result_and_one_message_whatever_happens(own, receive):
    receiver = receive()
    subscription = Subscription(own.api, "themes", webhook_url=receiver.url)
    with Part(own.folder, "worker", "classification", **SETTINGS):
        subscription.add(*BOOKS[:600])
        receiver.wait_for(50)
        flush_redis(own)
        receiver.wait_for(300)
        subscription.add(*BOOKS[600:])
        eventually(lambda: subscription.get()["revision"] > 600)
        own.kill()
        own.start()
        subscription.delivered()

    results = subscription.results(limit=1000)
    deliveries = own.api.items(f"{subscription.path}/deliveries", limit=1000)
    assert [(each["document"], ids(each)) for each in results] == [
        (b["id"], b["subjects"]["theme"]) for b in BOOKS
    ]
    assert [each["sequence"] for each in results] == list(range(1, 1201))
    assert subscription.get()["counts"]["accepted"] == len(deliveries) == 1200
    expected = {delivery["id"]: result for delivery, result in zip(deliveries[::-1], results, strict=True)}
    assert {call.id: call.data for call in receiver.calls} == expected
    own.api.delete(subscription.path)


def test_a_reclassification_goes_on_after_its_worker_is_killed(own):
    subscription = Subscription(own.api, "themes", BOOKS).caught_up()
    subscription.change(options={"exclude": ["chess"]})
    job = own.api.post(f"{subscription.path}/reclassifications")
    eventually(lambda: subscription.get()["counts"]["needs_review"])
    own.part("classifiers").kill()
    result = own.api.result(job)
    assert (result["documents"], result["changed"]) == (1200, 300)
    assert subscription.page(order="newest", limit=1)["items"][0]["sequence"] == 1500
    own.api.delete(subscription.path)


def test_a_delivery_is_given_up_after_days_and_forgotten_after_a_month(own, receive):
    receiver = receive(lambda call: 500)
    subscription = Subscription(own.api, "themes", [book("a", "chess")], webhook_url=receiver.url)
    receiver.wait_for(1)
    sql(own, "UPDATE classification_deliveries SET give_up_at = give_up_at - 4 * 86400")
    eventually(lambda: subscription.get()["webhook"]["failed"])
    receiver.answer = lambda call: 200
    assert subscription.replay(status="failed") == {"replayed": 1}
    assert [delivery["status"] for delivery in subscription.delivered()] == ["delivered"]

    sql(own, "UPDATE classification_deliveries SET due_at = due_at - 31 * 86400")
    subscription.add(book("b", "chess"))
    own.api.delete(Subscription(own.api, "themes").path)  # wakes the clearing
    eventually(lambda: [delivery["document"] for delivery in subscription.delivered()] == ["b"])
    own.api.delete(subscription.path)


def test_a_deleted_subscription_leaves_no_rows(own, receive):
    subscription = Subscription(own.api, "themes", BOOKS[:10], webhook_url=receive().url).caught_up()
    own.api.delete(subscription.path)
    tables = ("subscriptions", "results", "turns", "webhooks", "deliveries")
    eventually(lambda: not any(sql(own, f"SELECT 1 FROM classification_{name}") for name in tables))
    assert "Traceback" not in own.log
