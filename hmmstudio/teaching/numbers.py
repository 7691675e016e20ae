"""The one formatter that every number on screen goes through."""

from typing import Self


class Ratio(float):
    """A probability written as a fraction. It computes as a float and is shown as it was typed."""

    text: str

    def __new__(cls, numerator: int, denominator: int) -> Self:
        ratio = super().__new__(cls, numerator / denominator)
        ratio.text = f"{numerator}/{denominator}"
        return ratio
