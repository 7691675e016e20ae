"""The forward algorithm, step by step."""

import numpy as np
from numpy.typing import NDArray

from hmmstudio.i18n import Message
from hmmstudio.teaching.numbers import Number
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.story import TrellisStory
from hmmstudio.teaching.timeline import Address

_FIRST = r"\alpha_1(i) = P(o_1,\, i_1 = q_i \mid \lambda) = \pi_i\, b_i(o_1)"
_RECURSION = (
    r"\alpha_t(j) = P(o_1, \ldots, o_t,\, i_t = q_j \mid \lambda)"
    r" = \left[\sum_{i=1}^{N} \alpha_{t-1}(i)\, a_{ij}\right] b_j(o_t)"
)
_TOTAL = r"P(O \mid \lambda) = \sum_{i=1}^{N} \alpha_T(i)"


class ForwardStory(TrellisStory):
    quantity = "alpha"
    answer_quantity = "likelihood"

    @property
    def table(self) -> NDArray[np.float64]:
        return self.results.forward.log_alpha

    @property
    def answer(self) -> Number:
        return Number(self.results.forward.log_likelihood, Ref("likelihood"))

    def step(self, address: Address) -> Step:
        if address.phase == "first":
            return self._first_cell(address.state, _FIRST)
        if address.phase == "recursion":
            return self._later_cell(address.t, address.state)
        if self.results.forward.impossible_at is None:
            sentence = Message("The sequence must end in some state, so add up the last column.")
        else:
            sentence = self._impossible()
        return Step(sentence, _TOTAL, self.answer, self._last_column())

    def _later_cell(self, t: int, state: int) -> Step:
        results = self.results
        name = results.model.states[state]
        if results.codes[t] < 0:
            sentence = Message(
                "Add up every way of arriving in {state}. The observation is missing, so its chance counts as 1.",
                state=name,
            )
        else:
            sentence = Message(
                "Add up every way of arriving in {state}, then multiply by the chance that {state} gives {symbol}.",
                state=name,
                symbol=results.symbol(t),
            )
        emission = (results.emission(state, t),)
        return Step(sentence, _RECURSION, self.cell(t, state), self._arrivals(t, state), factors=emission)
