import threading

import pytest

from tests.harness.language_model import KEY, StandIn, choosing
from tests.harness.subscriptions import themed_vocabulary
from tests.harness.suite import Suite
from tests.harness.topology import Topology


@pytest.fixture(scope="session")
def running_model():
    with StandIn() as running:
        yield running


@pytest.fixture
def model(running_model):
    """It takes every book for one on chess, and waits while `model.free` is cleared."""
    running_model.free = free = threading.Event()
    free.set()
    running_model.calls, running_model.most_at_once = [], 0
    running_model.answer = lambda call: free.wait() and choosing("chess")
    yield running_model
    free.set()


@pytest.fixture(scope="session")
def llm_suite(request, running_model, tmp_path_factory):
    """A suite of its own, as the shared one has no model. It keeps replies, so give books fresh titles."""
    settings = {
        "PRESSMARK_ENCODER": "none",
        "PRESSMARK_LLM_KEY": KEY,
        "PRESSMARK_LLM_AT_ONCE": "2",
        "PRESSMARK_LEASE_SECONDS": "8",
    }
    folder = tmp_path_factory.mktemp("llm")
    kind = Topology if request.config.getoption("--scaled-out") else Suite
    with kind(
        folder, PRESSMARK_WEBHOOK_ALLOWED_HOSTS="127.0.0.1", **settings, **running_model.settings
    ) as running:
        yield running


@pytest.fixture(scope="session")
def themes(llm_suite):
    return llm_suite.api.build(
        "classifiers", vocabulary=llm_suite.api.vocabulary(themed_vocabulary()), method="terms"
    )
