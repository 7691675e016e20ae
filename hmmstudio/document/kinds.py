"""The kinds of emission, and the rows of B that hold a mean and a variance or a rate."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from hmmstudio.core import HMMError
from hmmstudio.document.numbers import written
from hmmstudio.document.rows import Row
from hmmstudio.i18n import Message

EmissionKind = Literal["categorical", "gaussian", "poisson"]

MEAN, VARIANCE, RATE = "μ", "σ²", "λ"
NUMERIC_COLUMNS: dict[EmissionKind, tuple[str, ...]] = {"gaussian": (MEAN, VARIANCE), "poisson": (RATE,)}
# What the file and copied code call each column.
COLUMN_KEYS = {MEAN: "means", VARIANCE: "variances", RATE: "rates"}


@dataclass(frozen=True)
class NumericRow(Row):
    """Its cells need not sum to anything, so it is never a draft and each changes alone."""

    @property
    def is_draft(self) -> bool:
        return False

    def with_typed(self, changes: Mapping[int, float]) -> Row:
        return NumericRow(tuple(changes.get(k, cell) for k, cell in enumerate(self.cells)))

    def with_dragged(self, column: int, value: float) -> Row:
        return self.with_typed({column: value})


def check_value(column: str, value: float) -> None:
    if not math.isfinite(value):
        raise HMMError(Message("{name} must be a finite number.", name=column))
    if column == VARIANCE and value <= 0:
        raise HMMError(Message("A variance must be above 0, and {value} is not.", value=written(value)))
    if column == RATE and value < 0:
        raise HMMError(Message("A rate cannot be negative, and {value} is.", value=written(value)))
