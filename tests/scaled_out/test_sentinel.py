import signal
from contextlib import contextmanager
from dataclasses import replace

import pytest
from redis import Redis as Client

from pressmark.runtime.broker import Broker
from pressmark.runtime.settings import settings
from tests.harness.api import eventually
from tests.harness.books import THEME_VOCABULARY
from tests.harness.stores import Redis
from tests.harness.suite import Suite

pytestmark = pytest.mark.deployment

PASSWORD, IN_URL = "of/the:master", "of%2Fthe%3Amaster"
LOCKED = ("--requirepass", PASSWORD, "--masterauth", PASSWORD)


@contextmanager
def sentinel_of(master, own_password, masters_password=PASSWORD):
    lines = [
        f"sentinel monitor books 127.0.0.1 {master.port} 1",
        "sentinel down-after-milliseconds books 2000",
        masters_password and f"sentinel auth-pass books {masters_password}",
        own_password and f"requirepass {own_password}",
    ]
    watching = master.folder / "sentinel.conf"
    watching.write_text("".join(f"{line}\n" for line in lines if line))
    with Redis(master.folder, watching, "--sentinel") as sentinel:
        yield sentinel


@pytest.mark.parametrize(
    ("masters", "sentinels", "setting"),
    [
        (None, None, None),
        (PASSWORD, None, None),
        (PASSWORD, PASSWORD, None),
        (PASSWORD, "own", "own"),
        (None, "own", "own"),
    ],
)
def test_either_may_have_a_password(tmp_path, masters, sentinels, setting):
    with (
        Redis(tmp_path, *(LOCKED if masters else ())) as master,
        sentinel_of(master, sentinels, masters) as it,
    ):
        url = f"sentinel://{f':{IN_URL}@' if masters else ''}127.0.0.1:{it.port}"
        broker = Broker(replace(settings(), broker_url=url, broker_master="books", sentinel_password=setting))
        broker.wake("corpus.upkeep")
        assert broker.redis.llen("corpus.upkeep") == 1


def test_jobs_go_on_when_sentinel_replaces_the_master(tmp_path):
    with (
        Redis(tmp_path, *LOCKED) as master,
        Redis(tmp_path, *LOCKED, "--replicaof", "127.0.0.1", str(master.port)) as replica,
        sentinel_of(master, PASSWORD) as sentinel,
        Client("127.0.0.1", sentinel.port, password=PASSWORD) as asking,
        Suite(
            tmp_path,
            PRESSMARK_BROKER_URL=f"sentinel://:{IN_URL}@127.0.0.1:{sentinel.port}",
            PRESSMARK_BROKER_MASTER="books",
        ) as suite,
    ):
        suite.api.vocabulary(THEME_VOCABULARY)
        eventually(lambda: "ok" in [each["master-link-status"] for each in asking.sentinel_slaves("books")])
        master.stop(signal.SIGKILL)
        suite.api.vocabulary(THEME_VOCABULARY)
        assert asking.sentinel_master("books")["port"] == replica.port
        assert PASSWORD not in suite.log
        assert IN_URL not in suite.log
