"""Which model? The current sequence under other documents and examples."""

from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QMenu

from hmmstudio.core import HMMError
from hmmstudio.document import examples
from hmmstudio.document.document import Document
from hmmstudio.document.problems import model_problems
from hmmstudio.figures.curves import box_around, from_qpoint, qpoint
from hmmstudio.figures.ink import Ink
from hmmstudio.figures.rivals import card_areas, paint_rivals
from hmmstudio.gui.figure_view import FigureView
from hmmstudio.gui.files import display_name, usual_folder
from hmmstudio.gui.gestures import Click, Gesture
from hmmstudio.gui.number_style import mode_switcher, number_menu_button
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.state import AppState, Notice
from hmmstudio.gui.widgets import menu_button, plain
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.rivals import RivalsStory, is_same_model
from hmmstudio.teaching.story import Rival

_MOST_RIVALS = 5


def _rival(name: str, document: Document, is_suggestion: bool = False) -> Rival:
    for problem in model_problems(document.parameters):
        raise HMMError(Message("{file}: {problem}", file=name, problem=problem.message))
    if document.parameters.model is None:
        raise HMMError(Message("{file} has no states.", file=name))
    return Rival(name, document.parameters.model, document.aliases, is_suggestion)


@cache
def _example(name: str) -> Document:
    return examples.load_example(name).document


class RivalsView(FigureView):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.removers: list[tuple[QRectF, Rival]] = []

    def paint(self, ink: Ink, area: QRectF) -> None:
        story, self.removers = self.state.story("rivals"), []
        if not isinstance(story, RivalsStory):
            ink.hint(area, self.state.why_no_story("rivals"))
            return
        paint_rivals(ink, area, story, self.state.position("rivals"))
        for card, entry in list(zip(card_areas(ink, area, len(story.entries)), story.entries, strict=True))[
            1:
        ]:
            centre = from_qpoint(card.topRight()) + complex(-16, 17)
            ink.lines(
                ((centre - arm, centre + arm) for arm in (4 + 4j, 4 - 4j)), ink.theme.muted, ink.size.outline
            )
            self.removers.append((box_around(centre, 24, 24), entry.rival))

    def gesture_at(self, point: complex, event: QMouseEvent) -> Gesture | None:
        rival = next((rival for area, rival in self.removers if area.contains(qpoint(point))), None)
        return super().gesture_at(point, event) if rival is None else Click(partial(self._remove, rival))

    def _remove(self, gone: Rival) -> None:
        """With it go the suggestions that it was standing in for."""
        kept = (
            rival
            for rival in self.state.options.rivals
            if rival is not gone and not (rival.is_suggestion and is_same_model(rival.model, gone.model))
        )
        self.state.pin(None)
        self.state.set_options(rivals=tuple(kept))


class RivalsPanel(Panel):
    key = story = "rivals"
    title = Message("Which model?")

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = RivalsView(state)
        self.body.addWidget(self.view)
        self.adder = menu_button(_("Add"), self._fill_menu, tip=_("Score the sequence under another model"))
        self.tools = [self.adder, mode_switcher(state, RivalsStory.modes), number_menu_button(state)]
        self._has_suggested = False
        self._copies = 0

    def showEvent(self, event: QShowEvent) -> None:
        if not self._has_suggested:
            self._has_suggested = True
            suggestions = (
                _rival(str(each.title), _example(name), True) for name, each in examples.EXAMPLES.items()
            )
            self.state.set_options(rivals=(*self.state.options.rivals, *suggestions))

    def _fill_menu(self, menu: QMenu) -> None:
        menu.addAction(_("Another document…"), self._ask_for_document)
        menu.addAction(_("A copy of this model, as it is now"), self._keep_copy)
        menu.addSeparator()
        for name, example in examples.EXAMPLES.items():
            menu.addAction(plain(str(example.title)), partial(self.add, examples.PREFIX + name))

    def _ask_for_document(self) -> None:
        kinds = _("HMM Studio documents") + " (*.json)"
        for name in QFileDialog.getOpenFileNames(self, _("Compare with"), str(usual_folder()), kinds)[0]:
            self.add(str(Path(name)))

    def _keep_copy(self) -> None:
        self._copies += 1
        self._add(_("Copy {number}", number=self._copies), self.state.shown)

    def add(self, source: str) -> None:
        try:
            self._add(display_name(source), examples.load_any(source).document)
        except HMMError as error:
            self.state.report(error)

    def _add(self, name: str, document: Document) -> None:
        """Once the user chooses, the studio's suggestions make way."""
        chosen = [rival for rival in self.state.options.rivals if not rival.is_suggestion]
        if len(chosen) >= _MOST_RIVALS:
            self.state.notify(
                Notice(_("There is room for {count} other models. Remove one first.", count=_MOST_RIVALS))
            )
            return
        try:
            self.state.set_options(rivals=(*chosen, _rival(name, document)))
        except HMMError as error:
            self.state.report(error)
