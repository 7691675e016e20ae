"""The Working panel: where the number in focus came from."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QGuiApplication, QWheelEvent

from hmmstudio.figures.curves import clamp
from hmmstudio.figures.ink import Ink
from hmmstudio.figures.working import paint_working
from hmmstudio.gui.figure_view import FigureView
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.state import AppState, Notice
from hmmstudio.gui.widgets import button
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.latex import step_as_latex
from hmmstudio.teaching.working import write_out


class WorkingView(FigureView):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._offset = 0.0
        self._overflow = 0.0

    def paint(self, ink: Ink, area: QRectF) -> None:
        if ink.scene.step is None:
            ink.hint(area, _("Click any number to see where it comes from."))
            return
        self._overflow = max(
            paint_working(ink, area.translated(0, -self._offset), ink.scene.step) - area.height(), 0
        )
        if self._offset > self._overflow:
            self._offset = self._overflow
            self.update()
        if self._overflow:
            share = area.height() / (area.height() + self._overflow)
            ink.shape(
                QRectF(area.right() - 8, self._offset * share, 5, area.height() * share), ink.theme.edge
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._offset = clamp(self._offset - event.angleDelta().y() / 4, 0, self._overflow)
        self.update()


class WorkingPanel(Panel):
    key = "working"
    title = Message("Working")

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = WorkingView(state)
        self.body.addWidget(self.view)
        self._copy = button(_("Copy LaTeX"), self.copy_latex)
        self.tools = [self._copy]
        state.focus_changed.connect(self._enable)

    def _enable(self) -> None:
        self._copy.setEnabled(self.state.scene.step is not None)

    def copy_latex(self) -> None:
        scene = self.state.scene
        if scene.step is not None:
            working = write_out(scene.step, scene.document.symbols, scene.formatter)
            QGuiApplication.clipboard().setText(step_as_latex(scene.step, working))
            self.state.notify(Notice(_("Copied.")))
