"""Proposing the terms that a vocabulary lacks."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import orjson

from pressmark.keywords.enrichment import EnrichmentOptions, propose_terms
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind
from pressmark_classification.schemas.enrichments import EnrichmentSchema
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.tasks.reporting import QUEUE, SHOWN, origin, reading, selected_books

PROPOSALS = "proposals.json"


def _options(inputs: Mapping[str, Any]) -> EnrichmentOptions:
    given = inputs.keys() & {field.name for field in fields(EnrichmentOptions)}
    return EnrichmentOptions(**{name: inputs[name] for name in given})


def _propose(attempt: Attempt) -> Done:
    books, (_, classifier) = selected_books(attempt), loaded.get(attempt.params["target"])
    found = propose_terms(classifier, books, _options(attempt.params["inputs"]), reading(attempt, books))
    wanted = {each for proposal in found for each in proposal.examples}
    examples = {
        book["id"]: {"id": book["id"], "title": book.get("title")}
        for book in map(orjson.loads, books.lines())
        if book["id"] in wanted
    }
    proposals = [{**each.to_json(), "examples": [examples[name] for name in each.examples]} for each in found]
    with attempt.keeping(PROPOSALS) as path:
        path.write_bytes(orjson.dumps(proposals))
    counts = {"books": len(books), "proposed": len(proposals)}
    return Done({**origin(attempt.params), **counts, "proposals": proposals[:SHOWN]})


ENRICHMENT = JobKind("enrichment", QUEUE, _propose, result=EnrichmentSchema)
