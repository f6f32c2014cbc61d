"""What a generator of clients needs of the contracts."""

import json
import re

import pytest
from jsonschema import Draft202012Validator

from tests.harness.api import eventually, fresh
from tests.harness.receiver import Receiver


def operations(contract):
    return [each for path in contract["paths"].values() for each in path.values() if "responses" in each]


def test_every_operation_has_an_id_of_its_own(api):
    ids = [each["operationId"] for each in operations(api.contract)]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch(r"[a-z][a-z0-9_]+", each) for each in ids)


def test_every_download_names_its_media_types(api):
    assert [each["operationId"] for each in operations(api.contract) if "*/*" in json.dumps(each)] == []


@pytest.mark.one_machine
def test_answers_allow_further_fields_and_requests_do_not(api):
    schemas = api.contract["components"]["schemas"]
    for name in ("Job", "Progress", "Problem", "Classification", "Result", "Corpus"):
        assert "additionalProperties" not in schemas[name]
    assert schemas["NewCorpus"]["additionalProperties"] is False


@pytest.mark.one_machine
def test_a_webhook_is_as_the_contract_says(api):
    with Receiver() as receiver:
        corpus = api.corpus([{"id": "x", "title": "Volcanoes"}])
        asked = {"id": fresh(), "corpus": corpus, "classifier": "general", "webhook_url": receiver.url}
        api.post("/v1/subscriptions", asked)
        call = eventually(lambda: receiver.calls)[0]
    body = json.loads(call.body)
    described = api.contract["webhooks"][body["type"]]["post"]
    schema = described["requestBody"]["content"]["application/json"]["schema"]
    Draft202012Validator({**schema, "components": api.closed_components}).validate(body)
    assert all(call.headers[each["name"]] for each in described["parameters"])
