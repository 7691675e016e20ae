"""The Working panel: where the number in focus came from."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QGuiApplication

from hmmstudio.figures.ink import Ink
from hmmstudio.figures.typesetting import is_typeset, typeset
from hmmstudio.figures.working import paint_working
from hmmstudio.gui.number_style import number_menu_button
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.scrolled_view import ScrolledView
from hmmstudio.gui.state import AppState, Notice
from hmmstudio.gui.widgets import button
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.latex import working_as_latex
from hmmstudio.teaching.notation import in_notation
from hmmstudio.teaching.working import write_out


class WorkingView(ScrolledView):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._requested: set[str] = set()

    def paint(self, ink: Ink, area: QRectF) -> None:
        step = ink.scene.step
        if step is None:
            ink.hint(area, _("Click any number to see where it comes from."))
            self.overflows(0)
            return
        latex = in_notation(step.formula, ink.scene.formatter.notation)
        is_ready = is_typeset(latex)
        if not is_ready and latex not in self._requested:
            # On a worker, so that the animation does not stumble at each new kind of step.
            self._requested.add(latex)
            self.state.jobs.start(lambda: [typeset(latex)], lambda _svg: self.update())
        self.overflows(
            paint_working(ink, area.translated(0, -self.down.value()), step, is_ready) - area.height()
        )


class WorkingPanel(Panel):
    key = "working"
    title = Message("Working")

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = WorkingView(state)
        self.body.addWidget(self.view)
        self._copy = button(_("Copy LaTeX"), self.copy_latex)
        self.tools = [self._copy, number_menu_button(state)]
        state.focus_changed.connect(self._enable)

    def _enable(self) -> None:
        self._copy.setEnabled(self.state.scene.step is not None)

    def copy_latex(self) -> None:
        scene = self.state.scene
        if scene.step is not None:
            working = write_out(scene.step, scene.document.symbols, scene.formatter)
            QGuiApplication.clipboard().setText(working_as_latex(working))
            self.state.notify(Notice(_("Copied.")))
