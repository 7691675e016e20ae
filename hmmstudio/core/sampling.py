"""Generating a sequence: pick a state by π, draw an observation by B, move on by A."""

from dataclasses import dataclass

from hmmstudio.core.arrays import Indices, transposed
from hmmstudio.core.checks import as_whole_number, random_generator
from hmmstudio.core.draws import draw_path
from hmmstudio.core.lazy import lazy
from hmmstudio.core.model import HMM, names_at
from hmmstudio.core.paths import NamedPath


@dataclass(frozen=True, eq=False)
class Sample(NamedPath):
    codes: Indices  # Positions in the alphabet

    @lazy
    def observations(self) -> list[str]:
        return names_at(self._model.emission.symbols, self.codes)


def sample(model: HMM, length: int, seed: int | None = None) -> Sample:
    """Draw hidden states and observations. For one seed, a longer sample begins with the shorter one."""
    length = as_whole_number(length, 1, "length")
    # Drawn a step at a time, so that a step's two numbers do not depend on the length.
    for_states, for_observations = transposed(random_generator(seed).random((length, 2)))
    path = draw_path(model.start, model.transition, for_states)
    return Sample(path, model, model.emission.draw(path, for_observations))
