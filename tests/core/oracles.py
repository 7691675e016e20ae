"""Independent ways to the right answer: exact fractions over every path, and hmmlearn."""

import math
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from hmmlearn.hmm import CategoricalHMM, GaussianHMM, PoissonHMM
from numpy.testing import assert_allclose

from hmmstudio import core


def logs(fractions):
    """Right even where the fraction is too small for a float."""

    def log(p):
        return math.log(p.numerator) - math.log(p.denominator) if p else -math.inf

    return np.vectorize(log)(np.array(fractions, dtype=object))


def assert_logs_close(actual, fractions):
    assert_allclose(actual, logs(fractions), rtol=1e-12, atol=1e-10)


def best_of(values):
    return tuple(i for i, value in enumerate(values) if value == max(values) > 0)


def shares(parts, whole):
    return [Fraction(part and part / whole) for part in parts]


def in_rank_order(pairs):
    """The possible ones among (path, probability): best first, then lowest at the last step that differs."""
    return sorted(((path, p) for path, p in pairs if p), key=lambda pair: (-pair[1], pair[0][::-1]))


def hmmlearn_twin(model, implementation="log", iterations=1):
    options = {"implementation": implementation, "init_params": "", "n_iter": iterations, "tol": -np.inf}
    emission = model.emission
    if emission.kind == "gaussian":
        twin = GaussianHMM(model.n_states, covars_prior=0, **options)
        twin.n_features = 1
        twin.means_, twin.covars_ = emission.means[:, None].copy(), emission.variances[:, None].copy()
    elif emission.kind == "poisson":
        twin = PoissonHMM(model.n_states, **options)
        twin.lambdas_ = emission.rates[:, None].copy()
    else:
        twin = CategoricalHMM(model.n_states, n_features=len(emission.symbols), **options)
        twin.emissionprob_ = emission.probabilities.copy()
    twin.startprob_ = model.start.copy()
    twin.transmat_ = model.transition.copy()
    return twin


class Exact(NamedTuple):
    """A model in object arrays of fractions. Observations are positions in the alphabet, or None."""

    start: np.ndarray
    transition: np.ndarray
    emission: np.ndarray

    @classmethod
    def from_weights(cls, *tables):
        arrays = [np.vectorize(Fraction, otypes=[object])(np.array(table, dtype=object)) for table in tables]
        return cls(*(array / array.sum(axis=-1, keepdims=True) for array in arrays))

    @property
    def states(self):
        return range(len(self.start))

    def model(self):
        return core.HMM(self.start, self.transition, core.Categorical(self.emission))

    def emits(self, state, symbol):
        return 1 if symbol is None else self.emission[state, symbol]

    def joint(self, sequence):
        """P(O, Q) for every path Q."""
        return {
            path: self.start[path[0]]
            * math.prod(self.transition[move] for move in pairwise(path))
            * math.prod(map(self.emits, path, sequence))
            for path in product(self.states, repeat=len(sequence))
        }

    def ending_in_each_state(self, sequence, combine):
        """α with `sum`, δ with `max`."""
        prefixes = [self.joint(sequence[: t + 1]) for t in range(len(sequence))]
        return [
            [combine(p for path, p in joint.items() if path[-1] == j) for j in self.states]
            for joint in prefixes
        ]

    def beta(self, sequence):
        def rest_from(i, rest):
            return sum(self._replace(start=self.transition[i]).joint(rest).values()) if rest else Fraction(1)

        return [[rest_from(i, sequence[t + 1 :]) for i in self.states] for t in range(len(sequence))]

    def posterior(self, sequence):
        joint = self.joint(sequence)
        gamma = np.zeros((len(sequence), len(self.start)), object)
        for path, probability in joint.items():
            gamma[range(len(sequence)), path] += probability
        return gamma / sum(joint.values())

    def counts(self, sequences):
        """The expected uses of π, A and B."""
        start, transition, emission = (np.zeros(table.shape, object) for table in self)
        for sequence in sequences:
            joint = self.joint(sequence)
            total = sum(joint.values())
            for path, probability in joint.items():
                weight = probability / total
                start[path[0]] += weight
                for move in pairwise(path):
                    transition[move] += weight
                for state, symbol in zip(path, sequence, strict=True):
                    if symbol is not None:
                        emission[state, symbol] += weight
        return start, transition, emission

    def viterbi(self, sequence):
        """The best path by the recursion itself, for sequences too long to enumerate."""
        delta = [self.start[j] * self.emits(j, sequence[0]) for j in self.states]
        psi = []
        for symbol in sequence[1:]:
            ways = [[delta[i] * self.transition[i, j] for i in self.states] for j in self.states]
            psi.append([into.index(max(into)) for into in ways])
            delta = [max(into) * self.emits(j, symbol) for j, into in enumerate(ways)]
        path = [delta.index(max(delta))]
        for row in reversed(psi):
            path.append(row[path[-1]])
        return path[::-1]

    def best_paths(self, sequence, k):
        """Keeps the k best paths into every cell, for sequences too long to enumerate."""
        kept = [[((j,), self.start[j] * self.emits(j, sequence[0]))] for j in self.states]
        for symbol in sequence[1:]:
            kept = [
                in_rank_order(
                    ((*path, j), p * self.transition[i, j] * self.emits(j, symbol))
                    for i in self.states
                    for path, p in kept[i]
                )[:k]
                for j in self.states
            ]
        return in_rank_order(pair for cell in kept for pair in cell)[:k]
