"""The probability of the data: P(O | λ)."""

from hmmstudio.core import scaled
from hmmstudio.core.chain import MarkovChain
from hmmstudio.core.chain_steps import chain_steps
from hmmstudio.core.encoding import Data, as_encoded
from hmmstudio.core.log_space import sweep_forward
from hmmstudio.core.model import HMM
from hmmstudio.core.pairs import first_order
from hmmstudio.core.problem import Problem


def log_likelihood(model: HMM, data: Data) -> float:
    """The natural logarithm of P(O | λ), summed over the sequences; -inf if any is impossible."""
    encoded = as_encoded(model, data)
    if isinstance(model, MarkovChain):
        return chain_steps(model, encoded).log_likelihood
    result = scaled.log_likelihood(first_order(model), encoded)
    return float(sweep_forward(Problem.of(model, encoded)).totals.sum()) if result is None else result
