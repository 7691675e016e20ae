"""Time the core beside hmmlearn and dynamax, checking that they agree: python -m tests.benchmarks.core [WORD ...]

With words, only the workloads whose names contain one of them are run. dynamax is left out unless installed.
"""

import logging
import sys
from importlib.util import find_spec

import numpy as np

from hmmstudio import core
from tests.benchmarks.timing import print_table, race
from tests.benchmarks.workloads import WORKLOADS, model_and_data
from tests.core.oracles import hmmlearn_twin

TASKS = ["Likelihood", "Posterior", "Viterbi", "Baum-Welch iteration", "Sampling"]
PASSES = (
    3  # Ours scores the model that it returns, so it makes one update fewer than the peers in as many passes.
)
MOST_DRAWS = 10_000  # hmmlearn needs many seconds for a million.


def ours(model, sequences, draws):
    def data():
        return core.encode(model, sequences)

    return [
        lambda: core.log_likelihood(model, data()),
        lambda: core.posterior(model, data()),
        lambda: core.viterbi(model, data()).path,
        lambda: core.fit(model, data(), max_iterations=PASSES - 1, tolerance=None).history,
        lambda: core.sample(model, draws, seed=0),
    ]


def in_hmmlearn(model, sequences, draws):
    twin = hmmlearn_twin(model, "scaling")
    data = np.concatenate(sequences)[:, None], [len(sequence) for sequence in sequences]
    return [
        lambda: twin.score(*data),
        lambda: twin.predict_proba(*data),
        lambda: twin.predict(*data),
        lambda: list(hmmlearn_twin(model, "scaling", iterations=PASSES).fit(*data).monitor_.history),
        lambda: twin.sample(draws, random_state=0),
    ]


def log_joint(model, sequences, path):
    """Paths are compared by their probability, as each library breaks ties in its own way."""
    parts = np.split(path, np.cumsum([len(sequence) for sequence in sequences])[:-1])
    return sum(core.score_path(model, *pair).log_joint for pair in zip(sequences, parts, strict=True))


def compare(*workload):
    """For each task, how many times faster the core is than each peer, and its own time."""
    model, observations, lengths = model_and_data(*workload)
    sequences, draws = np.split(observations, np.cumsum(lengths)[:-1]), min(len(observations), MOST_DRAWS)
    sides = [ours(model, sequences, draws), in_hmmlearn(model, sequences, draws)]
    if find_spec("dynamax"):
        from tests.benchmarks.dynamax_peer import Dynamax

        peer = Dynamax(model, sequences)
        sides.append(
            [
                peer.likelihood(),
                peer.posterior(),
                peer.viterbi(),
                peer.baum_welch(PASSES),
                peer.sampling(draws),
            ]
        )
        for compile_it in sides[-1]:
            compile_it()

    for task, functions in zip(TASKS, zip(*sides, strict=True), strict=True):
        answers, (our_time, *their_times) = race(*functions)
        if task in ("Posterior", "Viterbi"):
            answers[2:] = [peer.in_order(batches) for batches in answers[2:]]
        if task == "Viterbi":
            answers = [log_joint(model, sequences, path) for path in answers]
        ratios = [f"{seconds / our_time:.1f}×" for seconds in their_times]
        if task != "Sampling":
            np.testing.assert_allclose(answers[0], answers[1], rtol=1e-9, atol=1e-9)
            # dynamax raises small probabilities to 1e-15 and drops those under 1e-8, so it may be the one at fault.
            if answers[2:] and not np.allclose(answers[0], answers[2], rtol=1e-8, atol=1e-6):
                ratios[1] += " (disagrees)"
        milliseconds = 1000 * our_time / (PASSES if task == "Baum-Welch iteration" else 1)
        yield f"{' / '.join(ratios)} ({milliseconds:.3g} ms)"


if __name__ == "__main__":
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    core.warm_up()
    print("Times faster than hmmlearn" + " / dynamax" * bool(find_spec("dynamax")), end="\n\n")
    print_table(TASKS, WORKLOADS, compare, sys.argv[1:])
