"""Everything that the core can say about one model and one sequence, computed when first asked for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from hmmstudio import core
from hmmstudio.teaching.numbers import Number
from hmmstudio.teaching.refs import Ref, Table, parameter

MISSING = -1
_MOST_NAMES = 5

Result = TypeVar("Result")


@dataclass(eq=False)
class Results:
    model: core.HMM
    codes: NDArray[np.int32]
    # The parameters as they were written, so that a typed 1/3 is worked with as 1/3.
    written: Mapping[Table, Sequence[Sequence[float]]]
    true_path: NDArray[np.int32] | None = None
    # Other names for the symbols.
    aliases: Mapping[str, str] = field(default_factory=dict)
    # Not cached_property: on Python 3.11 it shares one lock among all instances, so a
    # worker thread's long computation would stall the window's short ones.
    _tables: dict[object, Any] = field(default_factory=dict, init=False)

    @property
    def length(self) -> int:
        return len(self.codes)

    @property
    def n_states(self) -> int:
        return self.model.n_states

    @property
    def data(self) -> core.Encoded:
        return core.Encoded.from_codes(self.model, [self.codes])

    def _once(self, algorithm: Callable[[core.HMM, core.Encoded], Result]) -> Result:
        if algorithm not in self._tables:
            self._tables[algorithm] = algorithm(self.model, self.data)
        result: Result = self._tables[algorithm]
        return result

    @property
    def forward(self) -> core.Forward:
        return self._once(core.forward)

    @property
    def backward(self) -> core.Backward:
        return self._once(core.backward)

    @property
    def smoothed(self) -> core.Smoothed:
        """Only for a sequence that is possible."""
        return self._once(core.smooth)

    @property
    def viterbi(self) -> core.ViterbiTrellis:
        return self._once(core.viterbi_trellis)

    @property
    def is_possible(self) -> bool:
        return self.forward.impossible_at is None

    def symbol(self, t: int) -> str:
        code = int(self.codes[t])
        return "?" if code == MISSING else self.model.emission.symbols[code]

    def names(self, states: Iterable[int], between: str = ", ", most: int = _MOST_NAMES) -> str:
        names = [self.model.states[state] for state, _ in zip(states, range(most + 1), strict=False)]
        return between.join(names[:most] + ["…"] * (len(names) > most))

    def parameter(self, ref: Ref) -> Number:
        return Number.of(self.written[ref.table][ref.i][ref.j], ref)

    def start(self, state: int) -> Number:
        return self.parameter(parameter("start", 0, state))

    def transition(self, source: int, target: int) -> Number:
        return self.parameter(parameter("transition", source, target))

    def emission(self, state: int, t: int) -> Number:
        """A missing observation has likelihood 1 in every state."""
        code = int(self.codes[t])
        return Number.of(1.0) if code == MISSING else self.parameter(parameter("emission", state, code))
