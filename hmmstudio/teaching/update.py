"""One Baum-Welch update, step by step: each new probability is one expected count over another."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from hmmstudio import core
from hmmstudio.i18n import Message
from hmmstudio.teaching.impossible import why_impossible
from hmmstudio.teaching.numbers import Mode, Number
from hmmstudio.teaching.refs import Quantity, Ref, Table, parameter
from hmmstudio.teaching.results import MISSING, Results
from hmmstudio.teaching.steps import Rule, Step, Term, log_sum
from hmmstudio.teaching.values import Values
from hmmstudio.teaching.working import MOST_TERMS

_START = Rule(r"\hat{\pi}_i = \gamma_1(i)", r"\ln \hat{\pi}_i = \ln \gamma_1(i)")
_DEPARTURES = Rule(
    r"d_i = \sum_{t=1}^{T-1} \gamma_t(i)", r"\ln d_i = \ln \sum_{t=1}^{T-1} \exp(\ln \gamma_t(i))"
)
_TRANSITION = Rule(
    r"\hat{a}_{ij} = \left[\sum_{t=1}^{T-1} \xi_t(i, j)\right] /\, d_i",
    r"\ln \hat{a}_{ij} = \ln \sum_{t=1}^{T-1} \exp(\ln \xi_t(i, j)) - \ln d_i",
)
_VISITS = Rule(r"n_i = \sum_{t=1}^{T} \gamma_t(i)", r"\ln n_i = \ln \sum_{t=1}^{T} \exp(\ln \gamma_t(i))")
_OBSERVED_VISITS = Rule(
    r"n_i = \sum_{t:\, o_t \neq \text{?}} \gamma_t(i)",
    r"\ln n_i = \ln \sum_{t:\, o_t \neq \text{?}} \exp(\ln \gamma_t(i))",
)
_EMISSION = Rule(
    r"\hat{b}_i(v_k) = \left[\sum_{t:\, o_t = v_k} \gamma_t(i)\right] /\, n_i",
    r"\ln \hat{b}_i(v_k) = \ln \sum_{t:\, o_t = v_k} \exp(\ln \gamma_t(i)) - \ln n_i",
)
_LIKELIHOOD = Rule(
    r"P(O \mid \hat{\lambda}) \geq P(O \mid \lambda)",
    r"\ln P(O \mid \hat{\lambda}) \geq \ln P(O \mid \lambda)",
)
NEW: dict[Table, Quantity] = {
    "start": "new_start",
    "transition": "new_transition",
    "emission": "new_emission",
}


def _summed(times: NDArray[np.intp], logs: NDArray[np.float64], ref_at: Callable[[int], Ref]) -> list[Number]:
    """The terms of a sum over some times. A long one keeps its ends, and "⋯" stands for the rest."""

    def numbers(some: NDArray[np.intp]) -> list[Number]:
        return [Number(float(logs[t]), ref_at(t)) for t in some.tolist()]

    if len(times) <= MOST_TERMS:
        return numbers(times)
    rest = Number(float(np.logaddexp.reduce(logs[times[3:-2]])), is_fold=True)
    return [*numbers(times[:3]), rest, *numbers(times[-2:])]


class Update:
    """The constructor does all the slow work. It raises `HMMError` if the sequence is impossible."""

    def __init__(self, results: Results, mode: Mode) -> None:
        if not results.is_possible:
            raise core.HMMError(why_impossible(results))
        self.results, self.values = results, Values(results, mode)
        self._fit = core.fit(results.model, results.data, max_iterations=1, tolerance=None)
        n, self._moves = results.n_states, np.arange(results.length - 1)
        self._log_xi = np.reshape([results.smoothed.log_xi(t) for t in self._moves.tolist()], (-1, n, n))

    @property
    def model(self) -> core.HMM:
        return self._fit.model

    @property
    def notices(self) -> tuple[Message, ...]:
        """Which rows are kept for want of counts, and whether two states are stuck alike."""
        return self._fit.notices

    def parameter(self, ref: Ref) -> Step:
        """The step that replaces one of the old model's numbers."""
        if ref.quantity == "start":
            return self.start(ref.j)
        return self.transition(ref.i, ref.j) if ref.quantity == "transition" else self.emission(ref.i, ref.j)

    def start(self, state: int) -> Step:
        sentence = Message(
            "The new chance of starting in {state} is the share of all paths that start there.",
            state=self.results.model.states[state],
        )
        return self._step(sentence, _START, Ref("new_start", -1, 0, state), self._gammas(np.arange(1), state))

    def departures(self, state: int) -> Step:
        sentence = Message(
            "The expected number of moves from {state}: its γ at every step but the last.",
            state=self.results.model.states[state],
        )
        return self._step(sentence, _DEPARTURES, Ref("departures", i=state), self._gammas(self._moves, state))

    def transition(self, source: int, target: int) -> Step:
        names = self.results.model.states
        sentence = Message(
            "Of the expected moves from {source}, the share that goes to {target}.",
            source=names[source],
            target=names[target],
        )
        counts = _summed(self._moves, self._log_xi[:, source, target], lambda t: Ref("xi", t, source, target))
        old = parameter("transition", source, target)
        return self._share(sentence, _TRANSITION, old, counts, self.departures(source))

    def visits(self, state: int) -> Step:
        sentence = Message(
            "The expected number of observations from {state}: its γ at every step that was observed.",
            state=self.results.model.states[state],
        )
        observed = np.flatnonzero(self.results.codes != MISSING)
        rule = _VISITS if len(observed) == self.results.length else _OBSERVED_VISITS
        return self._step(sentence, rule, Ref("visits", i=state), self._gammas(observed, state))

    def emission(self, state: int, symbol: int) -> Step:
        model = self.results.model
        sentence = Message(
            "Of the expected observations from {state}, the share that is {symbol}.",
            state=model.states[state],
            symbol=model.emission.symbols[symbol],
        )
        counts = self._gammas(np.flatnonzero(self.results.codes == symbol), state)
        old = parameter("emission", state, symbol)
        return self._share(sentence, _EMISSION, old, counts, self.visits(state))

    def likelihood(self) -> Step:
        sentence = Message(
            "The forward algorithm, run again with the new model, gives the new likelihood. "
            "An update never lowers it."
        )
        value = self.values.number(self._fit.history[-1], Ref("new_likelihood"))
        return Step(sentence, _LIKELIHOOD.of(self.values.mode), value)

    def _gammas(self, times: NDArray[np.intp], state: int) -> list[Number]:
        return _summed(times, self.values.table("gamma")[:, state], lambda t: Ref("gamma", t, state))

    def _share(self, sentence: Message, rule: Rule, old: Ref, counts: list[Number], total: Step) -> Step:
        assert total.value is not None
        ref = old._replace(quantity=NEW[old.table])
        # The core counts in floats, so a total too small for one is no count at all.
        if math.exp(total.value.log) == 0:
            sentence = Message("Nothing was counted for this row, so it keeps its old values.")
            return self._step(sentence, rule, ref, [self.results.parameter(old)])
        return self._step(sentence, rule, ref, counts, total.value if counts else None)

    def _step(
        self, sentence: Message, rule: Rule, ref: Ref, counts: list[Number], total: Number | None = None
    ) -> Step:
        """The sum of the counts, over the total. A lone count is a factor, which needs no brackets."""
        log = log_sum([-math.inf, *(count.log for count in counts)]) - (total.log if total else 0)
        formula, value = rule.of(self.values.mode), self.values.number(log, ref)
        if len(counts) == 1:
            return Step(sentence, formula, value, factors=tuple(counts), divisor=total)
        return Step(sentence, formula, value, tuple(Term(ref.i, (count,)) for count in counts), divisor=total)
