import pytest

from pressmark.lda.training import train
from tests.lda.corpora import ANALYSER, KERNELS, likeliest, plant, settings_for


@pytest.fixture(params=list(KERNELS))
def kernel(request):
    return request.param


@pytest.fixture(scope="session")
def planted():
    return plant()


@pytest.fixture(scope="session")
def trained(planted):
    return likeliest(planted[0], settings_for(6, 200))


@pytest.fixture(scope="session")
def wide():
    """More topics than one vector holds, and more terms than the passes over phi take at once."""
    bags, _, _ = plant(topics=20, terms=9_000, books=1_500, length=60, alpha=0.05, seed=3)
    return train(bags, ANALYSER, settings_for(20, 60))
