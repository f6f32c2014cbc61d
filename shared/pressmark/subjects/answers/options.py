"""What a request may ask of a classifier."""

from collections.abc import Sequence
from dataclasses import dataclass

from pressmark.errors import InputError

METHODS = ("terms", "topics", "blend")
DEFAULT_LIMIT = 5
MAX_LIMIT = 1000


@dataclass(frozen=True, slots=True)
class Options:
    """None leaves a choice to the classifier. `threshold` is the least score that an answer may have."""

    depth: int | None = None
    limit: int | None = None
    threshold: float | None = None
    scheme: str | None = None
    within: Sequence[str] | None = ()
    exclude: Sequence[str] | None = ()
    accept_confidence: float | None = None

    def __post_init__(self) -> None:
        if self.depth is not None and self.depth < 1:
            raise InputError("depth counts from 1, the level of the roots.", field="depth")
        if self.limit is not None and not 1 <= self.limit <= MAX_LIMIT:
            raise InputError(f"limit must be from 1 to {MAX_LIMIT:,}.", field="limit")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError("threshold is a share of the book, from 0 to 1.", field="threshold")
        if self.accept_confidence is not None and not 0 <= self.accept_confidence <= 1:
            raise InputError("accept_confidence is a chance, from 0 to 1.", field="accept_confidence")
        for name in ("within", "exclude"):
            ids = getattr(self, name) or ()
            object.__setattr__(self, name, (ids,) if isinstance(ids, str) else tuple(ids))
