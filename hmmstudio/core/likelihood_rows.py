"""bⱼ(o) for every observation, as inference reads it: a row for each code, then one for a missing observation.

A density can exceed 1, and an outlier can underflow in every state. So each row of densities is divided by its
largest entry, its *peak*, which changes no posterior and no path. The peaks are put back in the totals.
"""

from typing import NamedTuple

import numpy as np

from hmmstudio.core.arrays import Floats, log
from hmmstudio.core.categorical import Categorical
from hmmstudio.core.emission import Emission
from hmmstudio.core.encoding import Encoded

_BLOCK = 40_000  # Cells worked on at a time, so that they stay in the processor's cache.
_LOG_TINY = -350.0  # Just under the floor of `scaled`, which must never mistake underflow for a true zero.


class Rows(NamedTuple):
    table: Floats  # No likelihood is above 1.
    log_peaks: Floats  # For each row
    log_peak_total: float  # Over all the steps of the data


def likelihood_rows(emission: Emission, data: Encoded, in_logs: bool) -> Rows:
    if isinstance(emission, Categorical):
        table = emission.likelihoods
        return Rows(log(table) if in_logs else table, np.zeros(len(table)), 0.0)

    count, block = len(data.levels), _BLOCK // emission.n_states + 1
    table, log_peaks = np.empty((count + 1, emission.n_states)), np.empty(count + 1)
    table[-1], log_peaks[-1] = 0.0 if in_logs else 1.0, 0.0
    for first in range(0, count, block):
        rows = slice(first, min(first + block, count))
        logs = emission.log_density_by_state(data.levels[rows])
        peaks = logs.max(axis=0, out=log_peaks[rows])
        peaks[peaks == -np.inf] = 0
        logs -= peaks
        if not in_logs:
            if logs.min() < _LOG_TINY:
                np.maximum(logs, _LOG_TINY, out=logs, where=logs > -np.inf)
            np.exp(logs, out=logs)
        for state, column in enumerate(logs):
            table[rows, state] = column
    total = log_peaks.sum() if emission.kind == "gaussian" else log_peaks.take(data.codes).sum()
    return Rows(table, log_peaks, float(total))
