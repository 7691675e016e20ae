"""Time across a figure: every column when they fit, and otherwise a scrolling window with an overview."""

import math
from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from hmmstudio.figures.curves import clamp, from_qpoint
from hmmstudio.figures.ink import Ink, Type, text_width

# The overview samples the sequence, so that its cost does not grow with the length.
_OVERVIEW_SAMPLES = 240
# Columns close up this far if that saves scrolling.
_SQUEEZE = 0.84


class TimeAxis:
    OVERVIEW = 22

    def __init__(
        self, span: QRectF, count: int, narrowest: float, widest: float, column_width: float
    ) -> None:
        self.span, self.count = span, count
        room = max(span.width() - column_width, 1)
        fitting = room / max(count - 1, 1)
        self.pitch = clamp(fitting, narrowest * (_SQUEEZE if fitting >= narrowest * _SQUEEZE else 1), widest)
        self.columns_on_show = room / self.pitch
        self.last_scroll = max(count - 1 - self.columns_on_show, 0)
        self.scrolls = self.last_scroll > 1e-6
        self.scroll = 0.0
        self._left = span.left() + column_width / 2 + max(room - self.pitch * (count - 1), 0) / 2

    def look_at(self, t: float, scroll: float | None) -> None:
        """Keep time `t` in view, unless the user has scrolled."""
        self.scroll = clamp(
            t - self.columns_on_show * 0.55 if scroll is None else scroll, 0, self.last_scroll
        )

    def x(self, t: int) -> float:
        return self._left + (t - self.scroll) * self.pitch

    @property
    def visible(self) -> range:
        return range(
            max(math.floor(self.scroll) - 1, 0),
            min(math.ceil(self.scroll + self.columns_on_show) + 2, self.count),
        )

    @property
    def overview(self) -> QRectF:
        return QRectF(
            self.span.left(), self.span.bottom() - self.OVERVIEW + 8, self.span.width(), self.OVERVIEW - 10
        )

    def scroll_for(self, x: float) -> float:
        """The scroll that centres the window on a point of the overview."""
        return (x - self.span.left()) / self.span.width() * self.count - self.columns_on_show / 2

    def paint_overview(self, ink: Ink, length: int, colour_at: Callable[[int], QColor | None]) -> None:
        if not self.scrolls:
            return
        for edge, is_cut in (
            (self.span.left(), self.scroll > 0),
            (self.span.right(), self.scroll < self.last_scroll),
        ):
            if is_cut:
                ink.fade_out(self.span, edge)
        area, samples = self.overview, min(length, _OVERVIEW_SAMPLES)
        ink.shape(area, ink.theme.control, corner=2)
        width = area.width() * length / self.count / samples
        for k in range(samples):
            if (colour := colour_at(k * length // samples)) is not None:
                left, right = round(area.left() + k * width), round(area.left() + (k + 1) * width)
                ink.painter.fillRect(left, round(area.top()), right - left, round(area.height()), colour)
        ink.shape(area, None, ink.theme.border, corner=2)
        unit = area.width() / self.count
        window = QRectF(
            area.left() + self.scroll * unit, area.top(), (self.columns_on_show + 1) * unit, area.height()
        )
        ink.shape(window.adjusted(-3, -3, 3, 3), None, ink.theme.accent, ink.size.stroke, corner=4)


def paint_state_tag(ink: Ink, area: QRectF, state: int) -> None:
    """A state as one link of a path."""
    colour = ink.scene.state_colour(state)
    ink.shape(
        area,
        ink.theme.tint(colour, 0.13),
        colour,
        ink.size.outline,
        corner=min(ink.size.corner, area.height() / 3.5),
    )
    style = Type(round(clamp(area.height() * 0.42, ink.size.small_text, 20)), True)
    name = ink.scene.document.states[state]
    if area.width() < 50 and text_width(name, style) > area.width() - 4:
        name = str(state + 1)
    ink.text(from_qpoint(area.center()), name, style, width=area.width() - 6)
