"""Numbers as people write them: 0.25, .25, 1/4, 25%, −1.5, 1e-9."""

import math
import re
import unicodedata
from decimal import Decimal

from hmmstudio.core.errors import HMMError
from hmmstudio.i18n import Message
from hmmstudio.teaching.numbers import Ratio

_DECIMAL = re.compile(r"([+-]?(?:\d{1,400}(?:\.\d{0,400})?|\.\d{1,400})(?:[eE][+-]?\d{1,4})?)\s*(%?)")
_FRACTION = re.compile(r"(\d{1,15})\s*[/⁄]\s*(\d{1,15})")
DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+(?:[eE][-+]?\d+|[%％])?")
GROUPED_DIGITS = re.compile(r"[-+−]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
# Normalising would turn 10² into 102, and 1½ into 11/2.
_RAISED = re.compile(r"\d\.?[²³¹⁰-₟¼-¾⅐-⅞]")


def parse_number(text: str) -> float:
    """Read one number. A fraction comes back as a `Ratio`. A lone comma is a decimal comma."""
    plain = (text if _RAISED.search(text) else unicodedata.normalize("NFKC", text)).strip()
    plain = plain.replace("−", "-").replace("。", ".").replace(",", ".")
    if (fraction := _FRACTION.fullmatch(plain)) and int(fraction[2]):
        return Ratio(int(fraction[1]), int(fraction[2]))
    if decimal := _DECIMAL.fullmatch(plain):
        # Decimal keeps 7% at exactly 0.07, which 7 / 100 in floats does not promise.
        return float(Decimal(decimal[1]).scaleb(-2 if decimal[2] else 0)) + 0.0
    raise HMMError(Message("“{text}” is not a number. Write it as 0.25, 1/4 or 25%.", text=text.strip()[:40]))


def parse_probability(text: str) -> float:
    value = parse_number(text)
    if not 0 <= value <= 1:
        raise HMMError(
            Message("{text} is not a probability: it must lie between 0 and 1.", text=text.strip())
        )
    return value


def parse_real(text: str) -> float:
    """Any finite number."""
    text = text.strip()
    if GROUPED_DIGITS.fullmatch(text):
        raise HMMError(Message("The comma in “{text}” has two readings. Write 1500 or 1.5.", text=text[:40]))
    try:
        value = parse_number(text)
    except HMMError:
        value = math.nan
    if not math.isfinite(value):
        raise HMMError(Message("“{text}” is not a number. Write it as 12, -1.5 or 2e-9.", text=text[:40]))
    return value


def observed_number(text: str) -> float:
    """NaN if it is no number. Only the rest of its list can say what a comma means, so one makes it none."""
    if "_" in text or "," in text or "，" in text:
        return math.nan
    try:
        value = float(text)
    except ValueError:
        try:
            return parse_real(text)
        except HMMError:
            return math.nan
    return value if math.isfinite(value) else math.nan


def decimals_for(scale: float, digits: int) -> int:
    """How many decimals show `scale` to so many significant digits. Negative for tens, hundreds and so on."""
    return digits - 1 - math.floor(math.log10(scale))


def written(value: float) -> str:
    """The text that reads back as exactly this value."""
    if isinstance(value, Ratio):
        return value.text
    digits, _e, exponent = repr(float(value) + 0.0).partition("e")
    return f"{digits}e{int(exponent)}" if exponent else digits.removesuffix(".0")
