"""A figure that may be larger than its widget."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from hmmstudio.gui.figure_view import FigureView
from hmmstudio.gui.state import AppState

_BAR = 10


class ScrolledView(FigureView):
    """`paint` reads `down` and `across`, and reports with `overflows` how much did not fit."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.down, self.across = (
            QScrollBar(way, self) for way in (Qt.Orientation.Vertical, Qt.Orientation.Horizontal)
        )
        for bar in (self.down, self.across):
            bar.setSingleStep(16)
            bar.rangeChanged.connect(lambda: self.update())
            bar.setCursor(Qt.CursorShape.ArrowCursor)
            bar.valueChanged.connect(lambda: self.update())
        self.overflows(0)

    @property
    def page(self) -> QRectF:
        """What the lower bar leaves free. The other lies in the margin."""
        return QRectF(self.rect()).adjusted(0, 0, 0, -_BAR * (self.across.maximum() > 0))

    def overflows(self, height: float, width: float = 0) -> None:
        for bar, extra in ((self.down, height), (self.across, width)):
            bar.setMaximum(max(round(extra), 0))
            bar.setVisible(bar.maximum() > 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.down.setGeometry(self.width() - _BAR, 0, _BAR, self.height())
        self.across.setGeometry(0, self.height() - _BAR, self.width() - _BAR, _BAR)
        self.down.setPageStep(self.height())
        self.across.setPageStep(self.width())

    def wheelEvent(self, event: QWheelEvent) -> None:
        is_sideways = abs(event.angleDelta().x()) > abs(event.angleDelta().y()) or not self.down.maximum()
        QApplication.sendEvent(self.across if is_sideways else self.down, event)
