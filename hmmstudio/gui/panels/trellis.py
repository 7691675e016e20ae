"""The forward and Viterbi panels: one trellis figure, told different stories."""

from PySide6.QtCore import QRectF

from hmmstudio.figures.ink import Ink
from hmmstudio.figures.trellis import TrellisFigure
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.playback import StoryName
from hmmstudio.gui.state import AppState
from hmmstudio.gui.time_view import TimeView
from hmmstudio.i18n import Message
from hmmstudio.teaching.story import TrellisStory


class TrellisView(TimeView):
    def __init__(self, state: AppState, story: StoryName) -> None:
        super().__init__(state)
        self.story = story

    def paint(self, ink: Ink, area: QRectF) -> None:
        story, self.axis = self.state.story(self.story), None
        if not isinstance(story, TrellisStory):
            ink.hint(area, self.state.why_no_story())
            return
        position = self.state.position(self.story)
        figure = TrellisFigure(ink, area, story, position, self.first_column, self.state.curtained)
        self.axis = figure.axis
        figure.paint()


class TrellisPanel(Panel):
    story: StoryName

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = TrellisView(state, self.story)
        self.body.addWidget(self.view)


class ForwardPanel(TrellisPanel):
    key = "forward"
    title = Message("Forward trellis")
    story = "forward"


class ViterbiPanel(TrellisPanel):
    key = "viterbi"
    title = Message("Viterbi trellis")
    story = "viterbi"
