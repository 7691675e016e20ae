"""A run of Baum-Welch, iteration by iteration."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hmmstudio import core
from hmmstudio.i18n import Message
from hmmstudio.teaching.numbers import Formatter, Number
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.story import Story
from hmmstudio.teaching.timeline import Address, Phase, Timeline

_TOLERANCE = 1e-6
# A fit counts as the truth within this distance, and as no worse within this much log-likelihood.
_CLOSE = 0.1
_AS_LIKELY = 3.0

_START = r"\lambda^{(0)} = (A, B, \pi)"
_UPDATE = (
    r"\pi_i = \gamma_1(i), \qquad"
    r" a_{ij} = \dfrac{\sum_{t} \xi_t(i, j)}{\sum_{t} \gamma_t(i)}, \qquad"
    r" b_j(k) = \dfrac{\sum_{t, o_t = v_k} \gamma_t(j)}{\sum_{t} \gamma_t(j)}"
)


@dataclass(frozen=True)
class Run:
    """The iterations so far, the first being the starting model."""

    iterations: tuple[core.Iteration, ...]
    # The model that the data were drawn from, when that is known.
    truth: core.HMM | None = None
    true_log_likelihood: float | None = None

    @property
    def stop_reason(self) -> str | None:
        return self.iterations[-1].stop_reason

    def summary(self, formatter: Formatter) -> Message:
        """How a run that is no longer going came to its end."""
        last = self.iterations[-1]
        if last.stop_reason == "converged":
            outcome = Message("Converged at update {count}.", count=last.index)
        elif last.stop_reason:
            outcome = Message("Stopped at the limit, update {count}.", count=last.index)
        else:
            outcome = Message("Cancelled at update {count}.", count=last.index)
        if self.truth is None or self.true_log_likelihood is None or not last.stop_reason:
            return outcome
        error = max(
            np.abs(last.model.transition - self.truth.transition).max(),
            np.abs(last.model.emission.probabilities - self.truth.emission.probabilities).max(),
        )
        values = {"outcome": outcome, "error": formatter.parameter(float(error), 2)}
        if error < _CLOSE:
            return Message("{outcome} A and B are within {error} of the truth.", **values)
        if last.log_likelihood > self.true_log_likelihood - _AS_LIKELY:
            return Message(
                "{outcome} It fits the sample as well as the truth, yet differs by up to {error} in A and B.",
                **values,
            )
        return Message(
            "{outcome} This guess led to a poorer fit, which differs by up to {error} in A and B.", **values
        )


def learn(
    model: core.HMM,
    data: core.Encoded,
    max_iterations: int,
    guess_seed: int | None = None,
    is_true: bool = False,
    stops_early: bool = True,
) -> Iterator[Run]:
    """Yield the run as it grows, from `model` itself or from a seeded random guess of its shape."""
    start = model if guess_seed is None else core.random_guess(model, guess_seed)
    run = Run((), model, core.log_likelihood(model, data)) if is_true else Run(())
    for iteration in core.baum_welch(start, data, max_iterations, _TOLERANCE if stops_early else None):
        run = replace(run, iterations=(*run.iterations, iteration))
        if guess_seed is not None and iteration.stop_reason:
            # A random guess numbers its states at random. Give each the name of the one it came to resemble.
            order = core.match_states(iteration.model, model)
            renamed = (replace(item, model=item.model.reordered(order)) for item in run.iterations)
            run = replace(run, iterations=tuple(renamed))
        yield run


class LearningStory(Story):
    clock = "iterations"
    seconds_per_step = 0.1

    def __init__(self, run: Run, formatter: Formatter) -> None:
        self.run = run
        self.formatter = formatter
        self.timeline = Timeline(Phase("iteration", range(1, len(run.iterations))))

    def address_at(self, position: float) -> Address:
        """Position 0 is the starting model, and position k the k-th update."""
        return Address("iteration", math.ceil(position))

    def step(self, address: Address) -> Step:
        iteration = self.run.iterations[address.t]
        if address.t == 0:
            sentence = Message("The starting model, before any update.")
        else:
            gain = iteration.log_likelihood - self.run.iterations[address.t - 1].log_likelihood
            sentence = Message(
                "Update {index}: count the expected starts, moves and emissions, and divide. "
                "The log-likelihood gains {gain}.",
                index=address.t,
                gain=self.formatter.log(gain),
            )
        for notice in iteration.notices[:2]:
            sentence = Message("{sentence} {notice}", sentence=sentence, notice=notice)
        return Step(
            sentence, _UPDATE if address.t else _START, Number(iteration.log_likelihood, Ref("likelihood"))
        )
