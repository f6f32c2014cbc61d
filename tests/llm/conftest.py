import pytest

from tests.harness.language_model import StandIn


@pytest.fixture
def stand_in():
    with StandIn() as running:
        yield running
