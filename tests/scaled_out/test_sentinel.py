import signal

import pytest
from redis import Redis as Client

from tests.harness.api import eventually
from tests.harness.books import THEME_VOCABULARY
from tests.harness.stores import Redis
from tests.harness.suite import Suite

pytestmark = pytest.mark.deployment


def test_jobs_go_on_when_sentinel_replaces_the_master(tmp_path):
    with Redis(tmp_path) as master, Redis(tmp_path, "--replicaof", "127.0.0.1", str(master.port)) as replica:
        watching = tmp_path / "sentinel.conf"
        watching.write_text(
            f"sentinel monitor books 127.0.0.1 {master.port} 1\nsentinel down-after-milliseconds books 2000\n"
        )
        with Redis(tmp_path, watching, "--sentinel") as sentinel:
            settings = {
                "PRESSMARK_BROKER_URL": f"sentinel://127.0.0.1:{sentinel.port}",
                "PRESSMARK_BROKER_MASTER": "books",
            }
            with Suite(tmp_path, **settings) as suite, Client("127.0.0.1", sentinel.port) as asking:
                suite.api.vocabulary(THEME_VOCABULARY)
                eventually(
                    lambda: [
                        each for each in asking.sentinel_slaves("books") if each["master-link-status"] == "ok"
                    ]
                )
                master.stop(signal.SIGKILL)
                suite.api.vocabulary(THEME_VOCABULARY)
                assert asking.sentinel_master("books")["port"] == replica.port
