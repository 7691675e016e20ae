"""The state that all panels watch: the document on show, its results, the playhead and the highlight."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtCore import QObject, Signal

from hmmstudio import core
from hmmstudio.document.document import Document, Parameters
from hmmstudio.document.problems import Edit
from hmmstudio.document.sequences import NamedSequence
from hmmstudio.figures.scene import Scene
from hmmstudio.figures.theme import LIGHT, Theme
from hmmstudio.gui.history import History
from hmmstudio.gui.jobs import Jobs
from hmmstudio.gui.playback import Playback, StoryName
from hmmstudio.gui.training import Training
from hmmstudio.i18n import _
from hmmstudio.teaching.forward import ForwardStory
from hmmstudio.teaching.learning import LearningStory
from hmmstudio.teaching.numbers import Formatter
from hmmstudio.teaching.parameters import explain_parameter
from hmmstudio.teaching.refs import Quantity, Ref
from hmmstudio.teaching.results import Results
from hmmstudio.teaching.sampling import SamplingStory
from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.story import Story
from hmmstudio.teaching.viterbi import ViterbiStory

_STORY_OF_QUANTITY: dict[Quantity, StoryName] = {
    "alpha": "forward",
    "likelihood": "forward",
    "delta": "viterbi",
    "best": "viterbi",
}


@dataclass(frozen=True)
class Notice:
    text: str
    kind: Literal["note", "question", "error"] = "note"
    actions: tuple[tuple[str, Callable[[], object]], ...] = ()
    # Whether it still holds after the document has changed.
    outlasts_edits: bool = False


class AppState(QObject):
    # The document on show, its current sequence or its results.
    changed = Signal()
    # Another document was opened.
    replaced = Signal()
    # The step being explained, or what is lit.
    focus_changed = Signal()
    theme_changed = Signal()
    noticed = Signal(object)
    example_requested = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(self)
        self.jobs = Jobs(self)
        self.training = Training(self.jobs, self)
        self.playback = Playback(self.story, self)
        self.theme: Theme = LIGHT
        self.formatter = Formatter()
        self.sequence_index = 0
        self.curtained = False
        self.sample_length = 5
        self.sample_seed = 0
        # The document, with a training iteration's parameters while one is being looked at.
        self.shown = self.history.document
        self.results: Results | None = None
        self.scene = Scene(self.shown, self.theme)
        self._pinned: Ref | None = None
        self._iteration: tuple[core.Iteration, Parameters] | None = None
        self._results_source: tuple[object, ...] = ()
        self._ready: Results | None = None
        self._is_computing = False
        self._stories: dict[StoryName, Story | None] = {}
        self._step_source: object = None

        self.history.changed.connect(self._on_edit)
        self.training.changed.connect(self._on_training)
        self.playback.moved.connect(self._on_move)
        self.jobs.failed.connect(self.report)

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def sequence(self) -> NamedSequence | None:
        return self.document.sequences[self.sequence_index] if self.document.sequences else None

    @property
    def shown_iteration(self) -> core.Iteration | None:
        return self._iteration and self._iteration[0]

    def open(self, document: Document) -> None:
        self._pinned = None
        self.playback.rewind_to_end("forward")
        self.history.reset(document)
        self.select_sequence(0)
        self.replaced.emit()

    def edit(self, label: str, edit: Edit) -> bool:
        """One undo step. False, with the reason on screen, if the edit was refused."""
        self.history.commit()
        try:
            self.history.push(self.edited(self.shown, edit), label)
        except core.HMMError as error:
            self.report(error)
            return False
        return True

    def edited(self, shown: Document, edit: Edit) -> Document:
        """Edits apply to what is on show. One that leaves the parameters alone leaves a fit unaccepted."""
        after, settled = edit(shown), self.history.settled
        if after is shown:
            return settled
        return (
            replace(after, parameters=settled.parameters) if after.parameters is shown.parameters else after
        )

    def notify(self, notice: Notice) -> None:
        self.noticed.emit(notice)

    def report(self, error: core.HMMError) -> None:
        self.notify(Notice(str(error), "error"))

    def select_sequence(self, index: int) -> None:
        self.sequence_index = index
        self._refresh()

    def set_curtained(self, curtained: bool) -> None:
        self.curtained = curtained
        self._stories.pop("sampling", None)
        self._refresh()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self._refresh()
        self.theme_changed.emit()

    def point(self, ref: Ref | None) -> None:
        if ref != self.scene.pointed:
            self.scene = replace(self.scene, pointed=ref)
            self.focus_changed.emit()

    def pin(self, ref: Ref | None) -> None:
        """Explain a number in place of the current step, until the playhead moves."""
        if ref is not None:
            self.playback.pause()
        self._pinned = ref
        self._refocus()

    def story(self, name: StoryName) -> Story | None:
        """None if there is nothing to tell, or while a worker computes it."""
        if name not in self._stories:
            self._stories[name] = self._tell(name)
        return self._stories[name]

    def position(self, name: StoryName) -> float:
        story = self.story(name)
        return 0 if story is None else self.playback.position(name, story.timeline)

    def why_no_story(self) -> str:
        if not self.document.states:
            return _("There is no model yet. Add states on the graph, or paste a matrix.")
        if self.results is None:
            return _("Results appear once every row of π, A and B sums to 1.")
        if self.results.length:
            return _("Computing…")
        if self.sequence:
            return _("Results appear once every observation is one of the model's symbols.")
        return _("Type or click some observations above, or press Sample.")

    def _tell(self, name: StoryName) -> Story | None:
        results = self.results
        if name == "learning":
            return None if self.training.run is None else LearningStory(self.training.run, self.formatter)
        if results is None or not results.length:
            return None
        if name == "sampling":
            return SamplingStory(results, self.curtained) if SamplingStory.can_tell(results) else None
        if results is not self._ready and not core.is_instant(results.n_states, results.length):
            # One at a time: during a drag, only the latest model is worth computing next.
            if not self._is_computing:
                self._is_computing = True
                self.jobs.compute(results.compute_all, self._on_computed, results.n_states, results.length)
            return None
        return ForwardStory(results) if name == "forward" else ViterbiStory(results)

    def _on_computed(self, results: Results) -> None:
        self._ready, self._is_computing = results, False
        self._stories.clear()
        self._refresh()

    def _on_edit(self, before: Document) -> None:
        sequences = self.document.sequences
        if len(sequences) > len(before.sequences) or self.document.parameters is before.parameters:
            # Show the sequence that an edit, or its undoing, has touched.
            known = set(before.sequences)
            self.sequence_index = next(
                (k for k, s in enumerate(sequences) if s not in known), self.sequence_index
            )
        self.sequence_index = max(min(self.sequence_index, len(sequences) - 1), 0)
        if (before.states, before.symbols) != (self.document.states, self.document.symbols):
            self._pinned = None
            self.scene = replace(self.scene, pointed=None)
        if not self.training.belongs_to(self.document):
            self.training.discard()
        self._refresh()

    def _on_training(self) -> None:
        self._stories.pop("learning", None)
        self._refresh()

    def _on_move(self) -> None:
        self._pinned = None
        if self._watched_iteration() is not self.shown_iteration:
            self._refresh()
        else:
            self._refocus()

    def _watched_iteration(self) -> core.Iteration | None:
        story = self.story("learning")
        if (
            not isinstance(story, LearningStory)
            or not self.training.is_watched
            or not self.training.belongs_to(self.document)
        ):
            return None
        return story.run.iterations[story.address_at(self.position("learning")).t]

    def _refresh(self) -> None:
        iteration = self._watched_iteration()
        if iteration is not self.shown_iteration:
            self._iteration = (iteration, Parameters.of_model(iteration.model)) if iteration else None
        self.shown = (
            replace(self.document, parameters=self._iteration[1]) if self._iteration else self.document
        )
        sequence = self.sequence
        source = (self.shown.parameters, *((sequence.observations, sequence.states) if sequence else ()))
        if source != self._results_source:
            self._results_source, self.results = source, self.shown.results(sequence)
            self._stories = {name: story for name, story in self._stories.items() if name == "learning"}
        self._refocus()
        self.changed.emit()

    def _refocus(self) -> None:
        before, driver = self.scene, self.playback.driver
        story, pinned = self.story(driver), self._pinned
        address, stage = None, math.inf
        if story is not None and pinned is None:
            position = self.position(driver)
            address = story.address_at(position)._replace(term=0)
            stage = story.timeline.cell_progress(position) if self.playback.has_grains else 1
        step, source = before.step, (story, address, pinned, self.results)
        if source != self._step_source:
            self._step_source = source
            step = story.step(address) if story is not None and address is not None else self._explain(pinned)
        terms_shown = stage * step.stages if step else math.inf
        self.scene = Scene(self.shown, self.theme, self.formatter, step, terms_shown, before.pointed)
        if step is not before.step or _whole(terms_shown) != _whole(before.terms_shown):
            self.focus_changed.emit()

    def _explain(self, ref: Ref | None) -> Step | None:
        if ref is None or self.results is None:
            return None
        if ref.is_parameter:
            return explain_parameter(self.results, ref) if self.shown.parameters.holds(ref) else None
        story = self.story(_STORY_OF_QUANTITY[ref.quantity]) if ref.quantity in _STORY_OF_QUANTITY else None
        return story.explain(ref) if story else None


def _whole(terms: float) -> float:
    return terms if terms == math.inf else math.ceil(terms)
