"""bⱼ(o) for every observation, as inference reads it: a row for each code, then one for a missing observation.

A density can exceed 1, and an outlier can underflow in every state. So each row of densities is divided by its
largest entry, its *peak*, which changes no posterior and no path. The peaks are put back in the totals.
"""

import math
from typing import NamedTuple

import numpy as np

from hmmstudio.core.arrays import Floats, Matrix, MatrixOut, VectorOut, log
from hmmstudio.core.categorical import Categorical
from hmmstudio.core.emission import Emission
from hmmstudio.core.encoding import Encoded
from hmmstudio.core.kernels import Kernel, helper

_BLOCK = 40_000  # Cells worked on at a time, so that they stay in the processor's cache.
_LOG_TINY = -350.0  # Just under the floor of `scaled`, which must never mistake underflow for a true zero.
_EXPONENTIALS = np.exp(np.arange(1 - 32 * _LOG_TINY) / -32)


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
    take_out_peaks = _take_out_peaks.sized(emission.n_states, count)
    for first in range(0, count, block):
        rows = slice(first, min(first + block, count))
        take_out_peaks(
            emission.log_density_by_state(data.levels[rows]), in_logs, table[rows], log_peaks[rows]
        )
    total = log_peaks.sum() if data.has_level_per_step else log_peaks.take(data.codes).sum()
    return Rows(table, log_peaks, float(total))


@helper
def _exp(x: float) -> float:
    """For x from `_LOG_TINY` to 0: a table and a short series, right to rounding at a third of the cost."""
    k = int(0.5 - 32 * x)
    r = x + k / 32
    series = r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))))
    return float(_EXPONENTIALS[k] * (1 + series))


@Kernel
def _take_out_peaks(logs: Matrix, in_logs: bool, table: MatrixOut, log_peaks: VectorOut) -> None:
    """`logs` has a row for each state, and `table` a column."""
    n, count = logs.shape
    for k in range(count):
        log_peaks[k] = -math.inf
    for j in range(n):
        for k in range(count):
            log_peaks[k] = logs[j, k] if logs[j, k] > log_peaks[k] else log_peaks[k]
    for k in range(count):
        log_peaks[k] = log_peaks[k] if log_peaks[k] > -math.inf else 0.0
    for j in range(n):
        for k in range(count):
            below = logs[j, k] - log_peaks[k]
            if in_logs:
                table[k, j] = below
            else:
                table[k, j] = _exp(below if below > _LOG_TINY else _LOG_TINY) * (below > -math.inf)
