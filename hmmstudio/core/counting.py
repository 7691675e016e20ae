"""How often each parameter was used: counted along known states, or expected when they are hidden."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hmmstudio.core.arrays import Floats, Indices, Matrix, MatrixOut, Vector, VectorOut
from hmmstudio.core.categorical import Categorical
from hmmstudio.core.checks import as_path, require_same_length
from hmmstudio.core.encoding import Data, Encoded, as_encoded
from hmmstudio.core.gaussian import Gaussian
from hmmstudio.core.kernels import Kernel
from hmmstudio.core.model import HMM
from hmmstudio.core.posterior import expected_uses

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Counts:
    start: Floats  # N
    transition: Floats  # N×N
    emission: Floats  # N×M for symbols. N×3 for numbers: Σw, Σw·x and Σw·(x − new mean)²
    variance_floor: Floats | float = 1e-300  # For all states or for each; only Gaussians have a use for it
    mean_rounding: Floats | float = 0.0  # What Σw·x / Σw loses of each mean, which matters at a large offset


def expected_counts(model: HMM, data: Data) -> Counts:
    """The E-step: sums of γ and ξ. Raises `ImpossibleSequence`."""
    return expect(model, as_encoded(model, data))[0]


def expect(model: HMM, data: Encoded) -> tuple[Counts, float]:
    """The expected counts, and the log-likelihood that the same pass gives."""
    uses = expected_uses(model, data)
    counts = _summed(model, data, uses.start, uses.transition, uses.emission)
    return with_floor_under(model, counts), uses.log_likelihood


def count(model: HMM, data: Data, path: ArrayLike) -> Counts:
    """Tallies along a path, with -1 where the state is unknown. The model's parameters play no part."""
    encoded = as_encoded(model, data)
    states = as_path(path, model.n_states, least=UNKNOWN)
    require_same_length(states, len(encoded))
    n = model.n_states
    before = np.roll(states, 1)
    before[encoded.offsets[:-1]] = n  # One more row, for the starts
    moves = _tally(before, states, n + 1, n)
    n_codes = len(encoded.symbols) or len(encoded.levels)
    return _summed(model, encoded, moves[n], moves[:n], _tally(encoded.codes, states, n_codes, n))


def with_floor_under(model: HMM, counts: Counts) -> Counts:
    """A variance that starts below the floor is not forced up to it, as that could lower the likelihood."""
    if not isinstance(model.emission, Gaussian):
        return counts
    return replace(counts, variance_floor=np.minimum(counts.variance_floor, model.emission.variances))


def _tally(rows: Indices, columns: Indices, height: int, width: int) -> Floats:
    known = (rows >= 0) & (columns >= 0)
    cells = rows[known].astype(np.intp) * width + columns[known]
    return np.bincount(cells, minlength=height * width).reshape(height, width).astype(np.float64)


def _summed(model: HMM, data: Encoded, start: Floats, transition: Floats, weights: Floats) -> Counts:
    """`weights` has a row for each code and a column for each state."""
    if isinstance(model.emission, Categorical):
        return Counts(start, transition, weights.T)
    moments, rounding = np.empty((model.n_states, 3)), np.zeros(model.n_states)
    _add_moments.sized(model.n_states, len(data.levels))(data.levels, weights, moments, rounding)
    if isinstance(model.emission, Gaussian):
        return Counts(start, transition, moments, data.variance_floor, rounding)
    return Counts(start, transition, moments)


@Kernel
def _add_moments(levels: Vector, weights: Matrix, moments: MatrixOut, rounding: VectorOut) -> None:
    """A second pass measures from the first one's mean: Σw·x² would lose a small spread at a large offset."""
    for j in range(len(moments)):
        weight = rough = 0.0
        for k in range(len(levels)):
            weight += weights[k, j]
            rough += weights[k, j] * levels[k]
        rough = rough / weight if weight > 0 else 0.0
        excess = squares = 0.0
        for k in range(len(levels)):
            distance = levels[k] - rough
            excess += weights[k, j] * distance
            squares += weights[k, j] * distance * distance
        correction = excess / weight if weight > 0 else 0.0
        moments[j, 0] = weight
        moments[j, 1] = weight * rough + excess
        moments[j, 2] = max(squares - excess * correction, 0.0)
        if weight > 0:
            rounding[j] = (rough - moments[j, 1] / weight) + correction
