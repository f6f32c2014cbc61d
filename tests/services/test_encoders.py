"""The default encoder in a running suite, with the hub there and away."""

import socket

import pytest

from pressmark.cache import user_cache
from tests.harness.api import eventually
from tests.harness.books import THEME_VOCABULARY
from tests.harness.suite import Suite

DEFAULT = "Xenova/all-MiniLM-L6-v2"


def test_blend_has_the_default_encoder_unless_it_is_refused(api):
    vocabulary = api.vocabulary(THEME_VOCABULARY)
    built = [
        api.build("classifiers", vocabulary=vocabulary, **more)
        for more in ({}, {"encoder": "none"}, {"method": "terms"})
    ]
    assert [api.get(f"/v1/classifiers/{name}")["encoder"] for name in ("general", *built)] == [
        DEFAULT,
        DEFAULT,
        None,
        None,
    ]


@pytest.mark.one_machine
def test_an_encoder_is_stored_once(suite, sample):
    stored = [path for path in suite.data.rglob("encoders/*") if path.is_file()]
    assert len(stored) == 1


@pytest.mark.deployment
@pytest.mark.one_machine
def test_without_the_hub_a_suite_answers_says_so_and_takes_the_encoder_up_later(api, tmp_path):
    def lend(*kinds):
        for path in (path for kind in kinds for path in user_cache().glob(f"{kind}-*.safetensors")):
            (cache / path.name).symlink_to(path)

    (cache := tmp_path / "cache" / "pressmark").mkdir(parents=True)
    lend("knowledge", "vectors")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        away = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
        }
        with Suite(tmp_path, XDG_CACHE_HOME=str(cache.parent), **away) as suite:
            general = suite.api.get("/v1/classifiers/general")
            assert general["encoder"] is None
            assert "PRESSMARK_ENCODER" in general["warnings"][0]
            assert "could not be fetched" in suite.log
            assert suite.api.classify("general", {"title": "Linear algebra"})[0]["subjects"]
            lend("encoder")
            eventually(lambda: suite.api.get("/v1/classifiers/general")["encoder"] == DEFAULT, 200)
