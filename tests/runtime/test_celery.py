"""Jobs as Celery's own tools see them, and with their messages lost or repeated."""

import json
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from pressmark.runtime.broker import Broker
from pressmark.runtime.settings import settings
from tests.harness.api import eventually, fresh
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.suite import environment

pytestmark = pytest.mark.one_machine


@pytest.fixture(scope="module")
def broker(suite):
    return Broker(replace(settings(), data_dir=suite.data, broker_url=None))


@pytest.fixture(scope="module")
def corpus(api):
    return api.corpus(themed_books(500))


@pytest.fixture
def training(api, corpus):
    """It keeps the one slot of its queue until it is cancelled."""
    job = api.post("/v1/models", {"id": fresh(), "corpus": corpus, "iterations": 100_000, "threads": 1})
    eventually(lambda: api.job(job)["status"] == "running")
    yield job
    api.post(f"/v1/jobs/{job['id']}/cancel")
    api.ended(job)


def test_celery_inspect_shows_the_kind_and_id_of_what_runs(suite, training):
    command = [sys.executable, "-m", "celery", "-A", "pressmark.runtime.monitoring.celery_app"]

    def active():
        shown = subprocess.run(
            [*command, "inspect", "active", "--json"],
            env=environment(PRESSMARK_DATA_DIR=str(suite.data)),
            capture_output=True,
        ).stdout
        return [(task["name"], task["args"]) for each in json.loads(shown or "{}").values() for task in each]

    eventually(lambda: ("training.training", [training["id"]]) in active())


def test_a_monitor_such_as_flower_hears_how_each_job_ends(api, broker):
    state, celery = broker.celery.events.State(), broker.celery
    with celery.connection() as connection:
        receiver = celery.events.Receiver(connection, handlers={"*": state.event})
        listening = threading.Thread(target=receiver.run, daemon=True)
        listening.start()

        def is_heard(file, outcome):
            celery.control.enable_events()
            job = api.ended(api.upload("/v1/vocabularies", file, id=fresh()))
            api.vocabulary(THEME_VOCABULARY)  # by when the events of the job before have arrived
            tasks = [task for task in list(state.tasks.values()) if job["id"] in (task.args or "")]
            return ("corpus.vocabulary", outcome) in [(task.name, task.state) for task in tasks]

        try:
            eventually(lambda: is_heard(THEME_VOCABULARY, "SUCCESS"), 60)
            eventually(lambda: is_heard(b"", "FAILURE"), 60)
        finally:
            celery.control.disable_events()
            receiver.should_stop = True
            listening.join()


def test_a_waiting_job_stays_in_redis_is_sent_again_if_lost_and_runs_once(api, broker, corpus, training):
    job = api.post("/v1/models", {"id": fresh(), "corpus": corpus, "iterations": 5})
    queue, many = "training.models", [job["id"], *map(str, range(1000))]
    assert job["id"] not in broker.unsent(queue, many)
    api.vocabulary(THEME_VOCABULARY)  # another queue does not wait
    assert api.job(job)["status"] == "queued"

    broker.redis.flushall()
    eventually(lambda: job["id"] not in broker.unsent(queue, many))
    for each in (job, job, training):
        broker.send_job("training.training", each["id"], queue, is_under_way=True)
    api.post(f"/v1/jobs/{training['id']}/cancel")
    api.result(job)
    assert [api.job(each)["attempts"] for each in (job, training)] == [1, 1]
