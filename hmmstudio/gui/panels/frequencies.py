"""The sampler's long run: frequencies against A and B."""

from PySide6.QtCore import QRectF

from hmmstudio.figures.frequencies import paint_frequencies
from hmmstudio.figures.ink import Ink
from hmmstudio.figures.working import paint_caption
from hmmstudio.gui.figure_view import FigureView
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.state import AppState
from hmmstudio.gui.widgets import button
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.frequencies import FrequenciesStory


class FrequenciesView(FigureView):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        state.playback.moved.connect(self.update)

    def paint(self, ink: Ink, area: QRectF) -> None:
        story, position = self.state.story("frequencies"), self.state.position("frequencies")
        if not isinstance(story, FrequenciesStory):
            ink.hint(area, self.state.why_no_story("frequencies"))
            return
        step, subject = ink.scene.step, ink.scene.subject
        if step is None or subject is None or subject.quantity not in story.explains:
            step = story.step(story.address_at(position))
        paint_frequencies(ink, paint_caption(ink, area, str(step.sentence), lines=2), story, position)


class FrequenciesPanel(Panel):
    key = story = "frequencies"
    title = Message("Many draws")

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = FrequenciesView(state)
        self.body.addWidget(self.view)
        self.tools = [
            button(_("Draw again"), self._draw, "primary", _("Count a new sample, with the next seed"))
        ]

    def _draw(self) -> None:
        self.state.set_options(seed=self.state.options.seed + 1)
        self.state.playback.drive("frequencies")
        self.state.playback.seek(0)
        self.state.playback.play()
