"""Decoding the other way round: the observations that a given path is most likely to produce."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from hmmstudio.core.arrays import Indices, Mask, log
from hmmstudio.core.checks import as_path
from hmmstudio.core.lazy import lazy
from hmmstudio.core.model import HMM, names_at
from hmmstudio.core.viterbi import best_in_rows


@dataclass(frozen=True, eq=False)
class LikeliestObservations:
    codes: Indices  # Positions in the alphabet
    log_probability: float  # P(O | Q)
    tied: Mask  # T: another symbol is exactly as likely
    _model: HMM = field(repr=False)

    @lazy
    def observations(self) -> list[str]:
        return names_at(self._model.emission.symbols, self.codes)


def likeliest_observations(model: HMM, path: ArrayLike) -> LikeliestObservations:
    """Ties go to the first symbol. The path itself need not be possible."""
    states = as_path(path, model.n_states)
    log_emission = log(model.emission.probabilities)
    best = best_in_rows(log_emission)
    codes = best.argmax(axis=1).astype(np.int32)[states]
    tied = np.count_nonzero(best, axis=1)[states] > 1
    return LikeliestObservations(codes, float(log_emission[states, codes].sum()), tied, model)
