"""The Viterbi algorithm: δₜ(j) = maxᵢ δₜ₋₁(i) aᵢⱼ · bⱼ(oₜ), then back along the winners ψ.

The recursion keeps *scores*: log δ less the best log δ of the step before. They stay small at any length,
and so do their rounding errors, which lets one fixed tolerance tell a tie from a real difference.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from hmmstudio.core.arrays import (
    Codes,
    CodesOut,
    Floats,
    Indices,
    Mask,
    Matrix,
    MatrixOut,
    Offsets,
    Vector,
    VectorOut,
    log,
    transposed,
)
from hmmstudio.core.encoding import Data
from hmmstudio.core.errors import HMMError
from hmmstudio.core.kernels import Kernel, helper
from hmmstudio.core.model import HMM, names_at
from hmmstudio.core.problem import Problem, first_impossible
from hmmstudio.i18n import Message

_TIE_TOLERANCE = 1e-12
_MANY_STATES = 24  # From here on, vector instructions pay for their overhead.

Score = TypeVar("Score", float, Floats)


@dataclass(frozen=True, eq=False)
class BestPath:
    path: Indices
    log_probability: float
    _model: HMM = field(repr=False)

    @cached_property
    def states(self) -> list[str]:
        return names_at(self._model.states, self.path)


@dataclass(frozen=True, eq=False)
class ViterbiTrellis:
    log_delta: Floats  # T×N
    psi: Indices  # T×N; 0 in the first row and where δ is 0
    path: Indices | None  # None if the sequence is impossible
    log_probability: float
    best_final_states: tuple[int, ...]
    is_tie: bool  # Whether another path is exactly as good
    _scores: Floats = field(repr=False)
    _log_transition: Floats = field(repr=False)

    def best_predecessors(self, t: int, j: int) -> tuple[int, ...]:
        """All the states that tie as the best way into state j at step t, lowest first."""
        if t == 0 or self.log_delta[t, j] == -math.inf:
            return ()
        return _best_states(self._scores[t - 1] + self._log_transition[:, j])


def viterbi(model: HMM, data: Data) -> BestPath:
    """The most probable path. Ties go to the lowest state. Raises `ImpossibleSequence`."""
    problem = Problem.of(model, data)
    solution = _solve(problem)
    if solution.impossible_at is not None:
        raise problem.impossible(solution.impossible_at)
    return BestPath(solution.path, float(solution.best_scores.sum()), model)


def viterbi_trellis(model: HMM, sequence: Data) -> ViterbiTrellis:
    """Every δ and ψ of one sequence, for display. An impossible sequence gives -inf, not an error."""
    problem = Problem.of(model, sequence)
    if len(problem.offsets) > 2:
        raise HMMError(Message("A trellis shows one sequence at a time."))
    scores, best_scores, path, impossible_at = _solve(problem)
    log_delta = scores.copy()
    log_delta[1:] += np.cumsum(best_scores[:-1])[:, None]

    log_transition = log(problem.transition)
    previous = transposed(scores[:-1])  # numpy reduces over a short axis far faster when it comes first.
    psi = np.zeros(scores.shape, np.int32)
    for j in range(model.n_states):
        psi[1:, j] = _are_best(previous + log_transition[:, j, None]).argmax(axis=0)
    psi[scores == -math.inf] = 0

    best_final_states = _best_states(scores[-1])
    ways_along_path = _are_best(previous + log_transition.take(path[1:], axis=1))
    possible = impossible_at is None
    is_tie = possible and len(best_final_states) + np.count_nonzero(ways_along_path) > len(path)
    return ViterbiTrellis(
        log_delta,
        psi,
        path if possible else None,
        float(best_scores.sum()),
        best_final_states,
        bool(is_tie),
        scores,
        log_transition,
    )


@helper
def _ties_with(score: Score, best: Score) -> "bool | Mask":
    """The one tie rule. Scores are at most 0, rounding grows with their size, and -inf ties with nothing."""
    return score > best * (1 + _TIE_TOLERANCE) - _TIE_TOLERANCE


def _are_best(candidates: Floats) -> Mask:
    return np.asarray(_ties_with(candidates, candidates.max(axis=0)))


def _best_states(candidates: Floats) -> tuple[int, ...]:
    return tuple(np.flatnonzero(_are_best(candidates)).tolist())


class _Solution(NamedTuple):
    scores: Floats
    best_scores: Floats  # Of each step; they add up to the log-probability of the path.
    path: Indices
    impossible_at: int | None


def _solve(problem: Problem) -> _Solution:
    n, length = problem.size
    scores, best_scores, path = np.empty((length, n)), np.empty(length), np.empty(length, np.int32)
    log_transition = log(problem.transition)
    log_into = transposed(log_transition)  # A row holds the ways into one state, side by side in memory.
    _recurse.sized(n, length)(
        log(problem.start),
        log_transition,
        log_into,
        log(problem.likelihoods),
        problem.codes,
        problem.offsets,
        scores,
        best_scores,
    )
    _backtrace.sized(n, length)(log_transition, scores, problem.offsets, path)
    return _Solution(scores, best_scores, path, first_impossible(best_scores))


@helper
def _larger(a: float, b: float) -> float:
    """One instruction, where `max` would also look out for NaN."""
    return a if a > b else b


@helper
def _best_ways_in(log_transition: Floats, scores: Floats, t: int) -> None:
    """Fills row t with the best way into each state, from four states at a time, in vector registers."""
    n = len(log_transition)
    for j in range(n):
        scores[t, j] = -math.inf
    for block in range((n + 3) // 4):
        a = 4 * block
        b, c, d = min(a + 1, n - 1), min(a + 2, n - 1), min(a + 3, n - 1)
        at_a, at_b, at_c, at_d = scores[t - 1, a], scores[t - 1, b], scores[t - 1, c], scores[t - 1, d]
        for j in range(n):
            by_a_or_b = _larger(at_a + log_transition[a, j], at_b + log_transition[b, j])
            by_c_or_d = _larger(at_c + log_transition[c, j], at_d + log_transition[d, j])
            scores[t, j] = _larger(scores[t, j], _larger(by_a_or_b, by_c_or_d))


@Kernel
def _recurse(
    log_start: Vector,
    log_transition: Matrix,
    log_into: Matrix,
    log_likelihoods: Matrix,
    codes: Codes,
    offsets: Offsets,
    scores: MatrixOut,
    best_scores: VectorOut,
) -> None:
    n = len(log_start)
    for sequence in range(len(offsets) - 1):
        first = offsets[sequence]
        best = -math.inf
        for j in range(n):
            score = scores[first, j] = log_start[j] + log_likelihoods[codes[first], j]
            best = _larger(best, score)
        best_scores[first] = best

        for t in range(first + 1, offsets[sequence + 1]):
            shift = best if best > -math.inf else 0.0
            best, code = -math.inf, codes[t]
            if n < _MANY_STATES:
                for j in range(n):
                    way_in = -math.inf
                    for i in range(n):
                        way_in = _larger(way_in, scores[t - 1, i] + log_into[j, i])
                    score = scores[t, j] = way_in + (log_likelihoods[code, j] - shift)
                    best = _larger(best, score)
            else:
                _best_ways_in(log_transition, scores, t)
                for j in range(n):
                    scores[t, j] += log_likelihoods[code, j] - shift
                    best = _larger(best, scores[t, j])
            best_scores[t] = best


@Kernel
def _backtrace(log_transition: Matrix, scores: Matrix, offsets: Offsets, path: CodesOut) -> None:
    for sequence in range(len(offsets) - 1):
        last = offsets[sequence + 1] - 1
        state = 0
        for t in range(last, offsets[sequence] - 1, -1):
            following, best = state, -math.inf
            # Counting down, the last state to tie with the best so far is the lowest to tie with the best.
            for i in range(len(log_transition) - 1, -1, -1):
                score = scores[t, i] + (log_transition[i, following] if t < last else 0.0)
                best = _larger(best, score)
                state = i if _ties_with(score, best) else state
            path[t] = state
