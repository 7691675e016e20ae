"""Importing: a preview in which the guesses can be corrected, and the way on to a fitted model."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QProgressBar,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from hmmstudio import core
from hmmstudio.document import edit_sequences, importing
from hmmstudio.document.document import Document
from hmmstudio.document.fitting import Fitted, Recipe, fit_sequences
from hmmstudio.document.importing import NO_COLUMN, ImportOptions, Preview
from hmmstudio.gui import commands, learning_commands
from hmmstudio.gui.jobs import Job, load_kernels
from hmmstudio.gui.notice import Notice
from hmmstudio.gui.state import AppState
from hmmstudio.gui.widgets import Dialog, Segmented, label, number_box, row
from hmmstudio.i18n import _

Goal = Literal["add", "learn", "count", "chain"]

_OPTIONS_ACROSS = 4
_MOST_NOTES = 3


def _fields() -> dict[str, tuple[str, str, Mapping[Any, str]]]:
    """For each option: its field of `Choices`, its caption, and the words for its values."""
    formats = {
        "table": _("Table"),
        "xlsx": _("Excel workbook"),
        "text": _("Text, as one sequence"),
        "lines": _("Text, a sequence to a line"),
        "fasta": "FASTA",
        "conllu": "CoNLL-U",
        "tagged": _("word/TAG"),
        "segmented": _("Words between spaces, as B, M, E, S"),
    }
    none = {NO_COLUMN: _("None")}
    tokens = {
        None: _("As the model's symbols"),
        "characters": _("Characters"),
        "letters": _("Letters"),
        "words": _("Words"),
    }
    return {
        "format": ("formats", _("Format"), formats),
        "encoding": ("encodings", _("Encoding"), {}),
        "sheet": ("sheets", _("Sheet"), {}),
        "header": ("header", _("First row"), {True: _("Headings"), False: _("Data")}),
        "column": ("columns", _("Observations"), {}),
        "labels": ("labels", _("Known states"), none),
        "ids": ("ids", _("Sequence ids"), none),
        "tokens": ("tokens", _("Each step is"), tokens),
        "empty_rows": (
            "empty_rows",
            _("Empty rows"),
            {"skip": _("Skip them"), "missing": _("Missing"), "break": _("Start a new sequence")},
        ),
        "kind": ("kinds", _("Emissions"), commands.kind_names()),
    }


class ImportDialog(Dialog):
    """`start` is given the fitted document, and says whether it took it."""

    def __init__(
        self, state: AppState, path: Path, parent: QWidget, start: Callable[[Document], bool]
    ) -> None:
        super().__init__(parent, _("Import {file}", file=path.name))
        self._state, self._path, self._start = state, path, start
        self._asked = ImportOptions()
        self._job: Job[Any] | None = None
        self.found: Preview | None = None
        self._is_goal_chosen = False

        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(12)
        self.boxes: dict[str, QComboBox] = {}
        self._captions = {
            name: label(caption, "muted") for name, (_field, caption, _words) in _fields().items()
        }
        for name, caption in self._captions.items():
            self.boxes[name] = box = QComboBox()
            box.setAccessibleName(caption.text())
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(partial(self._correct, name))
        self.table = QTableWidget()
        self.table.setAccessibleName(_("The first rows"))
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.verticalHeader().setDefaultSectionSize(24)
        self.summary, self.notes = label(_("Reading…"), "title"), label(role="muted")
        for each in (self.summary, self.notes):
            each.setWordWrap(True)
        goals: dict[Goal, str] = {
            "add": _("Add to this model"),
            "learn": _("Learn hidden states"),
            "count": _("Count the known states"),
            "chain": _("Count a plain chain"),
        }
        self.goal = Segmented[Goal](goals, "add" if state.document.states else "learn", self._choose_goal)
        self.n_states, self.order = (
            number_box(1, 100, 2, _("States, N"), 3),
            number_box(1, core.MOST_ORDER, 1, _("Order"), 3),
        )
        self._sizes = {
            "learn": row(label(_("States, N"), "muted"), self.n_states),
            "chain": row(label(_("Order"), "muted"), self.order),
        }
        self.progress = QProgressBar(maximum=100, textVisible=False)
        self.cancel, self.go = QPushButton(_("Cancel")), QPushButton()
        self.cancel.clicked.connect(self.reject)
        self.go.clicked.connect(self._go)
        self.cancel.setAutoDefault(False)
        self.go.setDefault(True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 14, 18, 14)
        layout.setSpacing(9)
        layout.addLayout(self._grid)
        for widget in (
            self.table,
            self.summary,
            self.notes,
            self.progress,
            row(self.goal, *self._sizes.values(), None, self.cancel, self.go, spacing=8),
        ):
            layout.addWidget(widget)
        self.resize(min(940, parent.width() - 30), min(620, parent.height() - 30))
        self.finished.connect(self._stop)
        self._read()

    def _stop(self) -> None:
        if self._job is not None:
            self._job.cancel()
        importing.release()

    def _run(self, work: Callable[[], Iterator[Any]], on_item: Callable[[Any], None]) -> None:
        if self._job is not None:
            self._job.cancel()
        self._job = self._state.jobs.start(work, on_item, on_error=self._fail)
        self.go.setEnabled(False)

    def _fail(self, error: core.HMMError) -> None:
        self._show_goal()
        self.notes.setText(str(error))

    def _read(self) -> None:
        is_adding = self.goal.chosen == "add"
        document, asked = (
            (self._state.document, replace(self._asked, kind=None))
            if is_adding
            else (Document(), self._asked)
        )
        self.found = None
        self._show_goal()
        self._run(lambda: iter([importing.preview(self._path, document, asked)]), self._show)

    def _correct(self, name: str, index: int) -> None:
        value = self.boxes[name].itemData(index)
        # What was chosen for one format or sheet means nothing in another.
        kept = (
            ImportOptions(encoding=self._asked.encoding)
            if name in ("format", "sheet", "header")
            else self._asked
        )
        kept = kept if name == "format" else replace(kept, format=self._asked.format, sheet=self._asked.sheet)
        self._asked = replace(kept, **{name: value})
        self._read()

    def _choose_goal(self, goal: Goal) -> None:
        self._is_goal_chosen = True
        self._read()

    def _show(self, found: Preview) -> None:
        if not self._is_goal_chosen and self.goal.chosen == "add" and (found.error or found.unknown):
            # The data are not of this model, so they are to have one of their own.
            self.goal.choose("learn")
            self._read()
            return
        if not self._is_goal_chosen and self.goal.chosen != "add":
            self.goal.choose("count" if found.is_labelled else "learn")
        self.found = found
        self._show_options(found)
        self._show_rows(found)
        self.summary.setText(str(found.summary))
        self.summary.setStyleSheet(f"color: {self._state.theme.error.name()};" * bool(found.error))
        notes = [found.unknown] * (found.unknown is not None) + list(found.notes)
        self.notes.setText(" ".join(map(str, notes[:_MOST_NOTES])))
        self._show_goal()
        if self.focusWidget() in (None, self.cancel, self.table):
            self.go.setFocus()

    def _show_options(self, found: Preview) -> None:
        place = 0
        for name, (field, _caption, words) in _fields().items():
            box, caption, values = self.boxes[name], self._captions[name], list(getattr(found.choices, field))
            chosen = found.kind if name == "kind" else getattr(found.options, name)
            values += [chosen] * (bool(values) and chosen not in values)
            for line, widget in enumerate((caption, box)):
                self._grid.removeWidget(widget)
                self._grid.addWidget(widget, place // _OPTIONS_ACROSS * 2 + line, place % _OPTIONS_ACROSS)
                widget.setVisible(bool(values))
            box.clear()
            for value in values:
                box.addItem(words.get(value, str(value or "")), value)
            box.setCurrentIndex(values.index(chosen) if values else -1)
            self._grid.setColumnStretch(place % _OPTIONS_ACROSS, 1)
            place += bool(values)

    def _show_rows(self, found: Preview) -> None:
        """The column of observations is tinted, and so is that of the states."""
        table, theme, keys = self.table, self._state.theme, found.choices.columns
        keys = keys if len(keys) == len(found.headings) else found.headings
        width = min(max((len(each.cells) for each in found.rows), default=1), 60)
        table.clear()
        table.setRowCount(len(found.rows))
        table.setColumnCount(width)
        table.setHorizontalHeaderLabels(found.headings[:width])
        table.setVerticalHeaderLabels([str(each.line) for each in found.rows])
        table.horizontalHeader().setVisible(bool(found.headings))
        table.horizontalHeader().setStretchLastSection(width == 1)
        tints = {found.options.column: theme.accent, found.options.labels: theme.colour("green")}
        for k, each in enumerate(found.rows):
            for column, text in enumerate(each.cells[:width]):
                table.setItem(k, column, item := QTableWidgetItem(text[:300]))
                if column < len(keys) and keys[column] in tints:
                    item.setBackground(theme.tint(tints[keys[column]], 0.14))

    def _show_goal(self) -> None:
        goal, found = self.goal.chosen, self.found
        self.goal.buttons["add"].setEnabled(bool(self._state.document.states))
        self.goal.buttons["count"].setEnabled(goal == "add" or found is None or found.is_labelled)
        for name, size in self._sizes.items():
            size.setVisible(name == goal)
        self.progress.hide()
        self.go.setText(_("Import") if goal == "add" else _("Fit a new model"))
        self.go.setEnabled(found is not None and not found.error and (goal != "count" or found.is_labelled))

    def _go(self) -> None:
        found, goal = self.found, self.goal.chosen
        if found is None:
            return
        if goal == "add":
            if self._state.edit(
                _("Import {file}", file=self._path.name),
                partial(edit_sequences.add_sequences, sequences=found.sequences),
            ):
                self.accept()
                commands.tell(self._state, [found.summary])
            return
        self.n_states.interpretText()
        self.order.interpretText()
        recipe = Recipe(
            "chain" if goal == "chain" else found.kind,
            self.n_states.value() if goal == "learn" else None,
            self.order.value() if goal == "chain" else 1,
            found.unseen,
        )

        def work() -> Iterator[float | Fitted]:
            load_kernels()
            yield from fit_sequences(found.sequences, recipe)

        self.progress.setValue(0)
        self.progress.show()
        self._run(work, self._take)

    def _take(self, item: float | Fitted) -> None:
        if not isinstance(item, Fitted):
            self.progress.setValue(round(100 * item))
        elif self._start(item.document):
            self.accept()
            commands.tell(self._state, item.notes)
            if self.goal.chosen == "learn":
                compare = (_("How many states?"), partial(learning_commands.show_sizes, self._state))
                text = _(
                    "Fitted with N = {count}. Would another number suit the data better?",
                    count=len(item.document.states),
                )
                self._state.notify(Notice(text, actions=(compare,)))
        else:
            self._show_goal()
