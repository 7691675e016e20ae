"""The state that all panels watch: the document on show, its results, the playhead and the highlight."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from hmmstudio import core
from hmmstudio.document.document import Document, Parameters
from hmmstudio.document.problems import Edit
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.figures.scene import Scene
from hmmstudio.figures.theme import LIGHT, Theme
from hmmstudio.gui.derived import Derived
from hmmstudio.gui.history import History
from hmmstudio.gui.jobs import Jobs
from hmmstudio.gui.playback import Playback
from hmmstudio.gui.training import Training
from hmmstudio.i18n import _
from hmmstudio.teaching.learning import LearningStory
from hmmstudio.teaching.numbers import Formatter
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.results import Results
from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.stories import STORIES, StoryName, explain
from hmmstudio.teaching.story import Options, Story


@dataclass(frozen=True)
class Notice:
    text: str
    # A note goes by itself, and a prompt once the user looks at another number.
    kind: Literal["note", "prompt", "question", "error"] = "note"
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
    # A number was clicked.
    pinned = Signal()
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
        self.derived = Derived(self.jobs, self)
        self.options = Options()
        self.sequence_index = 0
        self.sample_length = 5
        # The document, with a training iteration's parameters while one is being looked at.
        self.shown = self.history.document
        self.results: Results | None = None
        self.scene = Scene(self.shown, self.theme)
        self._pinned: Ref | None = None
        self._iteration: tuple[core.Iteration, Parameters] | None = None
        self._results_source: tuple[object, ...] = ()
        self._cell: Ref | None = None
        self._drawn_path: Tokens | None = None
        self._learning: LearningStory | None = None
        self._step_source: object = None

        self.history.changed.connect(self._on_edit)
        self.training.changed.connect(self._on_training)
        self.playback.moved.connect(self._on_move)
        self.jobs.failed.connect(self.report)
        self.derived.arrived.connect(self._refresh)

    @property
    def formatter(self) -> Formatter:
        return self.options.formatter

    @property
    def curtained(self) -> bool:
        return self.options.curtained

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
        self.playback.reset()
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

    def set_options(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self._refresh()

    def toggle_curtain(self) -> None:
        self.set_options(curtained=not self.curtained)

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
        # A cell stays selected while the numbers of its paths are looked at.
        if ref is None or ref.is_cell:
            self._cell = ref
        self._refocus()
        self.pinned.emit()

    def story(self, name: StoryName) -> Story | None:
        """None if there is nothing to tell, or while a worker computes it."""
        told = self._tell(name)
        return told if isinstance(told, Story) else None

    def position(self, name: StoryName) -> float:
        story = self.story(name)
        return 0 if story is None else self.playback.position(name, story.timeline)

    def why_no_story(self, name: StoryName | None = None) -> str:
        if not self.document.states:
            return _("There is no model yet. Add states on the graph, or paste a matrix.")
        if self.results is None:
            return _("Results appear once every row of π, A and B sums to 1.")
        if name is not None and isinstance(reason := self._tell(name), core.HMMError):
            return str(reason)
        if self.results.length or name == "frequencies":
            return _("Computing…")
        if self.sequence:
            return _("Results appear once every observation is one of the model's symbols.")
        return _("Type or click some observations above, or press Sample.")

    def _tell(self, name: StoryName) -> Story | core.HMMError | None:
        if name == "learning":
            return self._learning
        kind, results, options = STORIES[name], self.results, self.options
        if results is None or (kind.needs_observations and not results.length):
            return None
        return self.derived.get(
            name, (results, options), lambda: kind(results, options), kind.workload(results)
        )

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
            self._pinned = self._cell = None
            self.scene = replace(self.scene, pointed=None)
        if not self.training.belongs_to(self.document):
            self.training.discard()
        self._refresh()

    def _on_training(self) -> None:
        self._learning = (
            None if self.training.run is None else LearningStory(self.training.run, self.formatter)
        )
        self._refresh()

    def _on_move(self) -> None:
        self._pinned = self._cell = None
        if self._watched_iteration() is not self.shown_iteration:
            self._refresh()
        else:
            self._refocus()

    def _watched_iteration(self) -> core.Iteration | None:
        story = self._learning
        if story is None or not self.training.is_watched or not self.training.belongs_to(self.document):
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
            self.derived.clear()
        if self._cell and self._cell.t + (self._cell.quantity == "xi") >= (
            self.results.length if self.results else 0
        ):
            self._cell = None
        drawn = None if sequence is None else sequence.path
        if drawn is not self._drawn_path or (
            drawn is not None and self.shown.states != self.scene.document.states
        ):
            path = None if drawn is None else drawn.positions_in(self.shown.states)
            self._drawn_path, self.options = drawn, replace(self.options, own_path=path)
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
        step, source = before.step, (story, address, pinned, self.results, self.options)
        if source != self._step_source or step is None:
            self._step_source = source
            step = story.step(address) if story is not None and address is not None else self._explain(pinned)
        terms_shown = stage * step.stages if step else math.inf
        self.scene = Scene(
            self.shown, self.theme, self.formatter, step, terms_shown, before.pointed, self._cell
        )
        if (
            step is not before.step
            or self._cell != before.cell
            or _whole(terms_shown) != _whole(before.terms_shown)
        ):
            self.focus_changed.emit()

    def _explain(self, ref: Ref | None) -> Step | None:
        """The story that is driving has the first say, so that P(O | λ) is worked out in its own way."""
        if ref is None or self.results is None or (ref.is_parameter and not self.shown.parameters.holds(ref)):
            return None
        story = self.story(self.playback.driver)
        return (story and story.explain(ref)) or explain(ref, self.results, self.options, self.story)


def _whole(terms: float) -> float:
    return terms if terms == math.inf else math.ceil(terms)
