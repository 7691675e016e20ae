"""A step written out as lines of mathematics: first in symbols, then in numbers."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from hmmstudio.teaching.numbers import SMALLEST_PLAIN_EXPONENT, Formatter, Number
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.steps import Step, Term

# A longer sum keeps only its largest terms.
MOST_TERMS = 8
_SMALLEST_ANSWER_LOG = -100


class Run(NamedTuple):
    """`variable` is set in italics; `name` is the user's own text, never markup."""

    text: str
    style: Literal["plain", "variable", "name"] = "plain"
    script: Literal["none", "sub", "super"] = "none"


@dataclass(frozen=True)
class Piece:
    """One number, symbol or operator of a line."""

    runs: tuple[Run, ...]
    ref: Ref | None = None
    # Whose colour it takes.
    state: int | None = None
    # It appears with this term of the step.
    term: int = 0
    loses: bool = False
    may_break_before: bool = False


@dataclass(frozen=True)
class Working:
    """`subject`, then one or more right-hand sides that each begin with "="."""

    subject: tuple[Piece, ...]
    in_symbols: tuple[Piece, ...]
    in_numbers: tuple[Piece, ...]


def notation(ref: Ref, symbols: Sequence[str]) -> tuple[Run, ...]:
    """A number's name as the textbook sets it, counting from 1."""

    def letter(text: str, index: object) -> tuple[Run, Run]:
        return Run(text, "variable"), Run(str(index), script="sub")

    t, i, j = ref.t + 1, ref.i + 1, ref.j + 1
    match ref.quantity:
        case "start":
            return letter("π", j)
        case "transition":
            return letter("a", f"{i}{j}" if max(i, j) < 10 else f"{i},{j}")
        case "emission":
            return *letter("b", i), Run("("), Run(symbols[ref.j], "name"), Run(")")
        case "likelihood":
            return (
                Run("P", "variable"),
                Run("("),
                Run("O", "variable"),
                Run(" | "),
                Run("λ", "variable"),
                Run(")"),
            )
        case "best":
            return Run("P", "variable"), Run("∗", script="super")
        case "path":
            return *letter("i", t), Run("∗", script="super")
        case "alpha" | "delta" | "psi":
            return *letter({"alpha": "α", "delta": "δ", "psi": "ψ"}[ref.quantity], t), Run(f"({i})")


def number_runs(text: str) -> tuple[Run, ...]:
    """A formatted number, with its power of ten as a real superscript."""
    mantissa, times_ten, power = text.partition("×10")
    if not times_ten:
        return (Run(text),)
    return Run(mantissa + times_ten), Run(unicodedata.normalize("NFKC", power), script="super")


def _sign(text: str, term: int = 0, may_break_before: bool = False) -> Piece:
    return Piece((Run(text),), term=term, may_break_before=may_break_before)


def write_out(step: Step, symbols: Sequence[str], formatter: Formatter) -> Working:
    def as_symbol(number: Number) -> Piece:
        return Piece(notation(number.ref, symbols), number.ref) if number.ref else as_number(number)

    def as_number(number: Number) -> Piece:
        return Piece(number_runs(formatter(number)), number.ref)

    last = len(step.terms) if step.factors else max(len(step.terms) - 1, 0)

    def conclusion(*pieces: Piece) -> list[Piece]:
        return [replace(piece, term=last) for piece in (_sign(" = ", may_break_before=True), *pieces)]

    subject: list[Piece] = []
    in_symbols: list[Piece] = []
    in_numbers: list[Piece] = []
    if step.value is not None:
        subject = [as_symbol(step.value)]
        if step.terms or step.factors:
            in_symbols = [_sign(" = "), *_expression(step, as_symbol, " ")]
            in_numbers = [_sign(" = "), *_expression(step, as_number, " × ")]
        if len(step.terms) > 1 and step.factors:
            in_numbers += conclusion(*_product([step.combined, *step.factors], as_number, " × "))
        in_numbers += conclusion(as_number(step.value))
        if step.value.ref in (Ref("likelihood"), Ref("best")) and _is_tiny(step.value):
            log = (
                _sign(",   ln ", may_break_before=True),
                subject[0],
                _sign(f" = {formatter.log(step.value.log)}"),
            )
            in_numbers += [replace(piece, term=last) for piece in log]
    if step.choice is not None:
        (first, *others), state = step.choice
        name = Piece(notation(first, symbols))
        if subject:
            in_numbers += [_sign(",   ", last), replace(name, term=last, may_break_before=True)]
        else:
            subject = [name]
        for other in others:
            in_numbers += conclusion(Piece(notation(other, symbols)))
        in_numbers += [_sign(" = ", last), Piece((Run(str(state + 1)),), state=state, term=last)]
    return Working(tuple(subject), tuple(in_symbols), tuple(in_numbers))


def _is_tiny(number: Number) -> bool:
    return -math.inf < number.log < SMALLEST_PLAIN_EXPONENT * math.log(10)


def _product(numbers: Sequence[Number], write: Callable[[Number], Piece], times: str) -> list[Piece]:
    return [piece for number in numbers for piece in (_sign(times), write(number))][1:]


def _kept_terms(terms: Sequence[Term]) -> list[int]:
    ranked = sorted(range(len(terms)), key=lambda k: (not terms[k].wins, -terms[k].value.log))
    return sorted(ranked[:MOST_TERMS])


def _expression(step: Step, write: Callable[[Number], Piece], times: str) -> list[Piece]:
    if not step.terms:
        return _product(step.factors, write, times)
    is_max = step.operator == "max"
    between = ",  " if is_max else " + "
    pieces: list[Piece] = []
    kept = _kept_terms(step.terms)
    for k in kept:
        term = step.terms[k]
        if pieces:
            pieces.append(_sign(between, k, may_break_before=not is_max))
        for n, piece in enumerate(_product(term.factors, write, times)):
            loses = is_max and not term.wins
            pieces.append(
                replace(piece, state=term.state, term=k, loses=loses, may_break_before=is_max and n == 0)
            )
    if len(kept) < len(step.terms):
        pieces.append(_sign(between + "⋯", len(step.terms) - 1))
    if is_max or step.factors:
        pieces = [_sign("max(" if is_max else "("), *pieces, _sign(")", len(step.terms) - 1)]
    for factor in step.factors:
        pieces += [_sign(times, len(step.terms)), replace(write(factor), term=len(step.terms))]
    return pieces


def answer_line(answer: Number, formatter: Formatter, is_known: bool) -> tuple[Piece, ...]:
    """An answer beside its name. One too small to read is given as its logarithm."""
    assert answer.ref is not None
    is_log = -math.inf < answer.log < _SMALLEST_ANSWER_LOG
    value = formatter.log(answer.log) if is_log else formatter(answer)
    runs = (
        *[Run("ln ")] * is_log,
        *notation(answer.ref, ()),
        Run(" = "),
        *number_runs(value if is_known else "?"),
    )
    return (Piece(runs, answer.ref),)
