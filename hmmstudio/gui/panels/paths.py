"""The panels that list paths: all of them beside the trellis, and the k best."""

import math
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QBoxLayout

from hmmstudio.figures.ink import Ink, Type, text_width
from hmmstudio.figures.path_list import HEAD, ROW, PathListFigure
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.panels.trellis import TrellisPanel, TrellisView
from hmmstudio.gui.scrolled_view import ScrolledView
from hmmstudio.gui.state import AppState
from hmmstudio.gui.widgets import label, number_box
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.all_paths import AllPathsStory
from hmmstudio.teaching.impossible import why_impossible
from hmmstudio.teaching.path_list import PathList
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.values import Values

_MOST_BEST = 100
_MOST_ROUTES = 64
_FOOT = 24


def _listing(state: AppState, slot: str, cell: Ref | None, best: int | None = None) -> PathList | None:
    results = state.results
    if results is None or not results.length:
        return None
    work = partial(PathList, results, cell, best)
    listing = state.derived.get(slot, (results, cell, best), work, (results.n_states, results.length))
    return listing if isinstance(listing, PathList) else None


def _summed_paths(state: AppState, story: AllPathsStory) -> PathList | None:
    """Those of the cell that is selected or being summed, and otherwise all."""
    scene = state.scene
    cell = next((ref for ref in (scene.cell, scene.subject) if ref and ref.quantity == "alpha"), None)
    return story.listing if cell is None else _listing(state, "summed paths", cell)


class AllPathsList(ScrolledView):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        state.playback.moved.connect(self._follow)

    def _follow(self) -> None:
        story = self.state.story("paths") if self.isVisible() else None
        if isinstance(story, AllPathsStory):
            position = self.state.position("paths")
            is_listing = position <= len(story.listing.rows)
            self.down.setValue(
                round((position + 1) * ROW + HEAD + _FOOT - self.height()) if is_listing else 0
            )
            self.update()

    def paint(self, ink: Ink, area: QRectF) -> None:
        story = self.state.story("paths")
        if not isinstance(story, AllPathsStory) or (listing := _summed_paths(self.state, story)) is None:
            self.overflows(0)
            return
        area = area.adjusted(ink.size.margin, 2, -ink.size.gap, -_FOOT)
        figure = PathListFigure(ink, area, listing, story.values, sums=True)
        self.overflows(figure.height - figure.body.height())
        figure.paint(
            self.down.value(), self.state.position("paths") if listing is story.listing else math.inf
        )
        direct, forward = map(ink.scene.formatter.count, story.multiplications)
        text = _(
            "Multiplications: {direct} path by path, {forward} by the trellis", direct=direct, forward=forward
        )
        style = Type(ink.size.small_text, True)
        if text_width(text, style) > area.width():
            text = _("Products: {direct} direct, {forward} merged", direct=direct, forward=forward)
        ink.text(
            complex(area.left(), area.bottom() + _FOOT / 2 + 2),
            text,
            style,
            ink.theme.accent,
            "left",
            area.width(),
        )


class _AllPathsTrellis(TrellisView):
    def routes(self) -> list[Ref]:
        story = self.state.story("paths")
        if not isinstance(story, AllPathsStory) or self.state.scene.routes:
            return []
        listing = _summed_paths(self.state, story)
        rows = listing.rows if listing is not None and listing.cell is not None else []
        return [row.ref for row in rows if row.log > -math.inf][:_MOST_ROUTES]


class AllPathsPanel(TrellisPanel):
    key = story = "paths"
    title = Message("All paths")
    view_type = _AllPathsTrellis

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.list = AllPathsList(state)
        self.body.setDirection(QBoxLayout.Direction.LeftToRight)
        self.body.insertWidget(0, self.list, 43)
        self.body.setStretchFactor(self.view, 57)


class BestPathsList(ScrolledView):
    count = 5

    def paint(self, ink: Ink, area: QRectF) -> None:
        state = self.state
        listing = _listing(state, "best paths", ink.scene.cell, self.count)
        if listing is None or state.results is None or not (listing.rows or listing.cell):
            self.overflows(0)
            ink.hint(
                area,
                str(why_impossible(state.results)) if listing and state.results else state.why_no_story(),
            )
            return
        values = Values(state.results, state.formatter.mode_among(("plain", "log")))
        figure = PathListFigure(
            ink, area.adjusted(ink.size.margin, 2, -ink.size.gap, 0), listing, values, sums=False
        )
        self.overflows(figure.height - figure.body.height())
        figure.paint(self.down.value())


class BestPathsPanel(Panel):
    key = "ranking"
    title = Message("Best paths")

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = BestPathsList(state)
        self.body.addWidget(self.view)
        self.count = number_box(1, _MOST_BEST, self.view.count, _("How many of the best paths"), 3)
        self.count.valueChanged.connect(self._set_count)
        self.count.returnPressed.connect(self.view.setFocus)
        self.tools = [label("k", "muted"), self.count]

    def _set_count(self, count: int) -> None:
        self.view.count = count
        self.view.update()
