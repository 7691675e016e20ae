"""The forward algorithm: αₜ(j) = P(o₁ … oₜ, qₜ = j)."""

from dataclasses import dataclass

import numpy as np

from hmmstudio.core.arrays import Floats
from hmmstudio.core.encoding import Data
from hmmstudio.core.log_space import sweep_forward
from hmmstudio.core.model import HMM
from hmmstudio.core.problem import Problem, first_impossible


@dataclass(frozen=True, eq=False)
class Forward:
    log_alpha: Floats  # T×N
    filtered: Floats  # T×N: P(qₜ = j | o₁ … oₜ), or 0 once the sequence is impossible
    log_likelihood: float
    impossible_at: int | None  # The first row in which every path has died


def forward(model: HMM, data: Data) -> Forward:
    """Every α, however small. An impossible sequence gives -inf, not an error."""
    sweep = sweep_forward(Problem.of(model, data))
    return Forward(
        log_alpha=sweep.shares + (sweep.passed + sweep.totals)[:, None],
        filtered=np.exp(sweep.shares),
        log_likelihood=float(sweep.totals.sum()),
        impossible_at=first_impossible(sweep.totals),
    )
