"""Everything that the core can say about one model and one sequence, computed when first asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from hmmstudio import core
from hmmstudio.teaching.numbers import Number
from hmmstudio.teaching.refs import Ref, Table, parameter

MISSING = -1


@dataclass(eq=False)
class Results:
    model: core.HMM
    codes: NDArray[np.int32]
    # The parameters as they were written, so that a typed 1/3 is worked with as 1/3.
    written: Mapping[Table, Sequence[Sequence[float]]]
    true_path: NDArray[np.int32] | None = None
    # Not cached_property: on Python 3.11 it shares one lock among all instances, so a
    # worker thread's long computation would stall the window's short ones.
    _forward: core.Forward | None = field(default=None, init=False)
    _viterbi: core.ViterbiTrellis | None = field(default=None, init=False)

    @property
    def length(self) -> int:
        return len(self.codes)

    @property
    def n_states(self) -> int:
        return self.model.n_states

    @property
    def data(self) -> core.Encoded:
        return core.Encoded.from_codes(self.model, [self.codes])

    @property
    def forward(self) -> core.Forward:
        if self._forward is None:
            self._forward = core.forward(self.model, self.data)
        return self._forward

    @property
    def viterbi(self) -> core.ViterbiTrellis:
        if self._viterbi is None:
            self._viterbi = core.viterbi_trellis(self.model, self.data)
        return self._viterbi

    def compute_all(self) -> "Results":
        """Fill every table now, for a worker thread to do ahead of the window."""
        _ = self.forward, self.viterbi
        return self

    def symbol(self, t: int) -> str:
        code = int(self.codes[t])
        return "?" if code == MISSING else self.model.emission.symbols[code]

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
