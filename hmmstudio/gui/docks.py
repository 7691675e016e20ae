"""Real docks that look like cards, and the workspaces that arrange them."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QByteArray, QEvent, QObject, QRectF, QSettings, Qt, Signal
from PySide6.QtGui import QCloseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSizePolicy, QTabWidget, QWidget

from hmmstudio.figures.ink import Ink
from hmmstudio.gui.panels import PANELS
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.state import AppState
from hmmstudio.gui.widgets import IconButton, label, row
from hmmstudio.i18n import Message, _


@dataclass(frozen=True)
class Workspace:
    title: Message
    # Two columns of panels, by key, each from top to bottom.
    left: tuple[str, ...]
    right: tuple[str, ...]
    left_share: float = 0.36


WORKSPACES = {
    "model": Workspace(Message("Model"), ("graph", "parameters"), ("sampler",), 0.46),
    "evaluate": Workspace(Message("Evaluate"), ("graph", "parameters"), ("forward", "working")),
    "decode": Workspace(Message("Decode"), ("graph", "parameters"), ("viterbi", "working")),
    "learn": Workspace(Message("Learn"), ("graph", "parameters"), ("learning", "working")),
}
FIRST_WORKSPACE = "evaluate"
# The lower panels hold a few lines, so they take this share of the height only within these bounds.
_LOWER_SHARE, _LOWER_HEIGHTS = 0.33, (200, 236)


class Dock(QDockWidget):
    closed = Signal()
    enlarge_requested = Signal()

    def __init__(self, panel: Panel) -> None:
        super().__init__(str(panel.title))
        self.panel = panel
        self.setObjectName(panel.key)
        self.setWidget(panel)
        self.badge = label(role="warning")
        self.badge.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        closer = IconButton(
            panel.state, "close", _("Close this panel. The View menu opens it again."), self.close, size=14
        )
        self.enlarger = IconButton(
            panel.state,
            "arrow-expand",
            _("Fill the window, or go back"),
            self.enlarge_requested.emit,
            size=14,
        )
        title = label(str(panel.title), "title")
        bar = row(title, self.badge, *panel.tools, row(self.enlarger, closer, spacing=0), spacing=6)
        bar.layout().setContentsMargins(15, 8, 8, 4)  # type: ignore[union-attr]
        bar.layout().setStretchFactor(self.badge, 1)  # type: ignore[union-attr]
        self.setTitleBarWidget(bar)
        panel.state.changed.connect(self._show_badge)

    def _show_badge(self) -> None:
        """Says so whenever the numbers on show are not simply the document's."""
        state, text = self.panel.state, ""
        if state.shown_iteration is not None:
            if not self.panel.shows_results:
                text = _("Update {index}, not yet accepted", index=state.shown_iteration.index)
        elif self.panel.shows_results and state.results is not None and state.document.parameters.has_drafts:
            text = _("For the previous values")
        self.badge.setText(text)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.panel.state.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.window)
            card = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            Ink(painter, self.panel.state.scene).shape(
                card, theme.card, theme.border, corner=theme.size.corner
            )


class DockArea(QMainWindow):
    workspace_changed = Signal(str)

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.workspace = ""
        # Until the user rearranges a workspace, it keeps its proportions as the window changes size.
        self._is_default = False
        # While one panel fills the window: the arrangement to go back to, and whether that was the default.
        self._before_enlarging: tuple[QByteArray, bool] | None = None
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.docks = {panel.key: Dock(panel(state)) for panel in PANELS}
        for dock in self.docks.values():
            self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
            dock.hide()
            for signal in (
                dock.toggleViewAction().triggered,
                dock.closed,
                dock.topLevelChanged,
                dock.dockLocationChanged,
            ):
                signal.connect(self._on_rearranged)
            dock.enlarge_requested.connect(partial(self._toggle_enlarged, dock))
        self._drive_on_click = _DriveOnClick(state, self)
        for dock in self.docks.values():
            if dock.panel.story is not None:
                for widget in (dock, *dock.findChildren(QWidget)):
                    widget.installEventFilter(self._drive_on_click)

    def switch_to(self, name: str) -> None:
        self.remember()
        self.workspace = name
        saved = QSettings().value(f"workspaces/{name}")
        self._arrange()
        if isinstance(saved, QByteArray) and self.restoreState(saved):
            self._is_default = False
        self._drive_what_is_open()
        self.workspace_changed.emit(name)

    def _toggle_enlarged(self, dock: Dock) -> None:
        if self._before_enlarging is not None:
            self._shrink_back()
            return
        self._before_enlarging, self._is_default = (self.saveState(), self._is_default), False
        dock.setFloating(False)
        dock.enlarger.show_icon("arrow-collapse")
        for other in self.docks.values():
            other.setVisible(other is dock)

    def _shrink_back(self) -> None:
        if self._before_enlarging is not None:
            (arrangement, was_default), self._before_enlarging = self._before_enlarging, None
            self.restoreState(arrangement)
            self._is_default = was_default
            for dock in self.docks.values():
                dock.enlarger.show_icon("arrow-expand")

    def remember(self) -> None:
        self._shrink_back()
        if self.workspace and not self._is_default:
            QSettings().setValue(f"workspaces/{self.workspace}", self.saveState())

    def reset(self) -> None:
        self._shrink_back()
        QSettings().remove(f"workspaces/{self.workspace}")
        self._arrange()
        self._drive_what_is_open()

    def _arrange(self) -> None:
        workspace = WORKSPACES[self.workspace]
        left, right = ([self.docks[key] for key in column] for column in (workspace.left, workspace.right))
        for dock in self.docks.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, left[0])
        self.splitDockWidget(left[0], right[0], Qt.Orientation.Horizontal)
        for column in (left, right):
            for above, below in pairwise(column):
                self.splitDockWidget(above, below, Qt.Orientation.Vertical)
        for dock in self.docks.values():
            if dock in left + right:
                dock.show()
            else:
                # Closed, but with a place to open in.
                self.splitDockWidget(right[0], dock, Qt.Orientation.Vertical)
                dock.hide()
        self._is_default = True
        self._proportion()

    def _proportion(self) -> None:
        workspace = WORKSPACES[self.workspace]
        width, height = self.width(), self.height()
        lower = int(min(max(height * _LOWER_SHARE, _LOWER_HEIGHTS[0]), _LOWER_HEIGHTS[1]))
        tops = [self.docks[workspace.left[0]], self.docks[workspace.right[0]]]
        self.resizeDocks(
            tops,
            [int(width * workspace.left_share), int(width * (1 - workspace.left_share))],
            Qt.Orientation.Horizontal,
        )
        for column in (workspace.left, workspace.right):
            heights = [height - lower * (len(column) - 1)] + [lower] * (len(column) - 1)
            self.resizeDocks([self.docks[key] for key in column], heights, Qt.Orientation.Vertical)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_default:
            self._proportion()

    def event(self, event: QEvent) -> bool:
        # The only presses that reach the area itself are on the separators between docks.
        if event.type() == QEvent.Type.MouseButtonPress:
            self._is_default = False
        return super().event(event)

    def _on_rearranged(self) -> None:
        self._is_default = False

    def _drive_what_is_open(self) -> None:
        stories = [
            dock.panel.story for dock in self.docks.values() if dock.panel.story and not dock.isHidden()
        ]
        own = self.docks[WORKSPACES[self.workspace].right[0]].panel.story
        if stories:
            self._state.playback.drive(own if own in stories else stories[0])


class _DriveOnClick(QObject):
    """The transport drives the animated panel that was last clicked."""

    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            dock: QObject | None = watched
            while dock is not None and not isinstance(dock, Dock):
                dock = dock.parent()
            if dock is not None and dock.panel.story is not None:
                self._state.playback.drive(dock.panel.story)
        return False
