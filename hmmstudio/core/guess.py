"""Starting points for Baum-Welch."""

import numpy as np

from hmmstudio.core.categorical import Categorical
from hmmstudio.core.checks import random_generator
from hmmstudio.core.model import HMM


def random_guess(model: HMM, seed: int | None = None) -> HMM:
    """A model with the same states and symbols, and random probabilities that owe nothing to `model`'s.

    Learning crawls where states emit alike or are forgotten from one step to the next. So each state favours
    symbols of its own and leans towards staying. Nothing is near 0, from where it could hardly grow.
    """
    generator = random_generator(seed)
    n_states, n_symbols = model.emission.probabilities.shape
    start = generator.uniform(1, 2, n_states)
    transition = generator.uniform(1, 2, (n_states, n_states)) + np.eye(n_states) * n_states
    emission = generator.uniform(1, 2, (n_states, n_symbols))
    pairings = np.arange(max(n_states, n_symbols))
    emission[
        generator.permutation(n_states)[pairings % n_states],
        generator.permutation(n_symbols)[pairings % n_symbols],
    ] += 1.5
    for weights in (start, transition, emission):
        weights /= np.sum(weights, axis=-1, keepdims=True)
    return HMM(start, transition, Categorical(emission, model.emission.symbols), model.states)
