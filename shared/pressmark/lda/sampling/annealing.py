"""The burn-in: a new chain starts under wider priors, which narrow to the model's own.

Under narrow priors a token seldom leaves the topic that its term first fell into, so a chain spends hundreds
of sweeps undoing its random start. Every sweep after the burn-in is the model's own Gibbs sweep.
"""

from typing import NamedTuple, Self

from pressmark.lda.sampling.random import Array
from pressmark.lda.tuning import Tuning


class Annealing(NamedTuple):
    sweeps: int
    alpha_factor: float
    beta_factor: float

    @classmethod
    def plan(cls, iterations: int, beta: float, tuning: Tuning) -> Self:
        """It leaves at least the last quarter of the sweeps to the model's own priors."""
        sweeps = min(tuning.annealed_sweeps, 3 * iterations // 4)
        return cls(sweeps, tuning.annealed_alpha_factor, max(1.0, tuning.annealed_beta / beta))

    def priors(self, sweep: int, alpha: Array, beta: float) -> tuple[Array, float]:
        if sweep >= self.sweeps:
            return alpha, beta
        left = 1 - sweep / self.sweeps
        return alpha * self.alpha_factor**left, beta * self.beta_factor**left


NO_ANNEALING = Annealing(0, 1.0, 1.0)
