"""Importing with no model to go by: whether a file holds symbols, counts or measurements."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmstudio.document.document import Document, Parameters
from hmmstudio.document.importing import TokenRule, import_file
from hmmstudio.document.kinds import EmissionKind
from hmmstudio.document.sequences import NamedSequence, distinct_observations
from hmmstudio.i18n import Message

# So few distinct numbers are labels, like a die's faces. If they are counts, symbols still describe them.
_MOST_LABELS = 12
# “Words” this long on average are lines of symbols run together.
_LONGEST_WORDS = 12
# The median of χ² with one degree of freedom.
_MEDIAN_SQUARE = 0.455
# Against a Poisson's scatter. The room above 1 is for changes of state.
_POISSON_SCATTER = (0.3, 4.0)


class FirstImport(NamedTuple):
    kind: EmissionKind
    sequences: list[NamedSequence]
    notes: list[Message]
    # The rule that a second file needs, to be cut in the same way.
    tokens: TokenRule | None


def import_first(
    path: Path,
    kind: EmissionKind | None = None,
    tokens: TokenRule | None = None,
    encoding: str | None = None,
    column: str | None = None,
    labels: str | None = None,
) -> FirstImport:
    read = partial(import_file, path, encoding=encoding, column=column, labels=labels)
    if kind not in (None, "categorical"):
        return FirstImport(kind, *read(Document(Parameters(kind=kind)), tokens), tokens)
    symbols = read(Document(), tokens)
    if kind is None and tokens in (None, "words") and _number_share(symbols.sequences) > 0.5:
        numbers = read(Document(Parameters(kind="gaussian")), tokens)
        if not _is_run(symbols.sequences, numbers.sequences):
            kind = _kind_of(numbers.sequences)
            # Symbols keep their spelling, unless the numbers had decimal commas.
            if kind != "categorical" or _steps(numbers.sequences) != _steps(symbols.sequences):
                return FirstImport(kind, *numbers, tokens)
    if tokens is None and column is None and _is_unspaced(symbols.sequences):
        tokens, symbols = "characters", read(Document(), "characters")
    return FirstImport("categorical", *symbols, tokens)


def _steps(sequences: Sequence[NamedSequence]) -> int:
    return sum(map(len, sequences))


def _number_share(sequences: Sequence[NamedSequence]) -> float:
    """A lone point or sign counts too, because numbers read as symbols may have been taken apart."""
    numbers = observed = 0
    for sequence in sequences:
        tokens = sequence.observations
        is_number = ~np.isnan(tokens.numbers) | np.isin(tokens.vocabulary, [".", "-"])
        codes = tokens.codes[tokens.codes >= 0]
        numbers, observed = numbers + int(is_number[codes].sum()), observed + len(codes)
    return numbers / max(observed, 1)


def _is_run(symbols: Sequence[NamedSequence], numbers: Sequence[NamedSequence]) -> bool:
    """Whether digits are run together, as in 315116."""
    names, values = distinct_observations(symbols), _values(numbers)
    if not all(map(str.isdecimal, names)):
        return False
    is_taken_apart = _steps(symbols) > 2 * _steps(numbers) and max(map(len, names)) == 1
    return is_taken_apart or len(values) < 2 or float(np.median(list(map(len, names)))) > 20


def _is_unspaced(sequences: Sequence[NamedSequence]) -> bool:
    names = distinct_observations(sequences)
    is_each_new = 2 * len(names) > _steps(sequences)
    return is_each_new and (_steps(sequences) == 1 or sum(map(len, names)) > _LONGEST_WORDS * len(names))


def _values(sequences: Sequence[NamedSequence]) -> NDArray[np.float64]:
    values: NDArray[np.float64] = np.concatenate([sequence.observations.values for sequence in sequences])
    return values[~np.isnan(values)]


def _kind_of(sequences: Sequence[NamedSequence]) -> EmissionKind:
    names, values = distinct_observations(sequences), _values(sequences)
    are_digits = all(len(name) == 1 for name in names)
    if len(values) < 2 or are_digits or len(names) <= min(_MOST_LABELS, len(values) / 3):
        return "categorical"
    if values.min() < 0 or (values != np.floor(values)).any():
        return "gaussian"
    # Neighbours mostly share a state, and two Poisson counts differ by about the root of their sum.
    sums, differences = values[1:] + values[:-1], np.diff(values)
    scatter = np.median((differences[sums > 0] / np.sqrt(sums[sums > 0])) ** 2) / _MEDIAN_SQUARE
    return "poisson" if _POISSON_SCATTER[0] <= scatter <= _POISSON_SCATTER[1] else "gaussian"
