"""Reading one typed answer: a number or a sum of products, with the rounding that its digits tell, or a state."""

import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from hmmstudio.teaching.practice.arithmetic import Rounded, evaluate

_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴-⁹]+")
_POWER = re.compile(r"\s*(?:[×xX*·⋅]|\\times)\s*10\s*(?:\^|\*\*)\s*[({]?\s*([-+]?\d+)\s*[)}]?")
_DECIMAL = re.compile(r"([-+]?(?:\d{1,40}(?:\.\d{0,60})?|\.\d{1,60})(?:[eE][-+]?\d{1,3})?)\s*(%?)", re.ASCII)
_FRACTION = re.compile(r"([-+]?\d{1,40})\s*[/⁄]\s*(\d{1,40})", re.ASCII)
_NUMBERED_STATE = re.compile(r"(?:[qs]_?)?(\d{1,3})", re.ASCII)
_SIGNS = str.maketrans({"−": "-", "–": "-", "。": ".", ",": "."})
# No rounding at all, in effect.
_EXACT_DIGITS = 12
_OPERATORS = str.maketrans(dict.fromkeys("×xX·⋅∗", "*") | dict.fromkeys("÷⁄", "/"))
# The sign of an exponent is no operator.
_OPERATOR = re.compile(r"([*/()\[\]]|(?<![eE])[-+])")
# This also bounds the depth of brackets.
_LONGEST_EXPRESSION = 160
# A shorter number in an expression is most likely one of the model's, and so exact.
_ROUNDED_DIGITS = 3
# A difference of two near numbers would otherwise fit anything.
_MOST_RELATIVE_SLACK = 0.02


class Figure(NamedTuple):
    value: float
    # How far the unrounded number may lie from it.
    slack: float
    digits: int
    decimals: int


class State(NamedTuple):
    """`position` is -1 for a typed 0."""

    position: int
    is_number: bool


@lru_cache(maxsize=4096)
def read_figure(text: str) -> Figure | None:
    # Normalising alone would turn 10⁻³ into 10−3, and 1½ into 11/2.
    if re.search(r"\d[¼-¾⅐-⅞]", text):
        return None
    plain = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text)).translate(_SIGNS)
    plain = _POWER.sub(r"e\1", plain).strip().lstrip("=≈ ")
    if (fraction := _FRACTION.fullmatch(plain)) and int(fraction[2]):
        return Figure(int(fraction[1]) / int(fraction[2]), 0, _EXACT_DIGITS, _EXACT_DIGITS)
    return _read_decimal(plain) or _read_expression(plain)


def _read_expression(plain: str) -> Figure | None:
    if len(plain) > _LONGEST_EXPRESSION:
        return None
    parts = [part.strip() for part in _OPERATOR.split(plain.translate(_OPERATORS)) if part.strip()]
    figures = {part: figure for part in parts if (figure := _read_decimal(part))}
    numbers = {
        part: Rounded(figure.value, figure.slack * (figure.digits >= _ROUNDED_DIGITS and figure.decimals > 0))
        for part, figure in figures.items()
    }
    total = evaluate(numbers.get(part, part) for part in parts)
    if total is None or not math.isfinite(total.value + total.slack):
        return None
    return Figure(
        total.value,
        min(total.slack, abs(total.value) * _MOST_RELATIVE_SLACK),
        max(figure.digits for figure in figures.values()),
        max(figure.decimals for figure in figures.values()),
    )


def _read_decimal(plain: str) -> Figure | None:
    if not (decimal := _DECIMAL.fullmatch(plain)):
        return None
    number = Decimal(decimal[1]).scaleb(-2 if decimal[2] else 0)
    _sign, digits, exponent = number.as_tuple()
    decimals = -int(exponent)
    if len(digits) == 1 and number:
        # Nobody means 0.16 by 0.2. It is 0.20 with its zero dropped.
        decimals = max(decimals, 2)
    value, slack = float(number), float(Decimal(5).scaleb(-decimals - 1))
    return Figure(value, slack, len(digits), decimals) if math.isfinite(value + slack) else None


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def read_state(text: str, names: Sequence[str]) -> State | None:
    """A name comes before a number, for the states that are called 0 and 1."""
    plain, folded = _folded(text), [_folded(name) for name in names]
    if text.strip() in names or plain in folded:
        position = names.index(text.strip()) if text.strip() in names else folded.index(plain)
        return State(position, plain == str(position + 1))
    number = _NUMBERED_STATE.fullmatch(plain)
    return State(int(number[1]) - 1, True) if number and int(number[1]) <= len(names) else None
