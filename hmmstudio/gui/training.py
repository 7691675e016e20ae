"""Learning in the background, tied to the parameters, locks and sequences that it started from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from hmmstudio import core
from hmmstudio.document.document import Document
from hmmstudio.document.edit_sequences import draw_sample
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.gui.jobs import Job, Jobs, load_kernels
from hmmstudio.teaching.learning import Plan, Run, Runs, learn

Outcome = TypeVar("Outcome")


class Study(QObject, Generic[Outcome]):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._job: Job[Outcome] | None = None
        self._document: Document | None = None
        self.sequences: Sequence[NamedSequence] = ()
        self.outcome: Outcome | None = None
        # What the user has picked from the outcome. None leaves the choice to the scores.
        self.pick: int | None = None

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def _begin_on_data(
        self,
        document: Document,
        sequences: Sequence[NamedSequence],
        study: Callable[[core.Encoded], Iterator[Outcome]],
        is_heavy: bool,
    ) -> None:
        def work() -> Iterator[Outcome]:
            data = document.encode(sequences)
            if is_heavy or not core.is_instant(len(document.states), len(data)):
                load_kernels()
            yield from study(data)

        self._begin(document, sequences, work)

    def _begin(
        self, document: Document, sequences: Sequence[NamedSequence], work: Callable[[], Iterator[Outcome]]
    ) -> None:
        self.discard()
        self._document, self.sequences = document, sequences
        self._job = self._jobs.start(work, self._grown, self.cancel)
        self.changed.emit()

    def _grown(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.changed.emit()

    def choose(self, pick: int | None) -> None:
        self.pick = pick
        self.changed.emit()

    def cancel(self) -> None:
        """Stop, and keep what there is so far."""
        if self._job is not None:
            self._job.cancel()
            self._job = None
            self.changed.emit()

    def discard(self) -> None:
        self.cancel()
        self._document, self.sequences, self.pick = None, (), None
        if self.outcome is not None:
            self.outcome = None
            self.changed.emit()

    def copy_from(self, other: "Study[Outcome]") -> None:
        self._document, self.sequences, self.outcome, self.pick = (
            other._document,
            other.sequences,
            other.outcome,
            other.pick,
        )
        self.changed.emit()

    def has_data_of(self, document: Document) -> bool:
        present = {id(sequence.observations) for sequence in document.sequences}
        return all(id(sequence.observations) in present for sequence in self.sequences)


class Training(Study[Runs]):
    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(jobs, parent)
        self.plan = Plan()
        self.uses_all = False
        self._watchers: set[object] = set()
        # The model behind each sample, which stays true when the document's model is changed.
        self.truths: WeakKeyDictionary[Tokens, core.HMM] = WeakKeyDictionary()

    @property
    def chosen(self) -> int:
        if self.outcome is None:
            return 0
        return self.outcome.best if self.pick is None else min(self.pick, len(self.outcome.runs) - 1)

    @property
    def run(self) -> Run | None:
        return None if self.outcome is None else self.outcome.runs[self.chosen]

    @property
    def is_watched(self) -> bool:
        """While a learning panel is on show, the other panels show its iterations."""
        return bool(self._watchers)

    def watch(self, watcher: object, is_watching: bool = True) -> None:
        was_watched = self.is_watched
        (self._watchers.add if is_watching else self._watchers.discard)(watcher)
        if was_watched != self.is_watched:
            self.changed.emit()

    def copy_from(self, other: "Study[Runs]") -> None:
        assert isinstance(other, Training)
        self.plan, self.uses_all, self.truths = other.plan, other.uses_all, other.truths
        super().copy_from(other)

    def revise(self, **changes: object) -> None:
        self.plan = replace(self.plan, **changes)  # type: ignore[arg-type]
        self.changed.emit()

    def start(
        self, document: Document, sequences: Sequence[NamedSequence], truth: core.HMM | None = None
    ) -> None:
        model, plan = document.parameters.model, self.plan
        assert model is not None
        known = {self.truths.get(sequence.observations) for sequence in sequences}

        def study(data: core.Encoded) -> Iterator[Runs]:
            source = (
                truth
                or (known.pop() if len(known) == 1 else None)
                or (model if _were_drawn_from(model, sequences) else None)
            )
            return learn(
                model,
                data,
                plan,
                document.fixed,
                source if source and _shape(source) == _shape(model) else None,
            )

        self._begin_on_data(document, sequences, study, is_heavy=False)

    def belongs_to(self, document: Document) -> bool:
        start = self._document
        return (
            start is not None
            and (start.parameters, start.locks) == (document.parameters, document.locks)
            and self.has_data_of(document)
        )


def _shape(model: core.HMM) -> object:
    return model.n_states, model.emission.kind, model.emission.symbols


def _were_drawn_from(model: core.HMM, sequences: Sequence[NamedSequence]) -> bool:
    """A sample from a file or an example has its seed, so drawing it again settles the matter."""

    def is_sample(sequence: NamedSequence) -> bool:
        again = (
            None if sequence.seed is None else draw_sample(model, len(sequence), sequence.seed).observations
        )
        return again is not None and np.array_equal(
            again.positions_in(sequence.observations.vocabulary), sequence.observations.codes
        )

    return all(map(is_sample, sequences))


class Sizing(Study[tuple[core.SizeFit, ...]]):
    """One fit for each number of states. It does not depend on the document's own numbers."""

    most = 5

    @property
    def chosen(self) -> core.SizeFit | None:
        """The user's pick, or else the lowest BIC."""
        if self.outcome is None:
            return None
        return (
            min(self.outcome, key=lambda fit: fit.bic) if self.pick is None else self.outcome[self.pick - 1]
        )

    def copy_from(self, other: "Study[tuple[core.SizeFit, ...]]") -> None:
        assert isinstance(other, Sizing)
        self.most = other.most
        super().copy_from(other)

    def start(self, document: Document, sequences: Sequence[NamedSequence]) -> None:
        model, sizes = document.parameters.model, range(1, self.most + 1)
        assert model is not None

        def study(data: core.Encoded) -> Iterator[tuple[core.SizeFit, ...]]:
            fits: tuple[core.SizeFit, ...] = ()
            for fit in core.compare_sizes(model, data, sizes):
                yield (fits := (*fits, fit))

        self._begin_on_data(document, sequences, study, is_heavy=True)

    def belongs_to(self, document: Document) -> bool:
        start = self._document
        is_alike = start is not None and (start.parameters.kind, start.symbols) == (
            document.parameters.kind,
            document.symbols,
        )
        return is_alike and self.has_data_of(document)
