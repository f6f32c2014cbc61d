"""The constants that trade speed against memory or exactness. Changing one changes what a seed gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    grid_tokens: tuple[int, ...] = (128_000, 1_024_000, 2_048_000, 65_536_000, 524_288_000)
    """The grid's side P doubles at each of these corpus sizes. More cells allow more threads, at a cost."""
    lookahead_parts: int = 8
    """From this P, a thread may start the next diagonal rather than wait. Its n_k is then older."""
    dense_max_topics: int = 240
    """Above this, the sparse kernel samples."""
    dense_bytes_per_token: float = 8.0
    """With more bytes of n_kw than this for each token, dense rows are mostly cache misses."""
    dense_tokens_per_slot: int = 2_000
    """A corpus needs this many tokens for each place in a batch; a small one is sampled exactly."""
    sparse_together: int = 6
    """The least batch whose draws are vectorised. Those of a smaller one are finished one by one."""
    sparse_tokens_per_slot: int = 16
    """A term needs this many tokens for each place in a batch; a rare one is sampled exactly."""
    annealed_sweeps: int = 100
    annealed_alpha_factor: float = 4.0
    annealed_beta: float = 0.4
    """A new chain's first sweep has this beta, unless its own is greater, and alpha times the factor."""
    evaluation_interval: int = 10
    """Sweeps between evaluations of the likelihood, which also update the priors."""
    final_evaluations: int = 5
    """This many last sweeps are all evaluated, because the best sample is most often among them."""


TUNING = Tuning()

PREFETCH_TOKENS = 12
"""How many tokens ahead the sparse kernel prefetches a document's topics."""

FOLD_IN_SWEEPS = 100
FOLD_IN_START_ROUNDS = 8
"""Rounds of expectation-maximisation that choose where a fold-in's chain starts."""
FOLD_IN_LEAST_THETA = 1e-4
"""A sweep skips a topic whose draw of theta, counted in tokens, is below this."""
FOLD_IN_POOL_ROWS = 512
"""How many ready Gamma(alpha_k) draws a model keeps for each topic."""
FOLD_IN_DOCUMENTS_PER_THREAD = 8
"""A smaller share of a batch is not worth a thread."""
