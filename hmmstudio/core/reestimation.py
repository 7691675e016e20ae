"""The M-step of Baum-Welch: expected counts become probabilities."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hmmstudio.core.arrays import Floats, Mask
from hmmstudio.core.categorical import Categorical
from hmmstudio.core.errors import HMMError
from hmmstudio.core.model import HMM
from hmmstudio.core.scaled import Counts
from hmmstudio.i18n import Message

Fixed = Iterable[str] | Mapping[str, ArrayLike]


class Free(NamedTuple):
    """Which entries of each parameter may change."""

    start: Mask
    transition: Mask
    emission: Mask


def free_entries(model: HMM, fixed: Fixed) -> Free:
    free = Free(
        *(np.ones(p.shape, bool) for p in (model.start, model.transition, model.emission.probabilities))
    )
    names = [fixed] if isinstance(fixed, str) or not isinstance(fixed, Iterable) else fixed
    for name in names:
        if name not in Free._fields:
            raise HMMError(
                Message(
                    "“{name}” cannot be fixed. The choices are start, transition and emission.", name=name
                )
            )
        entries = getattr(free, name)
        held = np.asarray(fixed[name] if isinstance(fixed, Mapping) else True, dtype=object)
        if held.shape not in ((), entries.shape) or not np.isin(held, (True, False)).all():
            raise HMMError(
                Message(
                    "The mask for {name} must hold True or False, in the shape {shape}.",
                    name=name,
                    shape=entries.shape,
                )
            )
        entries[...] = ~held.astype(bool)
    return free


def reestimate(model: HMM, counts: Counts, free: Free) -> tuple[HMM, list[Message]]:
    """The model that makes the counts most probable, and a notice for each row that they leave open."""
    emitted = counts.emission[:-1].T  # The last row is for missing observations, which say nothing about B.
    updated = HMM(
        _share_out(model.start, counts.start, free.start),
        _share_out(model.transition, counts.transition, free.transition),
        Categorical(_share_out(model.emission.probabilities, emitted, free.emission), model.emission.symbols),
        model.states,
    )

    notices = []
    never_left = (counts.transition.sum(axis=1) == 0) & free.transition.any(axis=1)
    never_heard = (emitted.sum(axis=1) == 0) & free.emission.any(axis=1)
    for i in np.flatnonzero(never_left | never_heard):
        state = model.states[i]
        if not counts.emission[:, i].any():
            notices.append(
                Message("State “{state}” is never visited, so its rows of A and B are kept.", state=state)
            )
            continue
        if never_left[i]:
            notices.append(
                Message("The data has no transition from “{state}”, so its row of A is kept.", state=state)
            )
        if never_heard[i]:
            notices.append(
                Message("Every observation from “{state}” is missing, so its row of B is kept.", state=state)
            )
    return updated, notices


def _share_out(old: Floats, counts: Floats, free: Mask) -> Floats:
    """Within each row, the free entries share what the fixed ones leave, in proportion to their counts."""
    counts = counts * free
    totals = counts.sum(axis=-1, keepdims=True)
    left_over = np.maximum(1 - old.sum(axis=-1, keepdims=True, where=~free), 0)
    return np.where(free & (totals > 0), counts / np.where(totals > 0, totals, 1) * left_over, old)
