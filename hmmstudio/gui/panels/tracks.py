"""The panels that lay results along the time axis: filtering and forecasting, and the decoders."""

from PySide6.QtCore import QRectF

from hmmstudio.figures.beliefs import BeliefsFigure
from hmmstudio.figures.decoders import DecodersFigure
from hmmstudio.figures.ink import Ink
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.state import AppState
from hmmstudio.gui.time_view import TimeView
from hmmstudio.gui.widgets import label, number_box
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.beliefs import MOST_STEPS_AHEAD, BeliefsStory
from hmmstudio.teaching.decoders import DecodersStory
from hmmstudio.teaching.stories import StoryName


class TracksView(TimeView):
    def __init__(self, state: AppState, story: StoryName) -> None:
        super().__init__(state)
        self._story = story

    def paint(self, ink: Ink, area: QRectF) -> None:
        story, position, self.axis = self.state.story(self._story), self.state.position(self._story), None
        figure: BeliefsFigure | DecodersFigure
        if isinstance(story, BeliefsStory):
            figure = BeliefsFigure(ink, area, story, position, self.first_column)
        elif isinstance(story, DecodersStory):
            figure = DecodersFigure(ink, area, story, position, self.first_column)
        else:
            ink.hint(area, self.state.why_no_story(self._story))
            return
        self.axis = figure.axis
        figure.paint()


class ForecastPanel(Panel):
    key = story = "forecast"
    title = Message("Forecast")

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = TracksView(state, "forecast")
        self.body.addWidget(self.view)
        self.horizon = number_box(0, MOST_STEPS_AHEAD, state.options.horizon, _("Steps ahead"), 3)
        self.horizon.valueChanged.connect(lambda steps: state.set_options(horizon=steps))
        self.horizon.returnPressed.connect(self.view.setFocus)
        self.tools = [label(_("Steps ahead"), "muted"), self.horizon]


class DecodersPanel(Panel):
    key = story = "decoders"
    title = Message("Decoders")

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = TracksView(state, "decoders")
        self.body.addWidget(self.view)
