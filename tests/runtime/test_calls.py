"""Ids in calls between services, and the types of problems."""

import pytest

from pressmark.client.transport import route
from pressmark.runtime.http.problems import STATUSES
from tests.harness.api import fresh

IDS = ["βιβλίο-1", "Müller-1", "本/1", "a%2Fb", "a?b#c", "..", "a+b c", "📕"]


def test_any_id_reaches_the_other_service(api):
    corpus = api.corpus({"id": each, "title": "Volcanoes"} for each in IDS)
    name = api.post("/v1/subscriptions", {"id": fresh(), "corpus": corpus, "classifier": "general"})["id"]
    for each in IDS:
        assert api.get(route("corpora", corpus, "documents", each))["id"] == each
        verdict = {"document": each, "subjects": []}
        assert api.post(f"/v1/subscriptions/{name}/feedback", verdict)["document"] == each


@pytest.mark.parametrize("name", ["θ", "Müller", "a/versions"])
def test_an_unknown_name_is_quoted_as_it_was_sent(api, sample, name):
    name = name.replace("a/", f"{sample.model}/")
    assert repr(name) in api.get("/v1/reports", 404, model=name)["detail"]


def test_each_kind_of_problem_has_its_type(api, sample):
    key = {"Idempotency-Key": fresh()}
    held = api.post("/v1/corpora", {"id": fresh()}, headers=key)["id"]
    api.put(f"/v1/corpora/{held}/holds/test", {"seconds": 60})
    for kind, method, path, request in [
        ("unreadable-request", "POST", "/v1/corpora", {"content": b"{"}),
        ("foreign-site", "GET", "/v1/corpora", {"headers": {"Origin": "http://elsewhere.example"}}),
        ("not-found", "GET", "/v1/corpora/nothing", {}),
        ("no-such-route", "GET", "/v1/nothing", {}),
        ("method-not-allowed", "PATCH", "/v1/corpora", {}),
        ("in-use", "DELETE", f"/v1/corpora/{held}", {}),
        ("invalid-input", "POST", "/v1/corpora", {"json": {}}),
        ("invalid-input", "GET", f"/v1/models/{sample.model}/topics?cursor=99", {}),
        ("idempotency-key-reused", "POST", "/v1/corpora", {"json": {"id": fresh()}, "headers": key}),
    ]:
        if not (kind == "foreign-site" and api.key):  # a suite with keys has no need of that check
            problem = api.call(method, path, STATUSES[kind], **request)
            assert problem["type"] == f"urn:pressmark:problem:{kind}"
    failed = api.ended(api.upload("/v1/vocabularies", b"", id=fresh()))
    assert failed["error"]["type"] == "urn:pressmark:problem:invalid-input"
