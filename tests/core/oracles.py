"""Independent ways to the right answer: exact fractions over every path, and hmmlearn."""

from fractions import Fraction
from itertools import pairwise, product
from math import prod
from typing import NamedTuple

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from hmmstudio import core


def hmmlearn_twin(model, implementation="log", iterations=1):
    twin = CategoricalHMM(
        model.n_states,
        n_features=len(model.emission.symbols),
        implementation=implementation,
        init_params="",
        n_iter=iterations,
        tol=-np.inf,
    )
    twin.startprob_ = model.start.copy()
    twin.transmat_ = model.transition.copy()
    twin.emissionprob_ = model.emission.probabilities.copy()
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
            * prod(self.transition[move] for move in pairwise(path))
            * prod(map(self.emits, path, sequence))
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
