"""From a catalogue and a vocabulary to a classified book."""

import json

import pytest

from tests.harness.suite import EXAMPLES

VOLCANO = {"id": "v", "title": "Volcanoes", "toc": ["Magma and lava", "Eruptions", "Inside the caldera"]}


@pytest.mark.parametrize("method", ["terms", "topics", "blend"])
def test_each_method_finds_the_subject(api, sample, method):
    model = {} if method == "terms" else {"model": sample.model}
    classifier = api.build("classifiers", vocabulary=sample.vocabulary, method=method, **model)
    (result,) = api.classify(classifier, VOLCANO, depth=1, limit=1)
    assert [subject["id"] for subject in result["subjects"]] == ["earth"]
    assert 0 < result["coverage"] <= 1
    evidence = result["subjects"][0]["evidence"]
    assert evidence["topics" if method == "topics" else "terms"]


def test_the_built_in_classifier_is_ready_at_the_start(api):
    book = json.loads((EXAMPLES / "new-book.json").read_text())
    answer = api.post("/v1/classifiers/general/classify", {**book, "scheme": "thema"})
    assert answer["classifier"] == "general@1"
    assert answer["results"][0]["subjects"][0]["id"].startswith("R")
