import json
import re

import pytest
from openapi_spec_validator import validate

from pressmark import SERVICES
from pressmark_cli.hosting import contracts
from tests.harness.suite import REPOSITORY


def operations(contract):
    for path, methods in contract["paths"].items():
        yield from ((f"{method} {path}", each) for method, each in methods.items() if method != "parameters")


@pytest.mark.parametrize("service", SERVICES)
def test_the_kept_contract_is_valid_and_current(service):
    kept = (REPOSITORY / "openapi" / "v1" / f"{service}.json").read_text(encoding="utf-8")
    assert kept == contracts.text(service), "run `make openapi`"
    validate(json.loads(kept))


def test_every_operation_has_a_summary_and_every_body_an_example(api):
    for name, operation in operations(api.contract):
        assert operation.get("summary"), name
        for body in operation.get("requestBody", {}).get("content", {}).values():
            assert "example" in body, name


def test_the_interactive_docs_need_nothing_from_outside(api):
    page = api.download("/docs/").decode()
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert links
    for link in links:
        assert link.startswith("/docs/")
        api.download(link)
