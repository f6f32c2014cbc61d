"""The OpenAPI documents, as they are kept in openapi/."""

import json

from pressmark.runtime.http.application import create_app
from pressmark_cli.hosting.assembly import service_named


def text(name: str) -> str:
    contract = create_app([service_named(name)]).extensions["pressmark.contract"]
    return json.dumps(contract, indent=1, ensure_ascii=False) + "\n"
