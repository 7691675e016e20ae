"""The log-likelihood against the updates. pyqtgraph lays out the axes off screen, and any painter can take them."""

import math
from collections.abc import Callable
from functools import cache

import pyqtgraph
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QApplication

from hmmstudio.figures.curves import box_around, clamp, from_qpoint
from hmmstudio.figures.ink import Ink, Type, text_width
from hmmstudio.figures.theme import font
from hmmstudio.i18n import _
from hmmstudio.teaching.learning import Run
from hmmstudio.teaching.numbers import Number
from hmmstudio.teaching.refs import Ref

_MOST_DOTS = 60
_TITLE = 22


class _WholeNumberAxis(pyqtgraph.AxisItem):  # type: ignore[misc]
    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        rough = max((maxVal - minVal) / max(size / 80, 1), 1)
        power = 10 ** math.floor(math.log10(rough))
        return [(next(step * power for step in (1, 2, 5, 10) if step * power >= rough), 0)]


class _Plot(pyqtgraph.PlotWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(enableMenu=False, axisItems={"bottom": _WholeNumberAxis("bottom")}, background=None)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.hideButtons()
        self.getAxis("left").setStyle(maxTickLevel=0)
        self.showGrid(y=True, alpha=0.5)

    def lay_out(self, ink: Ink, area: QRectF, last: int, low: float, high: float) -> None:
        # Its pens are measured in the device's own pixels.
        theme, pixel = (
            ink.theme,
            ink.painter.worldTransform().m11() * ink.painter.device().devicePixelRatioF(),
        )
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(theme.edge, width=pixel * ink.size.hairline)
            axis.setTextPen(theme.muted)
            axis.setTickFont(font(ink.size.text))
        decimals = "." + "0" * math.ceil(1 - math.log10(high - low)) if high - low < 10 else ""
        self.getAxis("left").setWidth(text_width(f"-{max(-low, 1):.0f}{decimals}", Type(ink.size.text)) + 14)
        self.getAxis("bottom").setHeight(ink.size.text + 10)
        self.setRange(xRange=(-0.02 * last, 1.06 * last), yRange=(low, high), padding=0)
        self.getPlotItem().setGeometry(QRectF(QPointF(), area.size()))
        self.getPlotItem().layout.activate()
        self.scene().prepareForPaint()


@cache
def _plot() -> _Plot:
    assert QApplication.instance() is not None
    return _Plot()


def paint_learning(ink: Ink, area: QRectF, run: Run, shown: int) -> Callable[[complex], float]:
    """Returns the way from a point to its update."""
    theme, plot, style = ink.theme, _plot(), Type(ink.size.strong_text, True)
    area = area.adjusted(ink.size.gap, _TITLE, -ink.size.margin, -_TITLE + 4)
    values, truth = [iteration.log_likelihood for iteration in run.iterations], run.true_log_likelihood
    levels = values if truth is None else [*values, truth]
    margin = max((max(levels) - min(levels)) * 0.15, 1e-3)
    plot.lay_out(ink, area, max(len(values) - 1, 1), min(levels) - margin, max(levels) + margin)
    ink.painter.save()
    plot.scene().render(ink.painter, area, QRectF(QPointF(), area.size()))
    ink.painter.restore()
    box, corner = plot.getViewBox(), from_qpoint(area.topLeft())
    origin, unit = (from_qpoint(box.mapViewToScene(QPointF(k, values[0] + k))) + corner for k in (0, 1))

    def point(update: float, value: float) -> complex:
        return origin + complex(update * (unit - origin).real, (value - values[0]) * (unit - origin).imag)

    ink.text(
        complex(area.left() + 4, area.top() - 10), "ln P(O | λ)", Type(ink.size.text), theme.muted, "left"
    )
    ink.text(complex(area.center().x(), area.bottom() + 7), _("update"), Type(ink.size.text), theme.muted)
    if truth is not None:
        start = point(0, truth)
        ink.lines(
            [(start, complex(area.right(), start.imag))], theme.colour("green"), ink.size.outline, dashed=True
        )
        ink.text(start + complex(4, -12), _("the true model"), style, theme.colour("green"), "left")
    # pyqtgraph's own curve needs a pen that ignores the plot's scale, which many SVG viewers lack.
    stride = len(values) // 1000 + 1
    for first, last, colour in ((shown, len(values) - 1, theme.faint), (0, shown, theme.accent)):
        ink.polyline(
            [point(k, values[k]) for k in (*range(first, last, stride), last)], colour, ink.size.stroke + 0.4
        )
    for update in range(shown if len(values) <= _MOST_DOTS else 0):
        ink.dot(point(update, values[update]), 3, theme.accent)
    here = point(shown, values[shown])
    ink.shape(box_around(here, 14, 14), theme.accent, theme.card, 2)
    # The curve only rises, so there is always room below it to the right.
    text = ink.scene.formatter(Number(values[shown], Ref("likelihood"), form="log"))
    left = clamp(here.real + 8, area.left(), area.right() - text_width(text, style))
    ink.text(
        complex(left, here.imag + (18 if left > here.real or shown == 0 else -18)),
        text,
        style,
        theme.accent,
        "left",
    )
    return lambda at: (at - origin).real / (unit - origin).real
