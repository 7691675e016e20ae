"""The main window: workspace tabs, the observation strip, the docks and the transport."""

import sys
from collections.abc import Iterator
from functools import partial
from importlib import resources
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFontDatabase, QGuiApplication, QIcon
from PySide6.QtWidgets import QApplication, QFrame, QMainWindow, QMenu, QVBoxLayout, QWidget

from hmmstudio.figures.theme import DARK, LIGHT
from hmmstudio.gui.actions import build_menus
from hmmstudio.gui.dock_area import DockArea
from hmmstudio.gui.files import Files
from hmmstudio.gui.gallery import Gallery
from hmmstudio.gui.jobs import load_kernels
from hmmstudio.gui.new_model import NewModelDialog
from hmmstudio.gui.notices import Toasts
from hmmstudio.gui.number_style import remembered_formatter
from hmmstudio.gui.state import AppState, Notice
from hmmstudio.gui.strip import ObservationStrip
from hmmstudio.gui.style import apply_theme, style_sheet
from hmmstudio.gui.transport import TransportBar
from hmmstudio.gui.widgets import Segmented, add_choice, button, row
from hmmstudio.gui.workspaces import FIRST_WORKSPACE, WORKSPACES
from hmmstudio.i18n import _

_PREFERRED_SIZE = QSize(1600, 960)
# Long enough for the first paint to have both cores to itself.
_WARM_UP_DELAY_MILLISECONDS = 400


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        QApplication.setStyle("Fusion")
        self.state = state = AppState(self)
        state.set_options(formatter=remembered_formatter())
        self._apply_theme()
        self.files = Files(state, self)
        self.area = DockArea(state)
        self.commands = build_menus(self)
        self.tabs = Segmented(
            {name: str(space.title) for name, space in WORKSPACES.items()},
            FIRST_WORKSPACE,
            self.area.switch_to,
            "tab",
        )
        self.strip = ObservationStrip(state, self.files.ask_to_import)
        self.transport = TransportBar(state, self.commands)
        self._lay_out()
        self.toasts = Toasts(state, self.area)
        self._has_named_font = False

        self.files.panel_wanted.connect(self.area.show_panel)
        self.area.workspace_changed.connect(self.tabs.choose)
        state.history.changed.connect(self._label_undo)
        state.history.stack.indexChanged.connect(self._label_undo)
        state.history.changed.connect(self._check_chinese_font, Qt.ConnectionType.QueuedConnection)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setWindowIcon(QIcon(str(resources.files("hmmstudio.resources") / "icon.svg")))
        geometry = QSettings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_PREFERRED_SIZE.boundedTo(self.screen().availableSize()))
        self.area.switch_to(FIRST_WORKSPACE)
        self.setFocus()

    def _lay_out(self) -> None:
        gap = self.state.theme.size.gap
        shortcuts = [
            button(text, self.commands[key].trigger, "quiet", self.commands[key].toolTip())
            for key, text in (("new", _("New model")), ("examples", _("Examples")))
        ]
        top = row(self.tabs, None, *shortcuts, spacing=gap, into=QFrame())
        top.setObjectName("bar")
        top.setContentsMargins(2 * gap, 0, 2 * gap, 0)
        middle = QVBoxLayout()
        middle.setContentsMargins(gap + 2, gap, gap + 2, gap)
        middle.setSpacing(gap)
        middle.addWidget(self.strip)
        middle.addWidget(self.area, 1)
        centre = QWidget()
        self.setCentralWidget(centre)
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(top)
        column.addLayout(middle, 1)
        column.addWidget(self.transport)

    def after_launch(self) -> None:
        """What a real launch does once the window is up."""

        def warm_up() -> Iterator[None]:
            load_kernels()
            yield

        # Painting takes and drops the GIL often, and would wait out a worker's whole turn each time.
        sys.setswitchinterval(0.0002)
        QTimer.singleShot(0, self, self.files.offer_recovery)
        QTimer.singleShot(
            _WARM_UP_DELAY_MILLISECONDS, self, lambda: self.state.jobs.start(warm_up, lambda _nothing: None)
        )

    def show_gallery(self) -> None:
        Gallery(self.state, self).open()

    def ask_for_new_model(self) -> None:
        NewModelDialog(self, self.files.start).open()

    def fill_theme_menu(self, menu: QMenu) -> None:
        def choose(name: str) -> None:
            QSettings().setValue("theme", name)
            self._apply_theme()

        for name, text in (("system", _("As the system")), ("light", _("Light")), ("dark", _("Dark"))):
            add_choice(menu, text, QSettings().value("theme", "system") == name, partial(choose, name))

    def _apply_theme(self) -> None:
        system = DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        theme = {"light": LIGHT, "dark": DARK}.get(str(QSettings().value("theme")), system)
        apply_theme(theme)
        self.setStyleSheet(style_sheet(theme))
        self.state.set_theme(theme)

    def _label_undo(self) -> None:
        stack, undo, redo = self.state.history.stack, self.commands["undo"], self.commands["redo"]
        undo.setText(_("Undo: {edit}", edit=stack.undoText()) if stack.canUndo() else _("Undo"))
        redo.setText(_("Redo: {edit}", edit=stack.redoText()) if stack.canRedo() else _("Redo"))
        undo.setEnabled(stack.canUndo() or self.state.history.is_modified)
        redo.setEnabled(stack.canRedo())

    def _check_chinese_font(self) -> None:
        names = "".join((*self.state.document.states, *self.state.document.symbols[:100]))
        if not self._has_named_font and any("一" <= character <= "鿿" for character in names):
            self._has_named_font = True
            if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
                text = _("No Chinese font is installed. On Debian or Ubuntu: sudo apt install fonts-noto-cjk")
                self.state.notify(Notice(text, "question", outlasts_edits=True))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                # After the drop has returned, so that a question does not hold up the file manager.
                QTimer.singleShot(0, self, partial(self.files.take, Path(url.toLocalFile())))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.area.remember()
        self.state.playback.pause()
        self.files.autosave.clear()
        self.state.jobs.shut_down()
        for dock in self.area.docks.values():
            if dock.isFloating():
                dock.hide()
