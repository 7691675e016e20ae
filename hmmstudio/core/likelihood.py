"""The probability of the data: P(O | λ)."""

from hmmstudio.core import scaled
from hmmstudio.core.encoding import Data
from hmmstudio.core.log_space import sweep_forward
from hmmstudio.core.model import HMM
from hmmstudio.core.problem import Problem


def log_likelihood(model: HMM, data: Data) -> float:
    """The natural logarithm of P(O | λ), summed over the sequences; -inf if any is impossible."""
    problem = Problem.of(model, data)
    result = scaled.log_likelihood(problem)
    return float(sweep_forward(problem).totals.sum()) if result is None else result
