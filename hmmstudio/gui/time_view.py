"""A figure along the time axis, which follows the playhead until the user scrolls it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from hmmstudio.figures.curves import clamp, qpoint
from hmmstudio.figures.time_axis import TimeAxis
from hmmstudio.gui.figure_view import FigureView
from hmmstudio.gui.gestures import Gesture
from hmmstudio.gui.state import AppState


class _Scroll(Gesture):
    """Dragging the overview's window, or the figure itself."""

    def __init__(self, view: "TimeView", axis: TimeAxis, start: complex, on_overview: bool) -> None:
        self._view, self._axis, self._start, self._on_overview = view, axis, start, on_overview

    def click(self) -> None:
        if self._on_overview:
            self.move(self._start, Qt.KeyboardModifier.NoModifier)
        else:
            self._view.state.pin(None)

    def move(self, point: complex, modifiers: Qt.KeyboardModifier) -> None:
        dragged = self._axis.scroll - (point - self._start).real / self._axis.pitch
        self._view.scroll_to(self._axis.scroll_for(point.real) if self._on_overview else dragged)


class TimeView(FigureView):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        # As last painted.
        self.axis: TimeAxis | None = None
        self.first_column: float | None = None
        state.playback.moved.connect(self._follow)

    def _follow(self) -> None:
        self.first_column = None
        self.update()

    def scroll_to(self, column: float) -> None:
        if self.axis is not None:
            self.first_column = clamp(column, 0, self.axis.last_scroll)
            self.update()

    def gesture_at(self, point: complex, event: QMouseEvent) -> Gesture | None:
        if self.axis is None or not self.axis.scrolls or self.ref_at(point):
            return super().gesture_at(point, event)
        return _Scroll(
            self, self.axis, point, self.axis.overview.adjusted(-8, -8, 8, 8).contains(qpoint(point))
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.axis is not None:
            start = self.axis.scroll if self.first_column is None else self.first_column
            self.scroll_to(start - (event.angleDelta().x() or event.angleDelta().y()) / 120)
