"""What the client sends and gets, as far as it helps to have it typed. /openapi.json has every field."""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]
Collection = Literal["corpora", "vocabularies", "models", "classifiers", "subscriptions"]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Options(TypedDict, total=False):
    """What may be asked of a classifier. None leaves a choice to it."""

    depth: int | None
    limit: int | None
    threshold: float | None
    scheme: str | None
    within: Sequence[str] | None
    exclude: Sequence[str] | None
    accept_confidence: float | None
    llm: Literal["off", "unsure", "all"] | None
    """Only for a whole corpus."""


class Subject(TypedDict):
    id: str
    label: str
    notation: str | None
    path: list[str]
    score: float
    confidence: float
    evidence: Json


class Flag(TypedDict):
    code: str
    message: str


class Classification(TypedDict):
    id: str | None
    classifier: str
    status: Literal["ok", "no_evidence"]
    warnings: list[Flag]
    coverage: float
    subjects: list[Subject]
    state: Literal["accepted", "needs_review"]
    facets: Json
    keywords: list[str]
    qualifiers: NotRequired[list[Json]]


class Embedding(TypedDict):
    id: str | None
    model: str
    status: Literal["ok", "no_evidence"]
    topics: list[float]
    tokens: int
    known_tokens: int
