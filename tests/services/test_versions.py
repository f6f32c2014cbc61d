"""What a name means. Vocabularies, models and classifiers share this, so classifiers stand for all."""

import httpx
import pytest

from tests.harness.books import THEME_VOCABULARY


@pytest.fixture(scope="module")
def vocabulary(api):
    return api.vocabulary(THEME_VOCABULARY)


def answering(api, reference):
    """The versions that answer on new connections, which fall to any of the server's processes."""
    url, body = f"{api.url}/v1/classifiers/{reference}/classify", {"documents": [{"title": "Lava"}]}
    with httpx.Client(trust_env=False, headers={**api.http.headers, "Connection": "close"}) as client:
        return {client.post(url, json=body).json().get("classifier") for _ in range(12)}


def test_a_name_follows_its_current_version_in_every_process(api, vocabulary):
    name = api.build("classifiers", vocabulary=vocabulary)
    assert answering(api, name) == {f"{name}@1"}
    api.build("classifiers", id=name, vocabulary=vocabulary)
    assert answering(api, name) == {f"{name}@2"}
    api.build("classifiers", id=name, vocabulary=vocabulary, promote=False)
    assert answering(api, name) == {f"{name}@2"}
    assert answering(api, f"{name}@3") == {f"{name}@3"}
    api.put(f"/v1/classifiers/{name}/current", {"version": 1})
    assert answering(api, name) == {f"{name}@1"}


@pytest.mark.one_machine
def test_a_deleted_version_is_gone_and_its_number_is_not_used_again(api, suite, vocabulary):
    def artefacts():
        return len(list(suite.data.glob("blobs/classification/kept/*/*/artefact")))

    before = artefacts()
    name = api.build("classifiers", vocabulary=vocabulary)
    api.build("classifiers", id=name, vocabulary=vocabulary)
    assert answering(api, f"{name}@1") == {f"{name}@1"}
    api.delete(f"/v1/classifiers/{name}@2", 409)
    api.delete(f"/v1/classifiers/{name}@1")
    assert answering(api, f"{name}@1") == {None}
    assert api.delete(f"/v1/classifiers/{name}")["deleted"] == [f"{name}@2"]
    assert artefacts() == before
    api.build("classifiers", id=name, vocabulary=vocabulary)
    assert answering(api, name) == {f"{name}@3"}


def test_inputs_are_pinned_when_posted(api, vocabulary):
    name = api.build("classifiers", vocabulary=vocabulary)
    assert api.get(f"/v1/classifiers/{name}")["vocabulary"] == f"{vocabulary}@1"
