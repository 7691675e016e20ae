"""Scoring the model on sequences whose states are known."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hmmstudio.core import HMMError
from hmmstudio.document.document import Document
from hmmstudio.document.evaluation import Evaluation, evaluate
from hmmstudio.document.sequences import NamedSequence
from hmmstudio.gui.jobs import load_kernels
from hmmstudio.gui.training import Study
from hmmstudio.i18n import Message


class Testing(Study[Evaluation]):
    """Its pick is a cell of the confusion matrix."""

    # Where the sequences came from.
    source = ""

    def start(
        self, document: Document, source: str, sequences_of: Callable[[], Sequence[NamedSequence]]
    ) -> None:
        def work() -> Iterator[Evaluation]:
            sequences = list(filter(None, sequences_of()))
            if not any(each.states for each in sequences):
                raise HMMError(Message("There are no known states to test against."))
            load_kernels()
            yield evaluate(document, sequences)

        self._begin(replace(document, sequences=()), (), work)
        self.source = source

    def copy_from(self, other: Study[Evaluation]) -> None:
        assert isinstance(other, Testing)
        self.source = other.source
        super().copy_from(other)

    def belongs_to(self, document: Document) -> bool:
        return self._document is not None and self._document.parameters is document.parameters

    @property
    def mistakes(self) -> NDArray[np.intp]:
        """Those of the picked cell, or else all."""
        if self.outcome is None:
            return np.empty(0, np.intp)
        cells = self.outcome.mistakes.truth * len(self.outcome.labels) + self.outcome.mistakes.guess
        return np.arange(len(cells)) if self.pick is None else np.flatnonzero(cells == self.pick)
