"""The published formulas, against values worked out here."""

import numpy as np
import pytest

from pressmark.document import Document
from pressmark.lda.fold_in import embed
from pressmark.subjects.build import build_classifier
from pressmark.subjects.reports.topic_subjects import topic_subjects
from tests.subjects.invented import SCIENCES, classify, scores, vocabulary

SMALL = vocabulary(
    "a | | Alpha | wave",
    "a1 | a | Lens | wave;wave",
    "a2 | a | Echo | rock",
    "b | | Beta | rock;wave",
    "b1 | b | Magma",
)
BOOK = Document(toc=("wave", "wave", "rock", "lens", "unheard"))


def test_terms_weighs_each_known_token_by_its_subjects():
    classifier, _ = build_classifier(SMALL, method="terms")
    # The branch a holds "wave" three times of four, and "rock" once of two. Four tokens are known.
    assert scores(classifier, BOOK, depth=1) == pytest.approx(
        {"a": (2 * 3 / 4 + 1 / 2 + 1) / 4, "b": (2 * 1 / 4 + 1 / 2) / 4}
    )
    assert scores(classifier, BOOK, depth=2) == pytest.approx({"a1": 3 / 4, "a2": 1 / 4})
    assert classify(classifier, BOOK).coverage == 4 / 5


def test_topics_carries_the_terms_through_the_model(model):
    roots = {
        "physics": "lens laser refraction mirror sound echo ultrasound loudness "
        "force momentum inertia torque",
        "geology": "volcano magma earthquake basalt",
        "cookery": "bread dough pastry yeast broth chowder stew bisque",
    }
    # Each of these words belongs to one root, and the model knows no other word of the vocabulary.
    columns = [
        model.dictionary.encode(model.analyser.terms(text.replace(" ", ". "))) for text in roots.values()
    ]
    given_topic = np.array([model.phi[:, each].sum(axis=1) for each in columns]).T
    given_topic /= given_topic.sum(axis=1, keepdims=True)
    book = Document(toc=("magma", "zorbx", "bread", "lens"))
    expected = embed(model, [book])[0].topics @ given_topic

    classifier, _ = build_classifier(SCIENCES, method="topics", model=model)
    assert scores(classifier, book, depth=1) == pytest.approx(
        dict(zip(roots, expected, strict=True)), abs=1e-5
    )
    named = [
        topic["subjects"][0]["probability"] for topic in topic_subjects(classifier, classifier.model, depth=1)
    ]
    assert named == pytest.approx(given_topic.max(axis=1), abs=1e-3)
