"""The one formatter that every number on screen goes through."""

import math
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context
from typing import Self

from hmmstudio.teaching.refs import Ref

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# Below this a probability reads better with a power of ten than with a run of zeros.
SMALLEST_PLAIN_EXPONENT = -4
# Digits past these are the noise of floats, and must not decide which way a half rounds.
_TRUSTED_DIGITS = 12


class Ratio(float):
    """A probability written as a fraction. It computes as a float and is shown as it was typed."""

    text: str

    def __new__(cls, numerator: int, denominator: int) -> Self:
        ratio = super().__new__(cls, numerator / denominator)
        ratio.text = f"{numerator}/{denominator}"
        return ratio


@dataclass(frozen=True)
class Number:
    """A probability, kept as its logarithm so that it cannot underflow, and the name that it goes by."""

    log: float
    ref: Ref | None = None
    written: float | None = None

    @classmethod
    def of(cls, value: float, ref: Ref | None = None) -> Self:
        return cls(math.log(value) if value > 0 else -math.inf, ref, value)


@dataclass(frozen=True)
class Formatter:
    """Writes numbers as a textbook does. It never shows a false 0 or a false 1."""

    digits: int = 6

    def __call__(self, number: Number, digits: int | None = None) -> str:
        if isinstance(number.written, Ratio):
            return number.written.text
        if number.log == -math.inf:
            return "0"
        digits = min(digits or self.digits, self.digits)
        exponent = math.floor(number.log / math.log(10) + 1e-12)
        if exponent >= SMALLEST_PLAIN_EXPONENT:
            return _short_of_one(math.exp(number.log), digits)
        mantissa = _rounded(math.exp(number.log - exponent * math.log(10)), digits)
        if mantissa == "10":
            mantissa, exponent = "1", exponent + 1
        return f"{mantissa}×10{str(exponent).translate(_SUPERSCRIPT)}"

    def parameter(self, value: float, digits: int | None = None) -> str:
        return self(Number.of(value), digits)

    def log(self, value: float) -> str:
        """A logarithm, to fixed decimals: its error, not its size, is what matters."""
        if value == -math.inf:
            return "−∞"
        text = f"{value:.{self.digits}f}".rstrip("0").rstrip(".")
        return "0" if text == "-0" else text.replace("-", "−")


def _rounded(value: float, digits: int) -> str:
    """Round halves up, as people do by hand."""
    exact = Context(prec=digits, rounding=ROUND_HALF_UP).create_decimal(f"{value:.{_TRUSTED_DIGITS}g}")
    return f"{exact.normalize():f}"


def _short_of_one(value: float, digits: int) -> str:
    """A value that only rounds to 1 gets a few more digits, and past that is marked as approximate."""
    for more in range(3):
        text = _rounded(value, digits + more)
        if text != "1" or abs(value - 1) <= 10.0**-_TRUSTED_DIGITS:
            return text
    return "≈1"
