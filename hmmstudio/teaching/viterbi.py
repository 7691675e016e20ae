"""The Viterbi algorithm and its backtrace, step by step."""

import numpy as np
from numpy.typing import NDArray

from hmmstudio.i18n import Message
from hmmstudio.teaching.numbers import Number
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.results import Results
from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.story import TrellisStory
from hmmstudio.teaching.timeline import Address, Phase

_FIRST = r"\delta_1(i) = \pi_i\, b_i(o_1)"
_RECURSION = (
    r"\delta_t(j) = \max_{i} \left[\delta_{t-1}(i)\, a_{ij}\right] b_j(o_t), \qquad"
    r" \psi_t(j) = \arg\,\max_{i} \left[\delta_{t-1}(i)\, a_{ij}\right]"
)
_TOTAL = r"P^* = \max_{i}\, \delta_T(i), \qquad i_T^* = \arg\,\max_{i}\, \delta_T(i)"
_BACKTRACE = r"i_t^* = \psi_{t+1}(i_{t+1}^*)"
_LONGEST_PATH_SPELLED_OUT = 8


class ViterbiStory(TrellisStory):
    quantity = "delta"
    answer_quantity = "best"

    def __init__(self, results: Results) -> None:
        last = results.length - 1 if results.viterbi.path is not None else 0
        super().__init__(results, Phase("backtrace", range(last - 1, -1, -1)))

    @property
    def table(self) -> NDArray[np.float64]:
        return self.results.viterbi.log_delta

    @property
    def answer(self) -> Number:
        return Number(self.results.viterbi.log_probability, Ref("best"))

    @property
    def path(self) -> NDArray[np.integer] | None:
        return self.results.viterbi.path

    def survivor(self, t: int, state: int) -> int | None:
        return int(self.results.viterbi.psi[t, state]) if t and self.table[t, state] > -np.inf else None

    def step(self, address: Address) -> Step:
        if address.phase == "first":
            return self._first_cell(address.state, _FIRST)
        if address.phase == "recursion":
            return self._later_cell(address.t, address.state)
        return self._total() if address.phase == "total" else self._backtrace(address.t)

    def _names(self, states: tuple[int, ...]) -> str:
        return ", ".join(self.results.model.states[state] for state in states)

    def _later_cell(self, t: int, state: int) -> Step:
        results = self.results
        winners = results.viterbi.best_predecessors(t, state)
        name = results.model.states[state]
        if not winners:
            sentence = Message(
                "No path can be in {state} at t = {t}, so there is nothing to keep.", state=name, t=t + 1
            )
        elif len(winners) > 1:
            sentence = Message(
                "A tie: arriving in {state} is equally good from {sources}. The first of them is kept.",
                state=name,
                sources=self._names(winners),
            )
        else:
            sentence = Message(
                "Keep only the best way of arriving in {state}, which is from {source}, and remember it as ψ.",
                state=name,
                source=self._names(winners),
            )
        return Step(
            sentence,
            _RECURSION,
            self.cell(t, state),
            self._arrivals(t, state, winners),
            "max",
            (results.emission(state, t),),
            ((Ref("psi", t, state),), winners[0]) if winners else None,
        )

    def _total(self) -> Step:
        if self.path is None:
            return Step(self._impossible(), _TOTAL, self.answer, self._last_column(), "max")
        winners = self.results.viterbi.best_final_states
        if len(winners) > 1:
            sentence = Message(
                "A tie: equally good paths end in {states}. The first of them is taken.",
                states=self._names(winners),
            )
        else:
            sentence = Message(
                "The best path ends in the largest cell of the last column, {state}.",
                state=self._names(winners),
            )
        choice = ((Ref("path", self.results.length - 1),), winners[0])
        return Step(sentence, _TOTAL, self.answer, self._last_column(winners), "max", choice=choice)

    def _backtrace(self, t: int) -> Step:
        assert self.path is not None
        state, later = int(self.path[t]), int(self.path[t + 1])
        names = self.results.model.states
        sentence = Message(
            "Follow ψ back from {later}: at t = {t} the best path is in {state}.",
            later=names[later],
            t=t + 1,
            state=names[state],
        )
        if t == 0:
            sentence = self._conclusion()
        return Step(sentence, _BACKTRACE, choice=((Ref("path", t), Ref("psi", t + 1, later)), state))

    def _conclusion(self) -> Message:
        assert self.path is not None
        if len(self.path) <= _LONGEST_PATH_SPELLED_OUT:
            path = " → ".join(self.results.model.states[state] for state in self.path)
            sentence = Message("The best path is {path}.", path=path)
        else:
            changes = np.count_nonzero(np.diff(self.path))
            sentence = Message(
                "The backtrace is complete. Changes of state on the best path: {count:,}.", count=changes
            )
        if self.results.viterbi.is_tie:
            sentence = Message("{sentence} Another path ties with it.", sentence=sentence)
        truth = self.results.true_path
        if truth is None:
            return sentence
        return Message(
            "{sentence} It matches {right} of the {known} true states.",
            sentence=sentence,
            right=np.count_nonzero(truth == self.path),
            known=np.count_nonzero(truth >= 0),
        )
