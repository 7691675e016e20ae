"""Forward-backward in plain, rescaled numbers: fast, and able to tell when it cannot be trusted.

Rescaling alone goes wrong, silently, when one state's share underflows and later evidence revives it. So
every positive number is kept at or above a floor whose square is still positive. Then a zero is always a
true zero, and the only error is the probability that the floor adds. With α and β scaled to at most 1, step t
adds at most about FLOOR / Σᵢ αₜ(i) βₜ(i) of the whole. Where that is not negligible, the functions here
return None and their callers turn to `log_space`.
"""

import math
from typing import NamedTuple

import numpy as np

from hmmstudio.core.arrays import Codes, Floats, Matrix, MatrixOut, Offsets, Vector, VectorOut, transposed
from hmmstudio.core.kernels import Kernel, helper
from hmmstudio.core.problem import Problem

_FLOOR = 1e-150
_LEAST_OVERLAP = 1e-110  # Σαβ above this leaves an error of 1e-40 a step.
_LEAST_COUNT = 1e-15  # A row of counts above this is precise in spite of that error.
_RESCALE_BELOW = 1e-20


class Counts(NamedTuple):
    """How often each parameter is expected to have been used, given the data."""

    log_likelihood: float
    start: Floats  # N
    transition: Floats  # N×N
    emission: Floats  # Shaped like `Problem.likelihoods`: the weight of each observation in each state


def log_likelihood(problem: Problem) -> float | None:
    """Uses no memory that grows with the data, and so has to do without β."""
    latest = np.empty((1, len(problem.start)))
    result, least_total, _ = _run_forward(problem, _FLOOR, latest)
    # No state's β is below another's times the smallest transition, which bounds Σαβ from below.
    if result == -math.inf or least_total * problem.transition.min() >= _LEAST_OVERLAP:
        return result
    # If a far higher floor makes no difference, neither did this one.
    raised, _, _ = _run_forward(problem, _LEAST_OVERLAP, latest)
    return result if abs(raised - result) < 1e-9 else None


def posterior(problem: Problem) -> Floats | None:
    result = _forward_backward(problem, counting=False)
    return None if result is None else result[0]


def expected_counts(problem: Problem) -> Counts | None:
    result = _forward_backward(problem, counting=True)
    if result is None:
        return None
    counts = result[1]
    # Re-estimation divides by these totals, which would magnify the floor in a state that is hardly visited.
    totals = np.concatenate([counts.transition.sum(axis=1), counts.emission[:-1].sum(axis=0)])
    return None if ((totals > 0) & (totals < _LEAST_COUNT)).any() else counts


def _forward_backward(problem: Problem, counting: bool) -> tuple[Floats, Counts] | None:
    n, length = problem.size
    table = np.empty((length, n))
    result, _, impossible_at = _run_forward(problem, _FLOOR, table)
    if result == -math.inf:
        raise problem.impossible(impossible_at)
    start, pairs, emission = np.zeros(n), np.zeros((n, n)), np.zeros(problem.likelihoods.shape)
    trusted = _backward.sized(n, length)(
        _raised(problem.transition, _FLOOR),
        problem.likelihoods,
        problem.codes,
        problem.offsets,
        counting,
        table,
        start,
        pairs,
        emission,
    )
    return (table, Counts(result, start, pairs * problem.transition, emission)) if trusted else None


def _run_forward(problem: Problem, floor: float, table: Floats) -> tuple[float, float, int]:
    into = _raised(transposed(problem.transition), floor)
    result, least_total, impossible_at = _forward.sized(*problem.size)(
        problem.start, into, problem.likelihoods, problem.codes, problem.offsets, floor, table
    )
    return float(result), least_total, int(impossible_at)


def _raised(probabilities: Floats, floor: float) -> Floats:
    return np.where(probabilities > 0, np.maximum(probabilities, floor), 0.0)


@helper
def _product(a: float, b: float, floor: float) -> float:
    return max(a * b, floor if min(a, b) > 0 else 0.0)


@Kernel
def _forward(
    start: Vector,
    into: Matrix,
    likelihoods: Matrix,
    codes: Codes,
    offsets: Offsets,
    floor: float,
    table: MatrixOut,
) -> tuple[float, float, int]:
    n = len(start)
    keep = len(table) == len(codes)
    alpha, arriving = np.empty(n), np.empty(n)
    log_likelihood, least_total = 0.0, 1.0
    for sequence in range(len(offsets) - 1):
        last = offsets[sequence + 1] - 1
        for j in range(n):
            arriving[j] = start[j]
        for t in range(offsets[sequence], last + 1):
            total = 0.0
            for j in range(n):
                alpha[j] = _product(arriving[j], likelihoods[codes[t], j], floor)
                total += alpha[j]
                if keep:
                    table[t, j] = alpha[j]
            if total < _RESCALE_BELOW or t == last:
                if total == 0:
                    return -math.inf, 0.0, t
                least_total = min(least_total, total)
                log_likelihood += math.log(total)
                for j in range(n):
                    alpha[j] /= total
            for j in range(n):
                total = 0.0
                for i in range(n):
                    total += alpha[i] * into[j, i]
                arriving[j] = total
    return log_likelihood, least_total, -1


@Kernel
def _backward(
    transition: Matrix,
    likelihoods: Matrix,
    codes: Codes,
    offsets: Offsets,
    counting: bool,
    table: MatrixOut,
    start: VectorOut,
    pairs: MatrixOut,
    emission: MatrixOut,
) -> bool:
    n = len(transition)
    beta, ahead = np.empty(n), np.zeros(n)
    for sequence in range(len(offsets) - 1):
        first, last = offsets[sequence], offsets[sequence + 1] - 1
        for i in range(n):
            beta[i] = 1.0
        for t in range(last, first - 1, -1):
            overlap = 0.0
            for i in range(n):
                overlap += table[t, i] * beta[i]
            if overlap < _LEAST_OVERLAP:
                return False
            for i in range(n):
                weight = table[t, i] / overlap
                table[t, i] = weight * beta[i]
                if counting:
                    emission[codes[t], i] += table[t, i]
                    if t < last:
                        for j in range(n):
                            pairs[i, j] += weight * ahead[j]
            total = 0.0
            for j in range(n):
                ahead[j] = _product(beta[j], likelihoods[codes[t], j], _FLOOR)
                total += ahead[j]
            if total < _RESCALE_BELOW:
                for j in range(n):
                    ahead[j] /= total
            for i in range(n):
                total = 0.0
                for j in range(n):
                    total += transition[i, j] * ahead[j]
                beta[i] = total
        for i in range(n):
            start[i] += table[first, i]
    return True
