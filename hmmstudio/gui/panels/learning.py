"""The learning panel: start Baum-Welch, watch its curve, and accept or discard the fit."""

import importlib
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from hmmstudio.document import edit_sequences
from hmmstudio.document.sequences import NamedSequence
from hmmstudio.document.setting import MOST_UPDATES
from hmmstudio.gui import commands
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.picture_view import PictureView
from hmmstudio.gui.pictures import PICTURES
from hmmstudio.gui.state import AppState
from hmmstudio.gui.widgets import Segmented, add_choice, button, label, menu_button, number_box, row
from hmmstudio.i18n import Message, _

LEARN_BACK_DRAWS = 5000
_LEARN_BACK_ITERATIONS = 500


class LearningPanel(Panel):
    key = "learning"
    title = Message("Baum-Welch")

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._next_seed = 0
        self.view = PictureView(state, PICTURES[self.key])
        self.view.setAccessibleName(str(self.title))
        self.start_from = Segmented({False: _("This model"), True: _("A random guess")}, False)
        self.uses_all = False
        self.limit = number_box(1, MOST_UPDATES, 100, _("Most updates"), 4)
        self.limit.returnPressed.connect(self.start)
        self.start_button = button(_("Learn"), self._start_or_cancel, "primary")
        self.tools = [
            label(_("From"), "muted"),
            self.start_from,
            label("  " + _("Updates"), "muted"),
            self.limit,
            menu_button(_("Options"), self._fill_options),
            self.start_button,
        ]

        self.status = label(role="muted")
        self.status.setWordWrap(True)
        self.status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.accept = button(_("Accept this fit"), partial(commands.accept_fit, state), "primary")
        self.discard = button(_("Discard"), state.training.discard)
        self._footer = row(self.status, self.discard, self.accept, spacing=6)
        self._footer.setContentsMargins(14, 4, 8, 4)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._invitation())
        self._pages.addWidget(self.view)
        self.setFocusProxy(self.start_button)
        self.body.addWidget(self._pages, 1)
        self.body.addWidget(self._footer)
        state.changed.connect(self._show)
        state.playback.starved.connect(self._start_if_driving)

    def _invitation(self) -> QWidget:
        self.learn_back_button = button(_("Sample it and learn it back"), self.learn_back, "primary")
        self.two_boxes_button = button(_("Try it on two boxes"), self._try_two_boxes, "repair")
        texts = [
            _("Learn improves the model on the current sequence, one update at a time."),
            _(
                "Or draw {count:,} observations from this model, forget it, and learn it back from a random guess. "
                "A model that behaves much like a coin, as three boxes does, cannot be learned back. Two boxes can.",
                count=LEARN_BACK_DRAWS,
            ),
        ]
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setContentsMargins(60, 0, 60, 0)
        layout.setSpacing(14)
        layout.addStretch()
        for text in texts:
            paragraph = label(text, "hint")
            paragraph.setWordWrap(True)
            paragraph.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(paragraph)
        layout.addWidget(row(None, self.learn_back_button, self.two_boxes_button, None, spacing=10))
        layout.addStretch()
        return page

    def _fill_options(self, menu: QMenu) -> None:
        training = self.state.training

        def use_all(uses_all: bool) -> None:
            self.uses_all = uses_all
            self._show()

        add_choice(menu, _("Learn from the current sequence"), not self.uses_all, partial(use_all, False))
        add_choice(menu, _("Learn from all sequences"), self.uses_all, partial(use_all, True))
        menu.addSeparator()
        toggle = partial(setattr, training, "stops_early", not training.stops_early)
        add_choice(menu, _("Stop once it has converged"), training.stops_early, toggle)

    def _sequences(self) -> list[NamedSequence]:
        sequences = self.state.document.sequences if self.uses_all else [self.state.sequence]
        return [sequence for sequence in sequences if sequence]

    def _seed(self) -> int:
        self._next_seed += 1
        return self._next_seed - 1

    def start(self) -> None:
        if self.state.results is not None and self._sequences():
            self._begin(
                self._sequences(), self.limit.value(), self._seed() if self.start_from.chosen else None
            )

    def _begin(
        self, sequences: list[NamedSequence], limit: int, seed: int | None, is_true: bool = False
    ) -> None:
        self.state.history.commit()
        self.state.training.start(self.state.document.parameters, sequences, limit, seed, is_true)
        self.state.playback.drive("learning")
        self.state.playback.rewind_to_end("learning")

    def _start_or_cancel(self) -> None:
        if self.state.training.is_running:
            self.state.training.cancel()
        else:
            self.start()

    def _start_if_driving(self) -> None:
        if self.state.playback.driver == self.story and not self.state.training.is_running:
            self.start()

    def learn_back(self) -> None:
        state, parameters, seed = self.state, self.state.document.parameters, self._seed()
        if parameters.model is None:
            return

        def train_on(sample: NamedSequence) -> None:
            if state.document.parameters is parameters:
                state.edit(
                    _("Sample"), partial(edit_sequences.put_sample, index=state.sequence_index, sample=sample)
                )
                self.start_from.choose(True)
                self.limit.setValue(_LEARN_BACK_ITERATIONS)
                self._begin([sample], _LEARN_BACK_ITERATIONS, seed, is_true=True)

        draw = partial(edit_sequences.draw_sample, parameters.model, LEARN_BACK_DRAWS, seed)
        state.jobs.compute(draw, train_on, len(parameters.states), LEARN_BACK_DRAWS)

    def _try_two_boxes(self) -> None:
        before = self.state.document
        self.state.example_requested.emit("two-boxes")
        if self.state.document is not before:
            self.learn_back()

    def _show(self) -> None:
        state, run = self.state, self.state.training.run
        is_running = state.training.is_running
        self.start_button.setText(_("Cancel") if is_running else _("Learn"))
        self.start_button.setEnabled(is_running or (state.results is not None and bool(self._sequences())))
        self.learn_back_button.setEnabled(state.results is not None)
        self._footer.setVisible(run is not None or is_running)
        self.accept.setEnabled(run is not None and not is_running)
        if run is None:
            self.status.setText(_("Starting…"))
        elif is_running:
            self.status.setText(_("Learning… update {count}", count=len(run.iterations) - 1))
        else:
            self.status.setText(str(run.summary(state.formatter)))
        self._pages.setCurrentIndex(int(run is not None))

    def showEvent(self, event: QShowEvent) -> None:
        # pyqtgraph is slow to import. Better now than between the first two updates.
        importlib.import_module("hmmstudio.figures.learning")
        self.state.training.set_watched(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.state.training.set_watched(False)
