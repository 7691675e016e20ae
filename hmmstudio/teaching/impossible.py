"""Why a sequence cannot happen."""

import numpy as np
from numpy.typing import NDArray

from hmmstudio.i18n import Message
from hmmstudio.teaching.results import Results


def _givers(results: Results, t: int) -> NDArray[np.intp]:
    return np.flatnonzero(results.log_emissions(t, t + 1)[0] > -np.inf)


def why_impossible(results: Results) -> Message:
    t = results.forward.impossible_at
    assert t is not None
    symbol, givers = results.symbol(t), results.mention_all(_givers(results, t))
    if not givers:
        return Message("Every path dies at t = {t}: no state ever gives {symbol}.", t=t + 1, symbol=symbol)
    if t == 0:
        return Message(
            "Every path dies at t = 1: only {givers} can give {symbol}, and π never starts there.",
            givers=givers,
            symbol=symbol,
        )
    return Message(
        "Every path dies at t = {t}: only {givers} can give {symbol}, and A has no move there from {survivors}.",
        t=t + 1,
        givers=givers,
        symbol=symbol,
        survivors=results.mention_all(np.flatnonzero(results.forward.log_alpha[t - 1] > -np.inf)),
    )


def cause_of_death(results: Results, state: int) -> Message:
    """For one cell of the column in which every path dies."""
    assert results.forward.impossible_at is not None
    return (
        Message("no way in") if state in _givers(results, results.forward.impossible_at) else Message("b = 0")
    )
