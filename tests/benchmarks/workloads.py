"""The models and data that the benchmarks run on."""

import numpy as np

from hmmstudio import core


def dense(generator, n):
    return generator.dirichlet(np.ones(n), n)


def uniform(generator, n):
    return np.full((n, n), 1 / n)


def sticky(generator, n):
    return 0.8 * np.eye(n) + 0.2 * dense(generator, n)


def ring(generator, n):
    """Each state leads to itself and its two neighbours."""
    weights = sum(np.roll(np.diag(generator.uniform(1, 2, n)), shift, axis=1) for shift in (-1, 0, 1))
    return weights / weights.sum(axis=1, keepdims=True)


def left_to_right(generator, n):
    transition = np.eye(n) * 0.9999 + np.eye(n, k=1) * 0.0001
    transition[-1, -1] = 1
    return transition


def gaussian(n):
    return core.Gaussian(2.0 * np.arange(n), np.linspace(0.5, 1.5, n))


def poisson(n):
    return core.Poisson(np.linspace(5, 30, n))


# Name: states, symbols (or a numeric family), sequences, their mean length, and the shape of A.
WORKLOADS = {
    "N=2, M=6, T=10⁶": (2, 6, 1, 10**6, dense),
    "N=4, M=4, T=10⁶": (4, 4, 1, 10**6, dense),
    "N=3, M=4, T=10⁵": (3, 4, 1, 10**5, dense),
    "N=5, M=8, T=10⁵": (5, 8, 1, 10**5, dense),
    "N=8, M=8, T=10⁵": (8, 8, 1, 10**5, dense),
    "N=11, M=27, T=10⁵": (11, 27, 1, 10**5, dense),
    "N=16, M=27, T=10⁵": (16, 27, 1, 10**5, dense),
    "N=32, M=64, T=20,000": (32, 64, 1, 20_000, dense),
    "N=64, M=256, T=20,000": (64, 256, 1, 20_000, dense),
    "Sparse, N=8, M=8, T=10⁵": (8, 8, 1, 10**5, ring),
    "Left to right, N=8, M=8, T=10⁵": (8, 8, 1, 10**5, left_to_right),
    "10,000 sequences of about 25, N=17, M=5,000": (17, 5000, 10_000, 25, dense),
    "N=3, M=2, T=10": (3, 2, 1, 10, dense),
    "Gaussian, N=3, T=10⁶": (3, gaussian, 1, 10**6, sticky),
    "Poisson, N=3, T=10⁶": (3, poisson, 1, 10**6, sticky),
}


def model_and_data(n_states, emits, n_sequences, mean_length, make_transition):
    generator = np.random.default_rng(0)
    transition = make_transition(generator, n_states)
    start = np.eye(n_states)[0] if make_transition is left_to_right else np.full(n_states, 1 / n_states)
    if callable(emits):
        emission = emits(n_states)
    else:
        probabilities = generator.dirichlet(np.ones(emits), n_states)
        emission = core.Categorical(probabilities)
    model = core.HMM(start, transition, emission)
    lengths = [mean_length] if n_sequences == 1 else generator.poisson(mean_length, n_sequences)
    drawn = core.sample(model, sum(lengths), seed=0)
    if emission.kind == "gaussian":
        return model, drawn.values, lengths
    return model, (drawn.codes if emission.symbols else drawn.values).astype(np.int64), lengths
