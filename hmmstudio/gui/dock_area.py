"""The docks, and the workspaces that arrange them."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMainWindow, QTabWidget, QWidget

from hmmstudio.gui.dock import Dock
from hmmstudio.gui.panels import PANELS
from hmmstudio.gui.state import AppState
from hmmstudio.gui.workspaces import WORKSPACES, Place

# The lower panels hold a few lines, so they take this share of the height only within these bounds.
_LOWER_SHARE, _LOWER_HEIGHTS = 0.33, (200, 236)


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
        # The panel that was last chosen for each place.
        self._fronts: dict[Place, str] = {}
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
            dock.swap_requested.connect(partial(self._swap, dock))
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
        for key, dock in self.docks.items():
            dock.offer(
                {other: str(self.docks[other].panel.title) for other in WORKSPACES[name].place_of(key)}
            )
        self._drive_what_is_open()
        self.workspace_changed.emit(name)

    def show_panel(self, key: str) -> None:
        """In its usual place, in this workspace if it has one here."""
        name = next(name for name in (self.workspace, *WORKSPACES) if WORKSPACES[name].place_of(key))
        if name != self.workspace:
            self.switch_to(name)
        place = (self.docks[other] for other in WORKSPACES[name].place_of(key))
        self._swap(next((dock for dock in place if not dock.isHidden()), self.docks[key]), key)

    def _swap(self, current: Dock, key: str) -> None:
        """A panel that is already open elsewhere only comes to the front."""
        wanted, was_enlarged = self.docks[key], self._before_enlarging is not None
        self._shrink_back()
        if wanted.isHidden() and wanted is not current:
            was_default = self._is_default
            self._fronts[WORKSPACES[self.workspace].place_of(key)] = key
            wanted.setFloating(current.isFloating())
            if current.isFloating():
                wanted.setGeometry(current.geometry())
            else:
                self.tabifyDockWidget(current, wanted)
            wanted.show()
            current.hide()
            self._is_default = was_default
        wanted.show()
        wanted.raise_()
        if was_enlarged:
            self._toggle_enlarged(wanted)
        if wanted.panel.story is not None:
            self._state.playback.drive(wanted.panel.story)
        self._drive_what_is_open(keep=True)

    def _columns(self) -> tuple[list[Dock], list[Dock]]:
        workspace = WORKSPACES[self.workspace]
        left, right = (
            [self.docks[self._fronts.get(place, place[0])] for place in column]
            for column in (workspace.left, workspace.right)
        )
        return left, right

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
        for place in WORKSPACES[self.workspace].places:
            self._fronts.pop(place, None)
        self._arrange()
        self._drive_what_is_open()

    def _arrange(self) -> None:
        left, right = self._columns()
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
        tops = [column[0] for column in self._columns()]
        self.resizeDocks(
            tops,
            [int(width * workspace.left_share), int(width * (1 - workspace.left_share))],
            Qt.Orientation.Horizontal,
        )
        for column in self._columns():
            heights = [height - lower * (len(column) - 1)] + [lower] * (len(column) - 1)
            self.resizeDocks(column, heights, Qt.Orientation.Vertical)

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

    def _drive_what_is_open(self, keep: bool = False) -> None:
        """The workspace's main panel, unless told to `keep` a driver that is still on show."""
        stories = [
            dock.panel.story for dock in self.docks.values() if dock.panel.story and not dock.isHidden()
        ]
        own = self._columns()[1][0].panel.story
        if stories and not (keep and self._state.playback.driver in stories):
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
