"""Whether numbers are labels, counts or measurements."""

from collections.abc import Sequence

import numpy as np

from hmmstudio.document.kinds import EmissionKind, are_observable
from hmmstudio.document.sequences import Tokens

# So few distinct numbers are labels, like a die's faces. If they are counts, symbols still describe them.
MOST_LABELS = 12
# The median of χ² with one degree of freedom.
_MEDIAN_SQUARE = 0.455
# Against a Poisson's scatter. The room above 1 is for changes of state.
_POISSON_SCATTER = (0.3, 4.0)


def kind_of(sequences: Sequence[Tokens]) -> EmissionKind:
    names = {name for tokens in sequences for name in tokens.vocabulary}
    values = np.concatenate([tokens.values for tokens in sequences])
    values = values[~np.isnan(values)]
    are_digits = all(len(name) == 1 for name in names)
    if len(values) < 2 or are_digits or len(names) <= min(MOST_LABELS, len(values) / 3):
        return "categorical"
    if not are_observable("poisson", values).all() or not values.any():
        return "gaussian"
    # Neighbours mostly share a state, and two Poisson counts differ by about the root of their sum.
    sums, differences = values[1:] + values[:-1], np.diff(values)
    scatter = np.median((differences[sums > 0] / np.sqrt(sums[sums > 0])) ** 2) / _MEDIAN_SQUARE
    return "poisson" if _POISSON_SCATTER[0] <= scatter <= _POISSON_SCATTER[1] else "gaussian"
