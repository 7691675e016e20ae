"""The hidden Markov model λ = (π, A, B)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hmmstudio.core.arrays import Floats, Indices
from hmmstudio.core.checks import as_distributions, as_names, as_numbers
from hmmstudio.core.emission import Emission, with_table
from hmmstudio.core.errors import HMMError
from hmmstudio.i18n import Message

_START = Message("start distribution π")
_TRANSITION = Message("transition matrix A")


@dataclass(frozen=True, eq=False, init=False)
class HMM:
    """A frozen model, valid from construction. `transition[i, j]` leads from state i to state j."""

    start: Floats
    transition: Floats
    emission: Emission
    states: tuple[str, ...]

    def __init__(
        self,
        start: ArrayLike,
        transition: ArrayLike,
        emission: Emission,
        states: Iterable[object] | None = None,
    ) -> None:
        start = as_numbers(start, 1, _START)
        transition = as_numbers(transition, 2, _TRANSITION)
        _check_shapes(len(start), transition, emission)
        names = as_names(states, len(start), Message("states"))
        object.__setattr__(self, "start", as_distributions(start, _START, names))
        object.__setattr__(self, "transition", as_distributions(transition, _TRANSITION, names))
        object.__setattr__(self, "emission", emission)
        object.__setattr__(self, "states", names)

    @property
    def n_states(self) -> int:
        return len(self.states)

    def reordered(self, order: ArrayLike) -> "HMM":
        """The model whose state i has the parameters of state `order[i]`. The names stay in place."""
        old = np.asarray(order)
        if old.dtype.kind not in "iu" or old.ndim != 1 or sorted(old) != list(range(self.n_states)):
            raise HMMError(
                Message("The order must list each number from 0 to {last} once.", last=self.n_states - 1)
            )
        emission = with_table(self.emission, self.emission.table[old])
        return HMM(self.start[old], self.transition[np.ix_(old, old)], emission, self.states)


def names_at(names: tuple[str, ...], positions: Indices) -> list[str]:
    picked: list[str] = np.array(names, dtype=object)[positions].tolist()
    return picked


def observations_at(model: HMM, codes: Indices, values: Floats) -> list[Any]:
    """Symbols, floats or whole numbers, as the model's family emits them."""
    if model.emission.kind == "categorical":
        return names_at(model.emission.symbols, codes)
    numbers: list[Any] = (values.astype(np.int64) if model.emission.kind == "poisson" else values).tolist()
    return numbers


def _check_shapes(n_states: int, transition: Floats, emission: object) -> None:
    if transition.shape != (n_states, n_states):
        raise HMMError(
            Message(
                "The transition matrix A is {rows}×{columns}, but the length of π calls for {n}×{n}.",
                rows=transition.shape[0],
                columns=transition.shape[1],
                n=n_states,
            )
        )
    if not isinstance(emission, Emission):
        raise HMMError(Message("The emission must be given as Categorical(…), Gaussian(…) or Poisson(…)."))
    if emission.n_states != n_states:
        raise HMMError(
            Message(
                "The emission matrix B needs one row for each state: {n}, not {rows}.",
                n=n_states,
                rows=emission.n_states,
            )
        )
