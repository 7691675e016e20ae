"""The backward algorithm: βₜ(i) = P(the observations after step t | qₜ = i)."""

from dataclasses import dataclass

from hmmstudio.core.arrays import Floats
from hmmstudio.core.encoding import Data
from hmmstudio.core.log_space import sweep_backward
from hmmstudio.core.model import HMM
from hmmstudio.core.problem import Problem


@dataclass(frozen=True, eq=False)
class Backward:
    log_beta: Floats  # T×N


def backward(model: HMM, data: Data) -> Backward:
    """Every β, however small. An impossible sequence gives -inf, not an error."""
    sweep = sweep_backward(Problem.of(model, data))
    return Backward(log_beta=sweep.messages + sweep.passed[:, None])
