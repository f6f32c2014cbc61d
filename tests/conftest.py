import os
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests.harness.suite import EXAMPLES, KERNELS, REPOSITORY, Suite
from tests.harness.topology import Topology

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# So that a run that is ended from outside still stops the servers that it started.
signal.signal(signal.SIGTERM, signal.default_int_handler)

# One cache of compiled kernels for the tests and for every suite that they start.
os.environ["NUMBA_CACHE_DIR"] = str(KERNELS)


def pytest_addoption(parser):
    parser.addoption(
        "--scaled-out", action="store_true", help="use PostgreSQL, S3 and an ingress for `suite`"
    )


def pytest_runtest_setup(item):
    if item.config.getoption("--scaled-out") and item.get_closest_marker("one_machine"):
        pytest.skip("about `pressmark serve` itself")


@pytest.fixture(scope="session")
def suite(request, tmp_path_factory):
    """One `pressmark serve` for all the tests that need no other. Give what you create a `fresh` name."""
    folder = tmp_path_factory.mktemp("suite")
    kind = Topology if request.config.getoption("--scaled-out") else Suite
    with kind(folder, PRESSMARK_WEBHOOK_ALLOWED_HOSTS="127.0.0.1") as running:
        yield running


@pytest.fixture(scope="session")
def api(suite):
    return suite.api


@pytest.fixture(scope="session")
def sample(api):
    """The example catalogue and vocabulary, with a model and a classifier of them. Change none of these."""
    corpus = api.corpus(file=EXAMPLES / "books.jsonl")
    vocabulary = api.vocabulary(EXAMPLES / "subjects.csv")
    model = api.build("models", corpus=corpus, seed=1, topics=12)
    classifier = api.build("classifiers", vocabulary=vocabulary, model=model)
    return SimpleNamespace(corpus=corpus, vocabulary=vocabulary, model=model, classifier=classifier)


@pytest.fixture(scope="session")
def shared_data():
    """A folder of real books, vocabularies and format samples, which are not ours to distribute."""
    folder = Path(os.environ.get("PRESSMARK_TEST_DATA", REPOSITORY.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs real books and samples: set PRESSMARK_TEST_DATA")
    return folder
