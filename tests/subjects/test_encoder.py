import os

import pytest

from pressmark.errors import InputError
from pressmark.subjects.build import build_classifier
from tests.subjects.invented import SCIENCES, catalogue, classify

ENCODER = os.environ.get("PRESSMARK_TEST_ENCODER")


def test_a_folder_without_a_network_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"must hold tokenizer\.json"):
        build_classifier(SCIENCES, encoder=str(tmp_path))


@pytest.mark.skipif(
    not ENCODER, reason="downloads a model: set PRESSMARK_TEST_ENCODER=Xenova/all-MiniLM-L6-v2"
)
@pytest.mark.parametrize("labelled", [None, catalogue(12, seed=1)])
def test_the_encoder_is_stored_with_the_classifier(reloaded, labelled):
    classifier, _ = build_classifier(SCIENCES, encoder=ENCODER, labelled=labelled, scheme="own")
    result = classify(classifier, "The eruption of Vesuvius and its lava")
    assert result.subjects[0].id == "geology"
    assert 0.2 < result.subjects[0].evidence.similarity < 1
    assert classify(reloaded(classifier), "The eruption of Vesuvius and its lava") == result
