"""The log-likelihood against the iterations. Dragging across it scrubs."""

import math

import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from hmmstudio.figures.theme import font
from hmmstudio.gui.state import AppState
from hmmstudio.i18n import _

_MOST_DOTS = 60


class _WholeNumberAxis(pyqtgraph.AxisItem):  # type: ignore[misc]
    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        rough = max((maxVal - minVal) / max(size / 80, 1), 1)
        power = 10 ** math.floor(math.log10(rough))
        return [(next(step * power for step in (1, 2, 5, 10) if step * power >= rough), 0)]


class LearningPlot(pyqtgraph.PlotWidget):  # type: ignore[misc]
    def __init__(self, state: AppState) -> None:
        super().__init__(enableMenu=False, axisItems={"bottom": _WholeNumberAxis("bottom")})
        self._state = state
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.getPlotItem().setContentsMargins(8, 6, 18, 2)
        self.getAxis("left").setStyle(maxTickLevel=0)
        self.getAxis("left").enableAutoSIPrefix(False)
        self.getAxis("bottom").enableAutoSIPrefix(False)
        self.showGrid(y=True, alpha=0.5)
        self._truth = pyqtgraph.InfiniteLine(angle=0)
        self._truth_label = pyqtgraph.TextItem(_("the true model"), anchor=(0, 1))
        self._ahead, self.curve = (
            pyqtgraph.PlotDataItem(antialias=True),
            pyqtgraph.PlotDataItem(antialias=True),
        )
        self._marker = pyqtgraph.ScatterPlotItem(antialias=True, size=14)
        self._readout = pyqtgraph.TextItem()
        for item in (self._truth, self._truth_label, self._ahead, self.curve, self._marker, self._readout):
            self.addItem(item, ignoreBounds=True)
        state.theme_changed.connect(self._dress)
        state.changed.connect(self._show)
        self._dress()

    def _dress(self) -> None:
        theme = self._state.theme
        self.setBackground(theme.card)
        for side, title in (("left", "ln P(O | λ)"), ("bottom", _("update"))):
            axis = self.getAxis(side)
            axis.setPen(theme.edge)
            axis.setTextPen(theme.muted)
            axis.setTickFont(font(theme.size.text))
            axis.setLabel(title, color=theme.muted.name())
            axis.label.setFont(font(theme.size.text))
        self._truth.setPen(
            pyqtgraph.mkPen(theme.colour("green"), width=theme.size.outline, style=Qt.PenStyle.DashLine)
        )
        for text, colour in ((self._truth_label, theme.colour("green")), (self._readout, theme.accent)):
            text.setColor(colour)
            text.setFont(font(theme.size.strong_text, True))
        self._ahead.setPen(pyqtgraph.mkPen(theme.faint, width=theme.size.stroke))
        self.curve.setPen(pyqtgraph.mkPen(theme.accent, width=theme.size.stroke + 0.5))
        self._show()

    def _show(self) -> None:
        run, shown, theme = self._state.training.run, self._state.shown_iteration, self._state.theme
        if run is None or shown is None:
            return
        values, truth = [iteration.log_likelihood for iteration in run.iterations], run.true_log_likelihood
        last = max(len(values) - 1, 1)
        self._ahead.setData(range(shown.index, len(values)), values[shown.index :])
        dots = "o" if len(values) <= _MOST_DOTS else None
        self.curve.setData(
            values[: shown.index + 1], symbol=dots, symbolSize=6, symbolBrush=theme.accent, symbolPen=None
        )
        self._marker.setData(
            [shown.index],
            [shown.log_likelihood],
            brush=theme.accent,
            pen=pyqtgraph.mkPen(theme.card, width=2),
        )
        self._truth.setVisible(truth is not None)
        self._truth_label.setVisible(truth is not None)
        if truth is not None:
            self._truth.setValue(truth)
            self._truth_label.setPos(0, truth)
            values.append(truth)
        low, high = min(values), max(values)
        margin = max((high - low) * 0.13, 1e-3)
        self.setRange(xRange=(-0.015 * last, 1.015 * last), yRange=(low - margin, high + margin), padding=0)
        # The curve only rises, so there is always room below it to the right, or above it to the left.
        self._readout.setAnchor((1, 1.15) if shown.index > 0.8 * last else (-0.08, -0.1))
        self._readout.setText(self._state.formatter.log(shown.log_likelihood))
        self._readout.setPos(shown.index, shown.log_likelihood)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            point = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
            self._state.playback.drive("learning")
            self._state.playback.seek(round(point.x()))
