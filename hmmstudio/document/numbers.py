"""Probabilities as people write them: 0.25, .25, 1/4, 25%."""

import re
import unicodedata
from decimal import Decimal

from hmmstudio.core.errors import HMMError
from hmmstudio.i18n import Message
from hmmstudio.teaching.numbers import Ratio

_DECIMAL = re.compile(r"([+-]?(?:\d{1,400}(?:\.\d{0,400})?|\.\d{1,400})(?:[eE][+-]?\d{1,4})?)\s*(%?)")
_FRACTION = re.compile(r"(\d{1,15})\s*[/⁄]\s*(\d{1,15})")


def parse_number(text: str) -> float:
    """Read one number. A fraction comes back as a `Ratio`. A lone comma is a decimal comma."""
    plain = unicodedata.normalize("NFKC", text).strip()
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


def written(value: float) -> str:
    """The text that reads back as exactly this value."""
    return value.text if isinstance(value, Ratio) else repr(float(value)).removesuffix(".0")
