import pytest

from pressmark import artefact
from pressmark.lda.settings import choose_settings
from pressmark.lda.training import train
from pressmark.subjects.build import build_classifier
from pressmark.subjects.builtin import general_classifier
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.encoders.fetching import ENGLISH, fetch_encoder
from pressmark.text.analyser import Analyser
from pressmark.text.bags import count_terms
from tests.subjects.invented import SCIENCES, catalogue


@pytest.fixture(scope="session")
def encoder():
    """The real default, which the first run fetches."""
    return fetch_encoder(ENGLISH)


@pytest.fixture(scope="session")
def general(encoder):
    return general_classifier(encoder)[0]


@pytest.fixture(scope="session")
def sciences():
    return build_classifier(SCIENCES)[0]


@pytest.fixture(scope="session")
def model():
    analyser = Analyser("en")
    bags = count_terms(catalogue(240, seed=1), analyser)
    return train(bags, analyser, choose_settings(bags, topics=8, iterations=100, seed=1), threads=1).model


@pytest.fixture(scope="session")
def taught():
    """Every leaf but Baking has labelled books."""
    books = [book for book in catalogue(240, seed=1) if book.subjects["own"] != ("baking",)]
    return build_classifier(SCIENCES, labelled=books, scheme="own")[0]


@pytest.fixture
def reloaded(tmp_path):
    def reload(classifier):
        artefact.write(classifier.to_artefact(), "classifier", tmp_path / "stored")
        return Classifier.from_artefact(artefact.read("classifier", tmp_path / "stored"))

    return reload
