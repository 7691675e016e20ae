"""The forward, backward, posterior and Viterbi panels: one trellis figure, told different stories."""

from PySide6.QtCore import QRectF

from hmmstudio.figures.ink import Ink
from hmmstudio.figures.trellis import TrellisFigure
from hmmstudio.figures.trellis_layout import TrellisLayout
from hmmstudio.gui.number_style import mode_switcher, number_menu_button
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.state import AppState
from hmmstudio.gui.time_view import TimeView
from hmmstudio.i18n import Message
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.stories import STORIES, StoryName
from hmmstudio.teaching.trellis import TrellisStory


class TrellisView(TimeView):
    def __init__(self, state: AppState, story: StoryName) -> None:
        super().__init__(state)
        self.story = story
        # As last painted.
        self.trellis: TrellisLayout | None = None

    def routes(self) -> list[Ref]:
        return []

    def paint(self, ink: Ink, area: QRectF) -> None:
        story, self.axis, self.trellis = self.state.story(self.story), None, None
        if not isinstance(story, TrellisStory):
            ink.hint(area, self.state.why_no_story(self.story))
            return
        figure = TrellisFigure(ink, area, story, self.state.position(self.story), self.first_column)
        self.axis, self.trellis = figure.layout.axis, figure.layout
        figure.paint(self.routes())


class TrellisPanel(Panel):
    story: StoryName
    view_type = TrellisView

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = self.view_type(state, self.story)
        self.body.addWidget(self.view)
        self.tools = [mode_switcher(state, STORIES[self.story].modes), number_menu_button(state)]


class ForwardPanel(TrellisPanel):
    key = story = "forward"
    title = Message("Forward α")


class BackwardPanel(TrellisPanel):
    key = story = "backward"
    title = Message("Backward β")


class PosteriorPanel(TrellisPanel):
    key = story = "posterior"
    title = Message("Posterior γ")


class ViterbiPanel(TrellisPanel):
    key = story = "viterbi"
    title = Message("Viterbi")
