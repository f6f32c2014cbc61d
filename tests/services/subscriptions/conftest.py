from contextlib import ExitStack

import pytest

from tests.harness.receiver import Receiver
from tests.harness.subscriptions import Subscription, themed_vocabulary


@pytest.fixture(scope="session")
def themes(api):
    """A classifier for the themed books."""
    return api.build("classifiers", vocabulary=api.vocabulary(themed_vocabulary()), method="terms")


@pytest.fixture
def subscribe(api, themes):
    """Deletes what it made, so that no webhook goes on calling a port that has passed to another test."""
    made = []

    def make(*documents, classifier=themes, **fields):
        made.append(Subscription(api, classifier, documents, **fields))
        return made[-1]

    yield make
    for subscription in made:
        api.http.delete(subscription.path, params={"discard_verdicts": True})


@pytest.fixture
def receive():
    with ExitStack() as running:
        yield lambda *arguments, **options: running.enter_context(Receiver(*arguments, **options))
