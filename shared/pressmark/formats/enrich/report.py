"""What a pass over a file did."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_LISTED = 1000


class Outcome(NamedTuple):
    """A record as it is handed back."""

    data: bytes
    subjects: int = 0
    warnings: tuple[str, ...] = ()


@dataclass
class Report:
    """`records` is the sum of `enriched`, `unchanged` and `damaged`. The lists hold the first thousand."""

    format: str
    records: int = 0
    enriched: int = 0
    unchanged: int = 0
    damaged: int = 0
    subjects: int = 0
    rejected: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[dict[str, Any]] = field(default_factory=list)

    def count(self, position: int, before: bytes, outcome: Outcome) -> None:
        self.records += 1
        self.subjects += outcome.subjects
        if outcome.subjects or outcome.data != before:
            self.enriched += 1
        else:
            self.unchanged += 1
        for warning in outcome.warnings[: MAX_LISTED - len(self.warnings)]:
            self.warnings.append({"position": position, "reason": warning})

    def reject(self, position: int, reason: str) -> None:
        self.records += 1
        self.damaged += 1
        if len(self.rejected) < MAX_LISTED:
            self.rejected.append({"position": position, "reason": reason})

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))
