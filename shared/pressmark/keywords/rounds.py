"""One round of keyword discovery as it is asked for, answered and saved."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from pressmark.errors import InputError
from pressmark.keywords.query import quoted

METRIC_NAMES = ("likelihood", "chi_square", "f_score", "log_odds", "frequency")
MAX_KEYWORDS = 1_000
CLASSIFIERS = 3
_LISTS = ("reference_keywords", "target_keywords", "nontarget_keywords")


@dataclass(frozen=True)
class DiscoveryOptions:
    metric: str = "likelihood"
    limit: int = 100
    """The length of each list."""
    min_precision: float = 0.5
    """The least share of a target keyword's documents in the search set that are targets. The paper has 0."""
    min_votes: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        if self.metric not in METRIC_NAMES:
            raise InputError(f"metric must be one of: {', '.join(METRIC_NAMES)}.", field="metric")
        ranges = {
            "limit": (1, MAX_KEYWORDS),
            "min_precision": (0, 1),
            "min_votes": (1, CLASSIFIERS),
            "seed": (0, 2**63 - 1),
        }
        for name, (least, most) in ranges.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{name} must be from {least} to {most:,}.", field=name)


@dataclass(frozen=True)
class Keyword:
    term: str
    """As people write it. In quotes it is a query that finds exactly the documents counted here."""
    stems: str
    score: float
    documents: int
    """In the whole corpus. The next three count those in each set."""
    reference: int
    target: int
    nontarget: int
    examples: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "examples": list(self.examples)}

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(**{**values, "examples": tuple(values["examples"])})


@dataclass(frozen=True)
class Verdict:
    """How one classifier did. `auc` is None where the reference set is too small to measure it."""

    name: str
    auc: float | None
    votes: int


@dataclass(frozen=True)
class Discovery:
    status: str
    """"ok", "empty_reference", "empty_search", "empty_target" or "empty_nontarget"."""
    explanation: str | None
    options: DiscoveryOptions
    reference_size: int
    search_size: int
    target_ids: tuple[str, ...] = ()
    """The most like the reference set first."""
    classifiers: tuple[Verdict, ...] = ()
    reference_keywords: tuple[Keyword, ...] = ()
    target_keywords: tuple[Keyword, ...] = ()
    nontarget_keywords: tuple[Keyword, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "explanation": self.explanation,
            "options": asdict(self.options),
            "reference_size": self.reference_size,
            "search_size": self.search_size,
            "target_size": len(self.target_ids),
            "target_ids": list(self.target_ids),
            "classifiers": [asdict(verdict) for verdict in self.classifiers],
            **{name: [keyword.to_json() for keyword in getattr(self, name)] for name in _LISTS},
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(
            values["status"],
            values["explanation"],
            DiscoveryOptions(**values["options"]),
            values["reference_size"],
            values["search_size"],
            tuple(values["target_ids"]),
            tuple(Verdict(**verdict) for verdict in values["classifiers"]),
            *(tuple(map(Keyword.from_json, values[name])) for name in _LISTS),
        )


def queries_from_picks(
    include: Sequence[str], exclude: Sequence[str], reference: str, search: str | None = None
) -> tuple[str, str]:
    """The query for the picks' documents, and the reference query of the next round.

    The first finds the documents of `search` that hold any of `include` and none of `exclude`, and the second
    adds them to `reference`. With nothing to include, both are `reference` without the excluded terms.
    """
    if not include and not exclude:
        raise InputError("Pick at least one keyword to include or to exclude.", field="include")
    wanted, unwanted = (" OR ".join(map(quoted, dict.fromkeys(terms))) for terms in (include, exclude))
    query = f"({wanted or reference}) AND NOT ({unwanted})" if unwanted else wanted
    if not include:
        return query, query
    if search:
        query = f"({search}) AND ({query})"
    # OR binds loosest, so neither side needs brackets, and round after round nests no deeper.
    return query, f"{reference} OR {query}"
