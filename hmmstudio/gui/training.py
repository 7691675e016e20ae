"""A Baum-Welch run in the background, tied to the parameters and sequences that it started from."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QObject, Signal

from hmmstudio import core
from hmmstudio.document.document import Document, Parameters
from hmmstudio.document.sequences import NamedSequence
from hmmstudio.gui.jobs import Job, Jobs, load_kernels
from hmmstudio.i18n import Message
from hmmstudio.teaching.learning import Run, learn


class Training(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._job: Job[Run] | None = None
        self._parameters: Parameters | None = None
        self.sequences: Sequence[NamedSequence] = ()
        self.run: Run | None = None
        # While a learning panel is on show, the other panels show its iterations.
        self.is_watched = False
        self.stops_early = True

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def start(
        self,
        parameters: Parameters,
        sequences: Sequence[NamedSequence],
        max_iterations: int,
        guess_seed: int | None = None,
        is_true: bool = False,
        stops_early: bool = True,
    ) -> None:
        model = parameters.model
        assert model is not None
        stops_early = stops_early and self.stops_early

        def work() -> Iterator[Run]:
            for sequence in sequences:
                if sequence.observations.unknown_to(parameters.symbols):
                    raise core.HMMError(
                        Message("“{name}” has a symbol that the model lacks.", name=sequence.name)
                    )
            data = core.Encoded.from_codes(
                model, [s.observations.positions_in(parameters.symbols) for s in sequences]
            )
            if not core.is_instant(model.n_states, len(data)):
                load_kernels()
            yield from learn(model, data, max_iterations, guess_seed, is_true, stops_early)

        self.discard()
        self._parameters, self.sequences = parameters, sequences
        self._job = self._jobs.start(work, self._grown, self.cancel)
        self.changed.emit()

    def copy_from(self, other: "Training") -> None:
        self._parameters, self.sequences, self.run = other._parameters, other.sequences, other.run
        self.set_watched(other.is_watched)

    def _grown(self, run: Run) -> None:
        self.run = run
        self.changed.emit()

    def cancel(self) -> None:
        """Stop, and keep the iterations so far."""
        if self._job is not None:
            self._job.cancel()
            self._job = None
            self.changed.emit()

    def discard(self) -> None:
        self.cancel()
        self._parameters, self.sequences = None, ()
        if self.run is not None:
            self.run = None
            self.changed.emit()

    def belongs_to(self, document: Document) -> bool:
        present = {id(sequence.observations) for sequence in document.sequences}
        return self._parameters is document.parameters and all(
            id(s.observations) in present for s in self.sequences
        )

    def set_watched(self, is_watched: bool) -> None:
        self.is_watched = is_watched
        self.changed.emit()
