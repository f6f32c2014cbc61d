"""What a training is asked to do, with defaults that suit the corpus."""

import math
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from pressmark.errors import InputError
from pressmark.lda.tuning import TUNING

if TYPE_CHECKING:
    from pressmark.text.bags import Bags

Estimate = Literal["mean", "draw", "average"]

MIN_TOPICS = 2
MAX_TOPICS = 5_000
MAX_ITERATIONS = 100_000
MAX_SEED = 2**53 - 1
"""The largest whole number that every JSON reader keeps exactly."""
MIN_PRIOR = 1e-6
MAX_PRIOR = 1_000.0
MAX_DOCUMENT_TOKENS = 250_000
"""A longer book is thinned evenly to this many tokens."""
AVERAGED_SAMPLES = 5


@dataclass(frozen=True)
class TrainingSettings:
    topics: int
    iterations: int
    seed: int
    alpha: float
    """Each topic's prior in a document; where priors are learnt, the value to start from."""
    beta: float
    """Each term's prior in a topic, likewise."""
    optimize_priors: bool = True
    estimate: Estimate = "mean"
    """phi and theta as the posterior's mean or a draw, given the best sample, or a mean of late samples."""

    def __post_init__(self) -> None:
        check_range("topics", self.topics, MIN_TOPICS, MAX_TOPICS)
        check_range("iterations", self.iterations, 1, MAX_ITERATIONS)
        check_range("seed", self.seed, 0, MAX_SEED)
        check_range("alpha", self.alpha, MIN_PRIOR, MAX_PRIOR)
        check_range("beta", self.beta, MIN_PRIOR, MAX_PRIOR)
        if self.estimate not in get_args(Estimate):
            raise InputError(
                f"estimate must be mean, draw or average, not {self.estimate!r}.", field="estimate"
            )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(**values)


def check_range(name: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise InputError(f"{name} must be between {lowest:,} and {highest:,}, not {value}.", field=name)


def check_corpus(bags: "Bags") -> None:
    if not len(bags.words):
        raise InputError(
            "The corpus has no terms to learn from. Add documents with text, or lower min_documents.",
            field="corpus",
        )


def choose_settings(
    bags: "Bags",
    *,
    topics: int | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    optimize_priors: bool | None = None,
    estimate: Estimate | None = None,
) -> TrainingSettings:
    """Fills in what was not given. Priors are learnt unless the caller gives one, or says otherwise."""
    check_corpus(bags)
    documents = int((bags.offsets[1:] > bags.offsets[:-1]).sum())
    tokens = len(bags.words)
    if topics is None:
        topics = default_topics(documents, tokens)
    check_range("topics", topics, MIN_TOPICS, MAX_TOPICS)
    # A prior worth five tokens would drown a bare title.
    prior_tokens = min(5.0, tokens / documents / 10)
    return TrainingSettings(
        topics=topics,
        iterations=default_iterations(tokens) if iterations is None else iterations,
        seed=secrets.randbelow(2**31) if seed is None else seed,
        alpha=prior_tokens / topics if alpha is None else alpha,
        beta=0.01 if beta is None else beta,
        optimize_priors=alpha is None and beta is None if optimize_priors is None else optimize_priors,
        estimate=estimate or "mean",
    )


def default_topics(documents: int, tokens: int) -> int:
    """Three times the root of the number of books, where they have the text to fill so many."""
    topics = min(3 * math.sqrt(documents), documents / 4, tokens / 50, 300)
    return max(MIN_TOPICS, round(topics) if topics < 50 else 10 * round(topics / 10))


def default_iterations(tokens: int) -> int:
    """A small corpus can afford more sweeps; a large one learns more from each."""
    return 1_000 if tokens < 500_000 else 500 if tokens < 10_000_000 else 300


def estimate_memory(documents: int, tokens: int, terms: int, topics: int, estimate: Estimate = "mean") -> int:
    """The most bytes that a process holds while it trains and stores such a model."""
    interpreter = 400_000_000
    per_token = 32 + (4 * AVERAGED_SAMPLES if estimate == "average" else 0)
    per_document = 250 + (4 * topics if topics <= TUNING.dense_max_topics else 0)
    # Storing phi copies it once.
    per_term = 400 + 8 * topics
    return interpreter + tokens * per_token + documents * per_document + terms * per_term + 32 * topics**2
