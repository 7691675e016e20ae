"""The one formatter that every number on screen goes through."""

import math
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context
from functools import lru_cache
from typing import Literal, Self

from hmmstudio.teaching.refs import Ref

Mode = Literal["plain", "scaled", "log"]
Notation = Literal["li-hang", "rabiner"]
DIGITS = (2, 3, 4, 5, 6, 8, 10)

_ASCII_SIGNS = str.maketrans({"−": "-", "∞": "inf", "≈": ""})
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
    # As the user typed it, or a whole number for a count.
    written: float | None = None
    # A scaled number wears a hat, and a logarithm is written as one.
    form: Mode = "plain"
    # Whether it stands for all the factors that a long product leaves out.
    is_fold: bool = False

    @classmethod
    def of(cls, value: float, ref: Ref | None = None) -> Self:
        return cls(math.log(value) if value > 0 else -math.inf, ref, value)


@dataclass(frozen=True)
class Formatter:
    """Writes numbers as a textbook does. It never shows a false 0 or a false 1."""

    digits: int = 6
    mode: Mode = "plain"
    notation: Notation = "li-hang"
    # The number that the class is being asked for.
    asked: Ref | None = None

    def hides(self, ref: Ref | None) -> bool:
        """The number asked for, and those that would give it away."""
        asked = self.asked
        if asked is None or ref is None:
            return False
        if ref.quantity == "running":
            return asked.quantity in ("alpha", "likelihood") or ref == asked
        if ref.packed_path:
            return asked.quantity in ("delta", "best") or ref == asked
        return ref == asked or (asked.quantity == "delta" and ref == asked._replace(quantity="psi"))

    def __call__(self, number: Number, digits: int | None = None) -> str:
        if self.asked is not None and self.hides(number.ref):
            return "?"
        if number.form == "log":
            return self.log(number.log, digits)
        if isinstance(number.written, Ratio):
            return number.written.text
        if isinstance(number.written, int):
            return f"{number.written:,}"
        return _from_log(number.log, min(digits or self.digits, self.digits))

    def parameter(self, value: float, digits: int | None = None) -> str:
        return self(Number.of(value), digits)

    def count(self, number: Number) -> str:
        return self(number, 3)

    def percent(self, number: Number) -> str:
        share = 100 * math.exp(number.log)
        return f"{min(share, 99.9) if number.log < 0 else share:.3g}%"

    def log(self, value: float, digits: int | None = None) -> str:
        """A logarithm, to fixed decimals: its error, not its size, is what matters."""
        if value == -math.inf:
            return "−∞"
        decimals = min(digits or self.digits, self.digits, _TRUSTED_DIGITS + 2 - len(str(int(abs(value)))))
        text = f"{value:.{decimals}f}".rstrip("0").rstrip(".")
        if text in ("0", "-0"):
            return "0" if abs(value) < 10.0**-_TRUSTED_DIGITS else "≈0"
        return text.replace("-", "−")

    def mode_among(self, modes: Collection[Mode]) -> Mode:
        return self.mode if self.mode in modes else "plain"

    @staticmethod
    def in_ascii(text: str) -> str:
        """A formatted number as programs read it."""
        return unicodedata.normalize("NFKC", text.replace("×10", "e")).translate(_ASCII_SIGNS)


@lru_cache(maxsize=8192)
def _from_log(log: float, digits: int) -> str:
    """Cached, because each frame of an animation writes the same numbers again."""
    if log == -math.inf:
        return "0"
    exponent = math.floor(log / math.log(10) + 1e-12)
    if SMALLEST_PLAIN_EXPONENT <= exponent < digits:
        return _short_of_one(math.exp(log), digits)
    # The logarithm of a very small number has few digits left for its fraction.
    digits = max(min(digits, _TRUSTED_DIGITS + 1 - len(str(abs(exponent)))), 1)
    mantissa = _rounded(math.exp(log - exponent * math.log(10)), digits)
    if mantissa == "10":
        mantissa, exponent = "1", exponent + 1
    return f"{mantissa}×10{superscript(exponent)}"


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPT)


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
