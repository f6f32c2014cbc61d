"""schemathesis against each service's contract: no request may get a 500, or an answer outside its schema."""

import json
import os
from collections import Counter
from contextlib import suppress

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import not_a_server_error
from schemathesis.core.control import SkipTest
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from pressmark import SERVICES
from tests.contracts.world import World
from tests.harness.receiver import Receiver
from tests.harness.suite import REPOSITORY, Suite

pytestmark = pytest.mark.deployment

SEED = int(os.environ.get("CONTRACT_SEED", 1))
BUDGET = settings(
    max_examples=int(os.environ.get("CONTRACT_EXAMPLES", 10)),
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
    derandomize=False,
    deadline=None,
    database=None,
)
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]
# All services have the same routes for jobs, but these have no job that gives such a thing.
NEVER_FOUND = {
    ("corpus", "/v1/jobs/{job}/results"),
    ("training", "/v1/jobs/{job}/results"),
    ("training", "/v1/jobs/{job}/files/{name}"),
}
CONTRACTS = {
    name: json.loads((REPOSITORY / "openapi" / "v1" / f"{name}.json").read_bytes()) for name in SERVICES
}


def turn(operation):
    """Reads, then writes, then deletes from the parts to the wholes, so that each finds what it names."""
    _, method, path = operation
    return {"get": 0, "delete": 2}.get(method, 1), -path.count("/"), "corpora" in path


OPERATIONS = sorted(
    (
        (service, method, path)
        for service, contract in CONTRACTS.items()
        for path, methods in contract["paths"].items()
        for method in methods
        if method != "parameters"
    ),
    key=turn,
)


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contracts")
    options = {"PRESSMARK_WEBHOOK_ALLOWED_HOSTS": "127.0.0.1", "HF_HUB_OFFLINE": "1"}
    with Receiver() as receiver, Suite(folder, **options) as suite, requests.Session() as suite.session:
        suite.session.trust_env = False
        suite.world = World(suite.api, receiver)
        suite.schemas = {name: schemathesis.openapi.from_dict(each) for name, each in CONTRACTS.items()}
        yield suite


def confine(value, harmless):
    """Replaces, at any depth, every value that would make the suite call another host."""
    if isinstance(value, dict):
        return {
            name: harmless[name] if name in harmless and each is not None else confine(each, harmless)
            for name, each in value.items()
        }
    return [confine(each, harmless) for each in value] if isinstance(value, list) else value


def with_real_names(fields, real):
    return (
        {name: real.get(name, each) for name, each in fields.items()} if isinstance(fields, dict) else fields
    )


def example_of(service, method, path):
    content = CONTRACTS[service]["paths"][path][method].get("requestBody", {}).get("content", {})
    return content["application/json"]["example"]


def make_likely(case, way, world, service):
    """As generated, nearly every request would end at a 404, or at the first of its many faults."""
    names = world.in_path(service, case.path)
    case.path_parameters = {name: each for name, each in names.items() if f"{{{name}}}" in case.path}
    if way == "one field" and isinstance(case.body, dict) and case.media_type == "application/json":
        fields = sorted(case.body.items(), key=lambda field: len(repr(field[1])))
        case.body = example_of(service, case.method.lower(), case.path) | dict(fields[-1:])
    case.query = with_real_names(case.query, world.in_fields())
    case.body = with_real_names(case.body, world.in_fields())


@pytest.mark.parametrize(("service", "method", "path"), OPERATIONS)
def test_generated_requests_get_answers_within_the_contract(target, service, method, path):
    operation, statuses = target.schemas[service][path][method], Counter()
    harmless = {"webhook_url": target.world.receiver.url, "encoder": str(target.folder)}
    logged = len(target.log)

    def send(case, way):
        if way != "as generated":
            make_likely(case, way, target.world, service)
        case.body = confine(case.body, harmless)
        response = case.call(base_url=target.url, session=target.session, allow_redirects=False, timeout=120)
        statuses[response.status_code] += 1
        assert response.status_code != 500, f"{case.as_curl_command()}\n{target.log[logged:][-3000:]}"
        case.validate_response(response, checks=CHECKS)
        if response.status_code == 202:  # what a valid request starts may take hours
            target.api.post(f"/v1/jobs/{response.json()['id']}/cancel")

    def generate(mode):
        ways = st.sampled_from(["real names", "one field", "as generated"])
        seed(SEED)(BUDGET(given(operation.as_strategy(generation_mode=mode), ways)(send)))()

    generate(schemathesis.GenerationMode.POSITIVE)
    if len(operation.query) or len(operation.body):
        with suppress(SkipTest, Unsatisfiable):  # where any text will do, no request is invalid
            generate(schemathesis.GenerationMode.NEGATIVE)
    if (service, path) not in NEVER_FOUND:
        assert statuses.keys() - {404}, "no request named anything real"
        assert method != "get" or 200 in statuses, statuses


def test_no_generated_address_or_encoder_is_sent():
    body = {"webhook_url": "https://example.org", "more": [{"encoder": "some/name", "id": "a"}]}
    harmless = {"webhook_url": "ours", "encoder": "folder"}
    assert confine(body, harmless) == {"webhook_url": "ours", "more": [{"encoder": "folder", "id": "a"}]}
