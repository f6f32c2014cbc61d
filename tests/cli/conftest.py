import json
import socket

import pytest
from click.testing import CliRunner

from pressmark.cache import user_cache
from pressmark.subjects.builtin import general_classifier
from pressmark.subjects.encoders.fetching import ENGLISH, fetch_encoder
from pressmark_cli.main import main
from tests.harness.suite import KERNELS, environment


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """It starts with the encoder and with what `general` has learnt, which take long to make."""
    folder = tmp_path_factory.mktemp("cache")
    encoder = fetch_encoder(ENGLISH)
    general_classifier(encoder)
    (folder / "pressmark").mkdir()
    for path in (*user_cache().glob("encoder-*.safetensors"), *user_cache().glob("knowledge-*.safetensors")):
        (folder / "pressmark" / path.name).symlink_to(path)
    return folder


@pytest.fixture(scope="session")
def dead_url():
    """A port of our own, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class Command:
    """Runs `pressmark` in this process. `environment` is for running it in another."""

    def __init__(self, url, cache):
        self.settings = {"PRESSMARK_URL": url, "XDG_CACHE_HOME": str(cache), "NUMBA_CACHE_DIR": str(KERNELS)}
        self.environment = environment(**self.settings)

    def __call__(self, *arguments, code=0, input=None):
        settings = {**self.settings, "PRESSMARK_API_KEY": None}
        result = CliRunner().invoke(main, list(map(str, arguments)), input, settings, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def json(self, *arguments, **how):
        return json.loads(self(*arguments, "--json", **how).stdout)


@pytest.fixture(scope="session")
def pressmark(suite, cache):
    return Command(suite.url, cache)


@pytest.fixture(scope="session")
def offline(dead_url, cache):
    import pressmark.subjects.classifier  # noqa: F401 - numba settles on the tests' cache folder first

    return Command(dead_url, cache)
