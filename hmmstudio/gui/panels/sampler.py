"""The sampler panel: boxes and balls."""

from PySide6.QtCore import QRectF, QSignalBlocker

from hmmstudio.document.limits import MOST_STEPS
from hmmstudio.figures.ink import Ink, Type
from hmmstudio.figures.sampler import SamplerFigure
from hmmstudio.gui import commands
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.state import AppState
from hmmstudio.gui.time_view import TimeView
from hmmstudio.gui.widgets import button, label, number_box
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.sampling import SamplingStory

_CAPTION = 26


class SamplerView(TimeView):
    def paint(self, ink: Ink, area: QRectF) -> None:
        state, self.axis = self.state, None
        if state.results is None:
            ink.hint(area, state.why_no_story())
            return
        told = state.story("sampling")
        story, position = told if isinstance(told, SamplingStory) else None, state.position("sampling")
        if story is None:
            caption = _("Press Draw to watch the model make a sequence.")
        else:
            caption = str(story.step(story.address_at(position)).sentence)
        corner = complex(area.left() + ink.size.margin, area.top() + _CAPTION / 2 - 2)
        ink.text(
            corner,
            caption,
            Type(ink.size.sentence_text),
            ink.theme.muted,
            "left",
            area.width() - 2 * ink.size.margin,
        )
        figure = SamplerFigure(
            ink, area.adjusted(0, _CAPTION, 0, 0), story, position, state.curtained, self.first_column
        )
        self.axis = figure.axis
        figure.paint()


class SamplerPanel(Panel):
    key = "sampler"
    title = Message("Sampler")
    story = "sampling"

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = SamplerView(state)
        self.body.addWidget(self.view)
        self.length = number_box(1, MOST_STEPS, state.sample_length, _("Length"), 6)
        self.seed = number_box(0, 2**31 - 2, state.sample_seed, _("Seed"), 4)
        self.curtain = button(
            _("Curtain"), lambda: state.set_curtained(not state.curtained), tip=_("Hide the states (H)")
        )
        self.curtain.setCheckable(True)
        self.draw = button(
            _("Draw"), lambda: commands.sample(state), "primary", _("Draw a new sample and play it")
        )
        self.tools = [
            label(_("Length"), "muted"),
            self.length,
            label(_("Seed"), "muted"),
            self.seed,
            self.curtain,
            self.draw,
        ]
        for box in (self.length, self.seed):
            box.valueChanged.connect(self._redraw)
            box.returnPressed.connect(self.view.setFocus)
        state.changed.connect(self._show_settings)
        state.playback.starved.connect(self._draw_if_driving)

    def _redraw(self) -> None:
        self.state.sample_length, self.state.sample_seed = self.length.value(), self.seed.value()
        if self.state.sequence is not None and self.state.sequence.seed is not None:
            commands.sample(self.state, fresh=False)

    def _draw_if_driving(self) -> None:
        if self.state.playback.driver == self.story:
            commands.sample(self.state)

    def _show_settings(self) -> None:
        self.curtain.setChecked(self.state.curtained)
        self.draw.setEnabled(self.state.results is not None)
        if self.seed.value() != self.state.sample_seed:
            with QSignalBlocker(self.seed):
                self.seed.setValue(self.state.sample_seed)
