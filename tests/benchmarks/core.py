"""Time the core beside hmmlearn, checking that they agree: python -m tests.benchmarks.core [WORD ...]

With words, only the workloads whose names contain one of them are run.
"""

import logging
import sys
import time

import numpy as np

from hmmstudio import core
from tests.core.oracles import hmmlearn_twin

SECONDS_PER_CELL = 0.4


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

# For what hmmlearn has no counterpart to. Name: states, symbols, steps, the shape of A, and k.
DISPLAY_WORKLOADS = {
    "N=2, M=4, T=50,000, k=20": (2, 4, 50_000, dense, 20),
    "Sticky, N=2, M=2, T=50,000, k=20": (2, 2, 50_000, sticky, 20),
    "N=2, M=6, T=10⁶, k=20": (2, 6, 10**6, dense, 20),
    "N=8, M=8, T=10⁵, k=20": (8, 8, 10**5, dense, 20),
    "N=64, M=256, T=20,000, k=20": (64, 256, 20_000, dense, 20),
    "N=3, M=2, T=10, k=1,000": (3, 2, 10, dense, 1000),
    "Every path ties, N=2, T=10,000, k=20": (2, 1, 10_000, uniform, 20),
    "Every path ties, N=2, T=10,000, k=1,000": (2, 1, 10_000, uniform, 1000),
}


def race(*sides):
    """Each side's result and best time. They take turns, so that other load on the machine hits both."""
    results, best = [None] * len(sides), [np.inf] * len(sides)
    deadline, rounds = time.perf_counter() + SECONDS_PER_CELL, 0
    while rounds < 3 or time.perf_counter() < deadline:
        for side, function in enumerate(sides):
            started = time.perf_counter()
            results[side] = function()
            best[side] = min(best[side], time.perf_counter() - started)
        rounds += 1
    return results, best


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


def cells(*workload):
    model, symbols, lengths = model_and_data(*workload)
    sequences, column = np.split(symbols, np.cumsum(lengths)[:-1]), symbols[:, None]
    peer = hmmlearn_twin(model, "scaling")

    def data():
        return core.encode(model, sequences)

    def compared(ours, theirs):
        (our_result, their_result), (our_time, their_time) = race(ours, theirs)
        np.testing.assert_allclose(our_result, their_result, rtol=1e-7, atol=1e-9)
        return our_time, their_time

    yield compared(lambda: core.log_likelihood(model, data()), lambda: peer.score(column, lengths))
    yield compared(lambda: core.posterior(model, data()), lambda: peer.predict_proba(column, lengths))
    yield compared(
        lambda: core.viterbi(model, data()).log_probability, lambda: peer.decode(column, lengths)[0]
    )

    # Ours scores the model that it returns, so both sides make three passes over the data. Ours makes two
    # updates, and hmmlearn three.
    (ours, theirs), times = race(
        lambda: core.fit(model, data(), max_iterations=2, tolerance=None).history,
        lambda: list(hmmlearn_twin(model, "scaling", iterations=3).fit(column, lengths).monitor_.history),
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)
    yield times[0] / 3, times[1] / 3

    draws = min(len(symbols), 10_000)  # hmmlearn needs many seconds for a million.
    yield race(lambda: core.sample(model, draws, seed=0), lambda: peer.sample(draws, random_state=0))[1]


def against_hmmlearn(*workload):
    return [f"{theirs / ours:.1f}× ({ours * 1000:.2f} ms)" for ours, theirs in cells(*workload)]


def for_display(n_states, n_symbols, length, make_transition, k):
    model, symbols, _ = model_and_data(n_states, n_symbols, 1, length, make_transition)
    _, times = race(
        lambda: core.best_paths(model, symbols, k),
        lambda: core.smooth(model, symbols),
        core.viterbi_trellis(model, symbols).on_best_paths,
    )
    return [f"{seconds * 1000:.2f} ms" for seconds in times]


def print_table(headings, workloads, measure, words):
    print("|", " | ".join(["Workload", *headings]), "|")
    print("|---" * (len(headings) + 1) + "|")
    for name, workload in workloads.items():
        if not words or any(word in name for word in words):
            print("|", " | ".join([name, *measure(*workload)]), "|", flush=True)
    print()


def main(words):
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    core.warm_up()
    tasks = ["Likelihood", "Posterior", "Viterbi", "Baum-Welch iteration", "Sampling"]
    print_table(tasks, WORKLOADS, against_hmmlearn, words)
    print_table(["`best_paths`", "`smooth`", "`on_best_paths`"], DISPLAY_WORKLOADS, for_display, words)


if __name__ == "__main__":
    main(sys.argv[1:])
