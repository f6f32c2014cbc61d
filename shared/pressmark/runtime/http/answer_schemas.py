"""The parts of the OpenAPI document that no route's schema gives: jobs by kind, webhooks, open answers."""

from collections.abc import Iterator, Sequence
from typing import Any

_SCHEMAS = "#/components/schemas/"
_SIGNING_HEADERS = {
    "webhook-id": "The same for every attempt at one delivery.",
    "webhook-timestamp": "When this attempt was sent, in seconds since 1970.",
    "webhook-signature": "As the Standard Webhooks specification defines it.",
}


def add_job_kinds(contract: dict[str, Any], results: Sequence[tuple[str, Any]]) -> None:
    """Types the answer to `GET /v1/jobs/{job}` by its `kind`. `results` pairs kinds with their schemas.

    The plain job comes last, so that a client can still read a kind that a later release adds.
    """
    schemas, names = contract["components"]["schemas"], []
    job = schemas["Job"]
    for kind in dict(results):
        own = {
            "kind": {"type": "string", "const": kind},
            # Two services may each have a kind of this name.
            "result": {"anyOf": [*(result for name, result in results if name == kind), {"type": "null"}]},
        }
        names.append(f"{kind.title().replace('-', '')}Job")
        schemas[names[-1]] = {**job, "properties": job["properties"] | own}
    answer = contract["paths"]["/v1/jobs/{job}"]["get"]["responses"]["200"]["content"]["application/json"]
    answer["schema"] = {"anyOf": [{"$ref": _SCHEMAS + name} for name in (*names, "Job")]}


def webhook(event: str, body: Any) -> dict[str, Any]:
    headers = [
        {"name": name, "in": "header", "required": True, "description": text, "schema": {"type": "string"}}
        for name, text in _SIGNING_HEADERS.items()
    ]
    operation = {
        "operationId": f"webhook_{event.replace('.', '_')}",
        "summary": f"Receive the event {event}",
        "parameters": headers,
        "requestBody": {"required": True, "content": {"application/json": {"schema": body}}},
        "responses": {"2XX": {"description": "Delivered. Any other answer has it sent again."}},
    }
    return {"post": operation}


def allow_further_fields(contract: dict[str, Any]) -> None:
    """Lets whatever Pressmark sends gain fields in a later release. Requests still refuse unknown ones."""
    schemas = contract["components"]["schemas"]
    operations = (
        each for path in contract["paths"].values() for each in path.values() if "responses" in each
    )
    sent = [
        contract["components"]["responses"],
        contract.get("webhooks"),
        [op["responses"] for op in operations],
    ]
    waiting, seen = set(_references(sent)), set()
    while waiting:
        seen.add(name := waiting.pop())
        if schemas[name].get("additionalProperties") is False:
            del schemas[name]["additionalProperties"]
        waiting |= set(_references(schemas[name])) - seen


def _references(value: Any) -> Iterator[str]:
    if isinstance(value, str) and value.startswith(_SCHEMAS):
        yield value.removeprefix(_SCHEMAS)
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _references(each)
