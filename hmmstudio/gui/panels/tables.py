"""α, β, γ, δ and ψ as tables to read and to copy."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from hmmstudio.core import HMMError
from hmmstudio.figures.curves import clamp
from hmmstudio.figures.ink import Ink
from hmmstudio.figures.result_table import HEAD, ROW, paint_result_table
from hmmstudio.gui.number_style import number_menu_button
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.scrolled_view import ScrolledView
from hmmstudio.gui.state import AppState, Notice
from hmmstudio.gui.widgets import Segmented, menu_button, row
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.stories import StoryName
from hmmstudio.teaching.tables import LETTERS, ResultTable, Tabled

_TABLE_OF: dict[StoryName, Tabled] = {
    "forward": "alpha",
    "backward": "beta",
    "posterior": "gamma",
    "viterbi": "delta",
}
# Writing a number out takes about this many times as long as computing it.
_COST_OF_TEXT = 200


class ResultTableView(ScrolledView):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.quantity: Tabled = "alpha"
        state.focus_changed.connect(self._follow)
        self._followed: Ref | None = None

    def _follow(self) -> None:
        """Bring the row being worked out into view."""
        subject = self.state.scene.subject
        if subject != self._followed and subject is not None and subject.is_cell:
            top, room = subject.t * ROW, self.page.height() - HEAD - ROW
            self.down.setValue(round(clamp(self.down.value(), top - room, top)))
        self._followed = subject

    @property
    def table(self) -> ResultTable | HMMError | None:
        state, results = self.state, self.state.results
        if results is None or not results.length:
            return None
        key = (results, self.quantity, state.formatter)
        return state.derived.get("table", key, partial(ResultTable, *key), (results.n_states, results.length))

    def paint(self, ink: Ink, area: QRectF) -> None:
        if isinstance(table := self.table, ResultTable):
            overflow = paint_result_table(
                ink, self.page, table, complex(self.across.value(), self.down.value())
            )
            self.overflows(overflow.imag, overflow.real)
        else:
            self.overflows(0)
            ink.hint(area, self.state.why_no_story() if table is None else str(table))

    def copy(self, write: Callable[[ResultTable], str] = ResultTable.as_cells) -> None:
        def put(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.state.notify(Notice(_("Copied.")))

        if isinstance(table := self.table, ResultTable):
            self.state.jobs.compute(
                partial(write, table), put, table.results.n_states, table.results.length * _COST_OF_TEXT
            )


class TablesPanel(Panel):
    key = "tables"
    title = Message("Tables")

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = ResultTableView(state)
        self.chooser = Segmented(LETTERS, self.view.quantity, self._choose, "letter")
        self.copier = menu_button(_("Copy"), self._fill_copy_menu)
        bar = row(self.chooser, None, self.copier, number_menu_button(state))
        bar.setContentsMargins(8, 0, 6, 2)
        self.body.addWidget(bar)
        self.body.addWidget(self.view, 1)
        self._driver = state.playback.driver
        state.playback.settings_changed.connect(self._follow_driver)

    def _follow_driver(self) -> None:
        if self._driver != self.state.playback.driver:
            self._driver = self.state.playback.driver
            self._choose(_TABLE_OF.get(self._driver, self.view.quantity))

    def _choose(self, quantity: Tabled) -> None:
        self.chooser.choose(quantity)
        self.view.quantity = quantity
        self.view.update()

    def _fill_copy_menu(self, menu: QMenu) -> None:
        for text, write in (
            (_("For a spreadsheet"), ResultTable.as_cells),
            (_("As LaTeX"), ResultTable.as_latex),
        ):
            menu.addAction(text, partial(self.view.copy, write)).setEnabled(
                isinstance(self.view.table, ResultTable)
            )
