"""A step: one number, and how it comes about. Every view of a derivation reads these."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from hmmstudio.i18n import Message
from hmmstudio.teaching.numbers import Number
from hmmstudio.teaching.refs import Ref


@dataclass(frozen=True)
class Term:
    """A product that belongs to one state."""

    state: int
    factors: tuple[Number, ...]
    # In a maximum: whether this term is the largest, alone or tied.
    wins: bool = False

    @property
    def value(self) -> Number:
        return Number(math.fsum(factor.log for factor in self.factors))


@dataclass(frozen=True)
class Step:
    """`value` is the terms, combined by `operator`, times the `factors`."""

    sentence: Message
    # The general rule, in LaTeX. It holds no names or numbers, so it is typeset once.
    formula: str
    value: Number | None = None
    terms: tuple[Term, ...] = ()
    operator: Literal["sum", "max"] = "sum"
    factors: tuple[Number, ...] = ()
    # A state that the step settles on, such as ψ₂(1) = 3: the names it goes by, and the state.
    choice: tuple[tuple[Ref, ...], int] | None = None

    @property
    def combined(self) -> Number:
        """The sum or maximum of the terms, before the factors."""
        logs = [term.value.log for term in self.terms]
        return Number(max(logs) if self.operator == "max" else log_sum(logs))

    @property
    def stages(self) -> int:
        """The terms appear one by one, and then the factors."""
        return max(len(self.terms) + bool(self.factors), 1)

    def uses(self, terms_shown: float = math.inf) -> set[Ref]:
        """The numbers that take part once so many terms have appeared. The factors come last."""
        numbers = [factor for k, term in enumerate(self.terms) if k < terms_shown for factor in term.factors]
        if terms_shown > len(self.terms):
            numbers += self.factors
        if self.value is not None:
            numbers.append(self.value)
        return {number.ref for number in numbers if number.ref is not None}


def log_sum(logs: Iterable[float]) -> float:
    values = list(logs)
    largest = max(values)
    if largest == -math.inf:
        return largest
    return largest + math.log(math.fsum(math.exp(value - largest) for value in values))
