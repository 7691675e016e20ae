"""A story is an algorithm told as a timeline of steps."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from hmmstudio.i18n import Message
from hmmstudio.teaching.numbers import Number
from hmmstudio.teaching.refs import Quantity, Ref
from hmmstudio.teaching.results import Results
from hmmstudio.teaching.steps import Step, Term
from hmmstudio.teaching.timeline import Address, Phase, Timeline


class Story(ABC):
    timeline: Timeline

    @abstractmethod
    def step(self, address: Address) -> Step: ...

    def address_at(self, position: float) -> Address:
        return self.timeline.playhead(position).address

    def explain(self, ref: Ref) -> Step | None:
        """The step that works out a number, if this story holds it."""
        return None


class TrellisStory(Story):
    """Fills a table of states against time, one column from the column before."""

    quantity: ClassVar[Quantity]
    answer_quantity: ClassVar[Quantity]

    def __init__(self, results: Results, *closing: Phase) -> None:
        self.results = results
        n, length = results.n_states, results.length
        self.timeline = Timeline(
            Phase("first", range(1), n),
            # A term from each state, then the emission.
            Phase("recursion", range(1, length), n, n + 1),
            Phase("total", range(length - 1, length)),
            *closing,
        )

    @property
    @abstractmethod
    def table(self) -> NDArray[np.float64]:
        """The logarithm of every cell, T×N."""

    @property
    @abstractmethod
    def answer(self) -> Number: ...

    def cell(self, t: int, state: int) -> Number:
        return Number(float(self.table[t, state]), Ref(self.quantity, t, state))

    def shades(self, t: int) -> list[float]:
        """Each cell of a column against the column's largest, from 0 to 1."""
        column = self.table[t]
        largest = column.max()
        return [0.0] * len(column) if largest == -np.inf else list(np.exp(column - largest))

    def cell_address(self, t: int, state: int) -> Address:
        """The tick that completes a cell."""
        return Address("recursion", t, state, self.results.n_states) if t else Address("first", 0, state)

    @property
    def answer_address(self) -> Address:
        return Address("total", self.results.length - 1)

    def survivor(self, t: int, state: int) -> int | None:
        """The state whose edge into a cell stays on show after the cell is done."""
        return None

    @property
    def path(self) -> NDArray[np.integer] | None:
        """The states that a backtrace walks through."""
        return None

    def explain(self, ref: Ref) -> Step | None:
        if ref.quantity == self.answer_quantity:
            return self.step(self.answer_address)
        if ref.quantity == self.quantity and ref.t < self.results.length and ref.i < self.results.n_states:
            return self.step(self.cell_address(ref.t, ref.i))
        return None

    def _arrivals(self, t: int, state: int, winners: tuple[int, ...] = ()) -> tuple[Term, ...]:
        return tuple(
            Term(
                source, (self.cell(t - 1, source), self.results.transition(source, state)), source in winners
            )
            for source in range(self.results.n_states)
        )

    def _last_column(self, winners: tuple[int, ...] = ()) -> tuple[Term, ...]:
        last = self.results.length - 1
        return tuple(Term(i, (self.cell(last, i),), i in winners) for i in range(self.results.n_states))

    def _first_cell(self, state: int, formula: str) -> Step:
        results = self.results
        name = results.model.states[state]
        if results.codes[0] < 0:
            sentence = Message(
                "The chance of starting in {state}. The first observation is missing.", state=name
            )
        else:
            sentence = Message(
                "The chance of starting in {state}, times the chance that {state} gives {symbol}.",
                state=name,
                symbol=results.symbol(0),
            )
        factors = (results.start(state), results.emission(state, 0))
        return Step(sentence, formula, self.cell(0, state), factors=factors)

    def _impossible(self) -> Message:
        t = self.results.forward.impossible_at or 0
        return Message(
            "This model cannot produce the sequence: no state that can be reached at t = {t} gives {symbol}.",
            t=t + 1,
            symbol=self.results.symbol(t),
        )
