"""Opening and saving, with a question before any work is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QWidget

from hmmstudio.core import HMMError
from hmmstudio.document import edit_values, examples, writing
from hmmstudio.document.document import Document
from hmmstudio.document.reading import SUFFIX, Loaded, SidewaysEmission, load
from hmmstudio.document.text_files import readable
from hmmstudio.gui import autosave, commands
from hmmstudio.gui.import_dialog import ImportDialog
from hmmstudio.gui.inline_editor import finish_typing
from hmmstudio.gui.notice import Notice
from hmmstudio.gui.state import AppState
from hmmstudio.gui.widgets import plain
from hmmstudio.i18n import _

_MOST_RECENT = 10


def display_name(source: str) -> str:
    example = examples.example_at(source)
    return (
        str(example.title) if example else readable(Path(source).name).removesuffix(SUFFIX) or _("Untitled")
    )


def recent_files() -> list[str]:
    value = QSettings().value("recent", [], list)
    return [str(item) for item in value] if isinstance(value, list) else []


def usual_folder() -> Path:
    return next((Path(file).parent for file in recent_files()), Path.cwd())


def document_filter() -> str:
    return _("HMM Studio documents") + " (*.json)"


def ask_for_data(parent: QWidget, take: Callable[[Path], None]) -> None:
    kinds = (
        _("Data")
        + " (*.csv *.tsv *.xlsx *.txt *.fa *.fasta *.fna *.fas *.conllu);;"
        + _("All files")
        + " (*)"
    )
    if name := QFileDialog.getOpenFileName(parent, _("Import observations"), str(usual_folder()), kinds)[0]:
        take(Path(name))


class Files(QObject):
    def __init__(self, state: AppState, window: QWidget) -> None:
        super().__init__(window)
        self._state, self._window = state, window
        # A path, `example:NAME`, or nothing for a new document.
        self.source = ""
        # That of the data file which an unsaved document was fitted to.
        self._data_name = ""
        state.overwritten.connect(self._leave_example)
        self.autosave = autosave.Autosave(state, self)
        state.history.changed.connect(self._show_title)
        state.history.stack.cleanChanged.connect(self._show_title)
        state.example_requested.connect(lambda name: self.open(examples.PREFIX + name))

    @property
    def name(self) -> str:
        return display_name(self.source or self._data_name)

    def _leave_example(self) -> None:
        if self.path is None:
            self.set_source("")
            self._state.practising.go_to(None)

    @property
    def path(self) -> Path | None:
        return Path(self.source) if self.source and not self.source.startswith(examples.PREFIX) else None

    def _show_title(self) -> None:
        self._window.setWindowTitle(self.name.replace("[*]", "[*][*]") + "[*] – HMM Studio")
        self._window.setWindowModified(self._state.history.is_modified)

    def set_source(self, source: str) -> None:
        self.source = source
        if self.path is not None:
            self.source = str(self.path.resolve())
            QSettings().setValue("recent", list(dict.fromkeys([self.source, *recent_files()]))[:_MOST_RECENT])
        self.autosave.source = self._state.practising.source = self.source
        self._state.changed.emit()
        self._show_title()

    def copy_from(self, other: "Files") -> None:
        self._data_name = other._data_name
        self.set_source(other.source)

    def show_loaded(self, loaded: Loaded, source: str) -> None:
        self._data_name = ""
        self._state.open(loaded.document)
        self.set_source(source)
        self._state.practising.go_to(None)
        commands.tell(self._state, loaded.notes)
        if (example := examples.example_at(source)) and example.panel and not self._state.practising.is_on:
            self._state.panel_wanted.emit(example.panel)
        if loaded.document.parameters.histories and not self._state.practising.is_on:
            self._state.panel_wanted.emit("histories")
        if loaded.document.practice is not None:
            self._state.panel_wanted.emit("answers")
        if source == examples.PREFIX + examples.LECTURE:
            self._state.show_scene(0)
        if example and example.question and not self._state.practising.is_on:
            self._state.notify(Notice(str(example.question), "prompt"))

    def start(self, document: Document) -> None:
        if self.may_discard():
            self.show_loaded(Loaded(document, []), "")

    def start_to_edit(self, document: Document) -> None:
        """In the workspace that has most room for its graph and tables."""
        if self.may_discard():
            self.show_loaded(Loaded(document, []), "")
            for view in ("spread" if document.parameters.is_chain else "sampler", "graph", "parameters"):
                self._state.panel_wanted.emit(view)

    def open(self, source: str) -> None:
        try:
            loaded = examples.load_any(source)
        except SidewaysEmission as error:
            repair = (_("Transpose"), partial(self._open_transposed, source))
            self._state.notify(Notice(str(error), "question", (repair,), outlasts_edits=True))
            return
        except HMMError as error:
            self._state.report(error)
            return
        was_modified = self._state.history.is_modified
        if self.may_discard():
            # The answer may have been to save over the very file being opened.
            is_same_file = was_modified and self.path is not None and Path(source).resolve() == self.path
            self.show_loaded(examples.load_any(source) if is_same_file else loaded, source)

    def _open_transposed(self, source: str) -> None:
        try:
            if self.may_discard():
                self.show_loaded(load(Path(source), transpose_emission=True), source)
                self._state.history.stack.resetClean()
        except HMMError as error:
            self._state.report(error)

    def take(self, path: Path) -> None:
        """A dropped file: a document opens, and anything else is data."""
        if path.suffix.lower() == ".json":
            self.open(str(path))
        else:
            ImportDialog(self._state, path, self._window, partial(self._start_fitted, path.stem)).open()

    def _start_fitted(self, name: str, document: Document) -> bool:
        """As an edit of a new document, so that closing asks before it is lost."""
        if not self.may_discard():
            return False
        self.show_loaded(Loaded(Document(), []), "")
        self._data_name = name
        self._state.put(_("Fit a new model"), document)
        parameters = document.parameters
        views = ["spread" if parameters.order == 1 else "orders"] if parameters.is_chain else ["overview"]
        for view in ["viterbi", "symbols"] if parameters.unseen else views:
            self._state.panel_wanted.emit(view)
        return True

    def ask_to_open(self) -> None:
        name = QFileDialog.getOpenFileName(self._window, _("Open"), str(usual_folder()), document_filter())[0]
        if name:
            self.open(name)

    def ask_to_import(self) -> None:
        ask_for_data(self._window, self.take)

    def fill_recent(self, menu: QMenu) -> None:
        for file in recent_files():
            menu.addAction(plain(f"{display_name(file)}  ({Path(file).parent})"), partial(self.open, file))
        if menu.isEmpty():
            menu.addAction(_("Nothing yet")).setEnabled(False)

    def save(self) -> bool:
        return self.save_as() if self.path is None else self._settle_drafts() and self.save_to(self.path)

    def save_as(self) -> bool:
        if not self._settle_drafts():
            return False
        suggestion = self.path or usual_folder() / (self.name + SUFFIX)
        dialog = QFileDialog(self._window, _("Save as"), str(suggestion), document_filter())
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # The dialog adds the ending itself, so that its own question about replacing a file covers it.
        dialog.setDefaultSuffix(SUFFIX)
        is_chosen = dialog.exec()
        dialog.deleteLater()
        return bool(is_chosen) and self.save_to(Path(dialog.selectedFiles()[0]))

    def save_to(self, path: Path) -> bool:
        self._state.history.commit()
        try:
            writing.save(self._state.history.document, path)
        except HMMError as error:
            text = _("{problem} Your work is still here, and any earlier file is unchanged.", problem=error)
            self._state.notify(Notice(text, "error", ((_("Save as…"), self.save_as),), outlasts_edits=True))
            return False
        self._state.history.stack.setClean()
        self.set_source(str(path))
        self.autosave.clear()
        return True

    def ask(self, question: str, detail: str, yes: str, other: str | None) -> str | None:
        """The text of the button chosen, or None for Cancel."""
        box = QMessageBox(QMessageBox.Icon.NoIcon, "HMM Studio", question, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(detail)
        choices = {box.addButton(yes, QMessageBox.ButtonRole.AcceptRole): yes}
        if other is not None:
            choices[box.addButton(other, QMessageBox.ButtonRole.DestructiveRole)] = other
        box.setDefaultButton(next(iter(choices)))
        box.addButton(_("Cancel"), QMessageBox.ButtonRole.RejectRole)
        box.exec()
        box.deleteLater()
        return next((text for button, text in choices.items() if button is box.clickedButton()), None)

    def _settle_drafts(self) -> bool:
        finish_typing()
        document = self._state.document
        if not document.parameters.has_drafts:
            return True
        can_revert = not edit_values.revert_drafts(document).parameters.has_drafts
        revert = _("Revert and save")
        answer = self.ask(
            _("Some rows do not sum to 1 yet."),
            _(
                "Saved as typed, they open as drafts again, and commands refuse the file until they are repaired."
            ),
            _("Save as typed"),
            revert if can_revert else None,
        )
        if answer == revert:
            self._state.put(_("Revert"), edit_values.revert_drafts(document))
        return answer is not None

    def may_discard(self) -> bool:
        finish_typing()
        if not self._state.history.is_modified:
            return True
        question, save = _("Save the changes to “{name}”?", name=self.name), _("Save")
        answer = self.ask(question, _("They will be lost otherwise."), save, _("Don't save"))
        return self.save() if answer == save else answer is not None

    def offer_recovery(self) -> None:
        for slot, document, source in autosave.orphans():
            self._offer(slot, document, source)

    def _offer(self, slot: autosave.Slot, document: Document, source: str) -> None:
        def restore() -> None:
            if not self.may_discard():
                self._offer(slot, document, source)
                return
            self.show_loaded(Loaded(document, []), source)
            self._state.history.stack.resetClean()
            self.autosave.take_over(slot)

        text = _("Unsaved work on “{name}” was kept from last time.", name=display_name(source))
        actions = ((_("Restore"), restore), (_("Discard"), slot.delete))
        self._state.notify(Notice(text, "question", actions, outlasts_edits=True))
