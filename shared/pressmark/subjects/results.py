"""What a classifier says of a book."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class TermEvidence:
    """A term as the book writes it, the first passage that holds it, and its part in the support."""

    term: str
    weight: float
    field: str
    entry: int
    text: str

    def to_json(self) -> dict[str, Any]:
        return {
            "term": self.term,
            "weight": self.weight,
            "field": self.field,
            "entry": self.entry,
            "text": self.text,
        }


@dataclass(frozen=True, slots=True)
class TopicEvidence:
    topic: int
    weight: float
    terms: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {"topic": self.topic, "weight": self.weight, "terms": list(self.terms)}


@dataclass(frozen=True, slots=True)
class Evidence:
    """`similarity` is the encoder's cosine between the book and the nearest subject of the branch."""

    terms: tuple[TermEvidence, ...] = ()
    topics: tuple[TopicEvidence, ...] = ()
    similarity: float | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "terms": [term.to_json() for term in self.terms],
            "topics": [topic.to_json() for topic in self.topics],
            "similarity": self.similarity,
        }


@dataclass(frozen=True, slots=True)
class Answer:
    """`score` is the subject's share of the book; `confidence` is the chance that the subject is right."""

    id: str
    label: str
    path: tuple[str, ...]
    score: float
    confidence: float
    evidence: Evidence = Evidence()
    notation: str | None = None
    accepted: bool = False
    """Whether it may go into a record unreviewed."""

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "label": self.label,
            "notation": self.notation,
            "path": list(self.path),
            "score": self.score,
            "confidence": self.confidence,
            "accepted": self.accepted,
            "evidence": self.evidence.to_json(),
        }


@dataclass(frozen=True, slots=True)
class Flag:
    """A reason to have a person look at the result, whatever its confidence."""

    code: Literal[
        "foreign_language", "little_evidence", "no_fitting_branch", "qualifier_missing", "record_conflict"
    ]
    message: str


@dataclass(frozen=True, slots=True)
class FacetValue:
    value: str
    confidence: float
    source: str
    """`record` or `text`."""

    def to_json(self) -> dict[str, Any]:
        return {"value": self.value, "confidence": self.confidence, "source": self.source}


@dataclass(frozen=True, slots=True)
class Qualifier:
    """One of Thema's qualifiers: a place, a period, an interest age or a level of education."""

    id: str
    label: str
    confidence: float
    evidence: Evidence

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "label": self.label,
            "confidence": self.confidence,
            "evidence": self.evidence.to_json(),
        }


@dataclass(frozen=True, slots=True)
class Classification:
    """`coverage` is the share of the book's tokens that the vocabulary knows."""

    id: str | None
    status: Literal["ok", "no_evidence"]
    warnings: tuple[Flag, ...]
    coverage: float
    subjects: tuple[Answer, ...]
    facets: Mapping[str, FacetValue] = field(default_factory=dict)
    keywords: tuple[str, ...] = ()
    qualifiers: tuple[Qualifier, ...] | None = None
    """None unless the answer is in Thema."""

    @property
    def state(self) -> Literal["accepted", "needs_review"]:
        return "accepted" if self.subjects and self.subjects[0].accepted else "needs_review"

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            "state": self.state,
            "warnings": [{"code": flag.code, "message": flag.message} for flag in self.warnings],
            "coverage": self.coverage,
            "subjects": [subject.to_json() for subject in self.subjects],
            "facets": {name: facet.to_json() for name, facet in self.facets.items()},
            "keywords": list(self.keywords),
            **({} if self.qualifiers is None else {"qualifiers": [q.to_json() for q in self.qualifiers]}),
        }
