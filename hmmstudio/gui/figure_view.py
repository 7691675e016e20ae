"""A widget that paints a figure and lets the mouse at its numbers."""

from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from hmmstudio.document.numbers import written
from hmmstudio.figures.curves import from_qpoint, qpoint
from hmmstudio.figures.ink import Ink, Probe
from hmmstudio.gui import commands
from hmmstudio.gui.gestures import Click, Gesture, ValueDrag
from hmmstudio.gui.inline_editor import InlineEditor
from hmmstudio.gui.state import AppState
from hmmstudio.teaching.refs import Ref


class FigureView(QWidget):
    """Pointing at a number lights it everywhere, and a click explains it. A parameter can be dragged or typed."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.hits: list[tuple[QRectF, Ref]] = []
        self._probes: list[tuple[QRectF, Probe]] = []
        self.gesture: Gesture | None = None
        self._pressed_at = 0j
        self._has_travelled = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        state.changed.connect(self.update)
        state.focus_changed.connect(self.update)
        state.history.changed.connect(self._close_editors)

    def paint(self, ink: Ink, area: QRectF) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.state.theme.card)
            ink = Ink(painter, self.state.scene)
            self.paint(ink, QRectF(self.rect()))
            if self.gesture is not None and self._has_travelled:
                self.gesture.paint(ink)
        self.hits, self._probes = ink.hits, ink.probes

    def ref_at(self, point: complex) -> Ref | None:
        ref = next((ref for area, ref in reversed(self.hits) if area.contains(qpoint(point))), None)
        ref = ref or next((find(point) for area, find in self._probes if area.contains(qpoint(point))), None)
        # The record is of the last paint, which an edit may have overtaken.
        return None if ref and ref.is_parameter and not self.state.shown.parameters.holds(ref) else ref

    def area_of(self, ref: Ref) -> QRectF | None:
        return next((area for area, found in reversed(self.hits) if found == ref), None)

    def gesture_at(self, point: complex, event: QMouseEvent) -> Gesture | None:
        if event.button() != Qt.MouseButton.LeftButton:
            return None
        ref = self.ref_at(point)
        return (
            ValueDrag(self.state, ref, point)
            if ref and ref.is_parameter
            else Click(partial(self.state.pin, ref))
        )

    def hover(self, point: complex) -> None:
        ref = self.ref_at(point)
        self.state.point(ref)
        if ref is None:
            self.unsetCursor()
        else:
            self.setCursor(
                Qt.CursorShape.SizeHorCursor if ref.is_parameter else Qt.CursorShape.PointingHandCursor
            )

    def edit_value(self, ref: Ref, over: QRectF) -> None:
        text = written(self.state.shown.parameters.cell(ref))
        InlineEditor(
            self,
            over,
            text,
            lambda typed: commands.type_value(self.state, ref, typed),
            lambda way: self.after_typing(ref, way),
        )

    def after_typing(self, ref: Ref, way: int) -> None:
        commands.leave_row(self.state, ref)

    def _close_editors(self) -> None:
        for editor in self.findChildren(InlineEditor):
            editor.dismiss()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.gesture is None:
            self._pressed_at, self._has_travelled = from_qpoint(event.position()), False
            self.gesture = self.gesture_at(self._pressed_at, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = from_qpoint(event.position())
        if self.gesture is None:
            self.hover(point)
        elif self._has_travelled or abs(point - self._pressed_at) >= QApplication.startDragDistance() / 2:
            self._has_travelled = True
            self.gesture.move(point, event.modifiers())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture is not None:
            (gesture.end if self._has_travelled else gesture.click)()
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        ref = self.ref_at(from_qpoint(event.position()))
        if (
            ref
            and ref.is_parameter
            and event.button() == Qt.MouseButton.LeftButton
            and (area := self.area_of(ref))
        ):
            self.edit_value(ref, area)
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.gesture is not None:
            gesture, self.gesture = self.gesture, None
            gesture.cancel()
            self.update()
        else:
            self.state.pin(None)

    def leaveEvent(self, event: QEvent) -> None:
        self.state.point(None)
