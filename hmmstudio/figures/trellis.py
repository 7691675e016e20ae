"""The trellis: states against time. One figure serves every algorithm that fills such a table."""

import math

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor

from hmmstudio.figures.curves import Curve, arc, box_around, clamp, ease, unit
from hmmstudio.figures.ink import Ink, Type, text_width
from hmmstudio.figures.time_axis import TimeAxis, paint_state_tag
from hmmstudio.figures.typesetting import paint_pieces
from hmmstudio.i18n import _
from hmmstudio.teaching.numbers import Number
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.steps import Step, Term
from hmmstudio.teaching.story import TrellisStory
from hmmstudio.teaching.timeline import Address
from hmmstudio.teaching.working import Piece, notation

_HEADER = 56
_TRACK = 30
_NARROWEST_GAP = 60
_WIDEST_PITCH = 330
# With more states than this, the edges that are only context would be a grey wash.
_MOST_STATES_WITH_EDGES = 12


class TrellisFigure:
    """The frame of a story at one position. `scroll` is the first column on show; None follows the story."""

    def __init__(
        self,
        ink: Ink,
        area: QRectF,
        story: TrellisStory,
        position: float,
        scroll: float | None = None,
        curtained: bool = False,
    ):
        self.ink, self.story, self.position = ink, story, position
        self.results = results = story.results
        self.area = area = area.adjusted(ink.size.margin, 2, -ink.size.margin, -ink.size.gap)
        self.name_style = Type(ink.size.strong_text, True)
        self.true_path = None if curtained else results.true_path
        self.tracks = [_("Best path")] * (story.path is not None) + [_("True state")] * (
            self.true_path is not None
        )
        names = [*results.model.states, *self.tracks]
        self.names_width = min(
            max(text_width(name, self.name_style) for name in names) + 30, area.width() * 0.2
        )
        self._measure(area.height(), scroll)
        if self.axis.scrolls:
            self._measure(area.height() - TimeAxis.OVERVIEW, scroll)

    def _measure(self, height: float, scroll: float | None) -> None:
        size, area = self.ink.size, self.area
        self.bottom = area.top() + height
        self.row_pitch = max(height - _HEADER - _TRACK * len(self.tracks), 1) / self.results.n_states
        self.cell_height = min(self.row_pitch * (0.74 if self.row_pitch > 40 else 0.86), size.cell)
        self.has_numbers = self.cell_height >= size.tiny_text + 3
        self.has_two_lines = self.cell_height >= 42
        self.number_style = Type(
            round(clamp(self.cell_height * 0.29, size.small_text, size.sentence_text)), True
        )
        # Values only shrink along the sequence, so the answer stands for the longest of them.
        widest = [*self._number_lines(Number(min(self.story.answer.log - 1, -3)), None), "0.000000"]
        text = max(text_width(line, self.number_style) for line in widest)
        self.cell_width = max(self.cell_height, text + 10) if self.has_numbers else 34
        if self.has_numbers and self.cell_width <= self.row_pitch * 0.8:
            self.cell_height = self.cell_width  # a circle, wherever there is room for one
        address = self.story.timeline.playhead(self.position).address
        self.t = self.results.length if address.phase == "total" else address.t
        gap = _NARROWEST_GAP if self.has_numbers else 18
        span = QRectF(
            area.left() + self.names_width, area.top(), area.width() - self.names_width, area.height()
        )
        # The answer takes one more column.
        self.axis = TimeAxis(
            span, self.results.length + 1, self.cell_width + gap, _WIDEST_PITCH, max(self.cell_width, 84) + 18
        )
        self.axis.look_at(self.story.timeline.time_at(self.position), scroll)

    def centre(self, t: int, state: int) -> complex:
        return complex(self.axis.x(t), self.area.top() + _HEADER + (state + 0.5) * self.row_pitch)

    def _centre_of(self, ref: Ref) -> complex:
        if ref.quantity == self.story.answer_quantity:
            return (
                self.centre(self.results.length, 0)
                + self.centre(self.results.length, self.results.n_states - 1)
            ) / 2
        return self.centre(ref.t, ref.i)

    def _cell_area(self, centre: complex, is_answer: bool = False) -> QRectF:
        """The answer keeps room for its number even where the cells have lost theirs."""
        if is_answer and not self.has_numbers:
            return box_around(centre, 96, 34)
        return box_around(centre, self.cell_width, self.cell_height)

    def _edge(self, start: complex, end: complex) -> Curve:
        """From the rim of one cell to the rim of another."""
        way = unit(end - start)
        radius, half_straight = self.cell_height / 2, (self.cell_width - self.cell_height) / 2
        # A pill is a rectangle between two half circles.
        along = half_straight * abs(way.real)
        reach = along + math.sqrt(max(along**2 - half_straight**2 + radius**2, 0))
        if radius * abs(way.real) < half_straight * abs(way.imag):
            reach = radius / abs(way.imag)
        return arc(start + way * reach, end - way * (reach + 2))

    def _done(self, address: Address) -> float:
        return self.story.timeline.progress(self.position, address)

    def paint(self) -> None:
        ink = self.ink
        self._paint_names()
        columns = [t for t in self.axis.visible if t < self.results.length]
        step = ink.scene.step
        subject = step.value.ref if step and step.value else None
        if subject is None or subject.quantity not in (self.story.quantity, self.story.answer_quantity):
            step = subject = None
        with ink.clipped(self.axis.span):
            self._paint_band(subject.t if subject and subject.t >= 0 else self.t)
            self._paint_lattice(columns)
            self._paint_survivors(columns, subject)
            self._paint_backtrace(columns)
            if step:
                self._paint_terms(step, labels=False)
            for t in columns:
                self._paint_column(t, subject)
            if self.results.length in self.axis.visible:
                self._paint_answer(subject)
            if step:
                self._paint_terms(step, labels=True)
        self.axis.paint_overview(ink, self.results.length, self._overview_colour)

    def _overview_colour(self, t: int) -> QColor | None:
        if self.story.path is not None and self._traced(t):
            return self.ink.scene.state_colour(int(self.story.path[t]))
        code = int(self.results.codes[t])
        return self.ink.theme.tint(self.ink.scene.symbol_colour(code), 0.55) if code >= 0 else None

    def _track_y(self, track: int) -> float:
        return self.bottom - _TRACK * (len(self.tracks) - track - 0.5)

    def _paint_names(self) -> None:
        ink, left = self.ink, self.area.left()
        style = self.name_style if self.row_pitch > 24 else Type(ink.size.tiny_text, True)
        for state in range(0, self.results.n_states, math.ceil(style.size * 1.15 / self.row_pitch)):
            y = self.centre(0, state).imag
            ink.dot(complex(left + 6, y), 5.5, ink.scene.state_colour(state))
            ink.text(
                complex(left + 19, y),
                self.results.model.states[state],
                style,
                align="left",
                width=self.names_width - 24,
            )
        for track, name in enumerate(self.tracks):
            ink.text(
                complex(left, self._track_y(track)),
                name,
                Type(ink.size.text),
                ink.theme.muted,
                "left",
                self.names_width,
            )

    def _paint_band(self, t: int) -> None:
        if t < self.results.length:
            width = min(max(self.cell_width, 84) + 18, self.axis.pitch - 4)
            band = QRectF(self.axis.x(t) - width / 2, self.area.top(), width, self.bottom - self.area.top())
            self.ink.shape(
                band, self.ink.theme.tint(self.ink.theme.accent, 0.07), corner=self.ink.size.corner + 2
            )

    def _paint_lattice(self, columns: list[int]) -> None:
        ink, n = self.ink, self.results.n_states
        pointed = ink.scene.pointed
        if n <= _MOST_STATES_WITH_EDGES:
            pairs = list(zip(*self.results.model.transition.nonzero(), strict=True))
            ends = [(self.centre(0, int(i)).imag, self.centre(0, int(j)).imag) for i, j in pairs]
            xs = [(self.axis.x(t - 1), self.axis.x(t)) for t in columns if t]
            ink.pen(ink.theme.faint)
            ink.painter.drawLines([QLineF(x0, y0, x1, y1) for x0, x1 in xs for y0, y1 in ends])
        if pointed and pointed.quantity == "transition":
            for t in filter(None, columns):
                edge = self._edge(self.centre(t - 1, pointed.i), self.centre(t, pointed.j))
                ink.arrow(edge, ink.scene.state_colour(pointed.i), ink.size.stroke)

    def _paint_survivors(self, columns: list[int], subject: Ref | None) -> None:
        """Each finished cell points back along its ψ."""
        ink = self.ink
        strength = 0.75 - 0.35 * self._done(self.story.answer_address)
        for t in columns:
            for state in range(self.results.n_states):
                source = self.story.survivor(t, state)
                is_subject = subject is not None and (subject.t, subject.i) == (t, state)
                if (
                    source is not None
                    and not is_subject
                    and self._done(self.story.cell_address(t, state)) == 1
                ):
                    edge = self._edge(self.centre(t, state), self.centre(t - 1, source))
                    width = ink.size.stroke if self.has_numbers else ink.size.hairline
                    ink.arrow(edge, ink.theme.tint(ink.scene.state_colour(source), strength), width)

    def _traced(self, t: int) -> float:
        """How far the backtrace has come towards time t."""
        is_last = t == self.results.length - 1
        return self._done(self.story.answer_address if is_last else Address("backtrace", t))

    def _paint_backtrace(self, columns: list[int]) -> None:
        path = self.story.path
        for t in filter(None, columns) if path is not None else ():
            assert path is not None
            edge = self._edge(self.centre(t, int(path[t])), self.centre(t - 1, int(path[t - 1])))
            self.ink.arrow(
                edge, self.ink.theme.accent, self.ink.size.heavy_stroke + 0.5, ease(self._traced(t - 1))
            )
        if path is not None and self._traced(self.results.length - 1) == 1 and self.t < self.results.length:
            last = self.centre(self.results.length - 1, int(path[-1]))
            edge = self._edge(self._centre_of(Ref(self.story.answer_quantity)), last)
            self.ink.arrow(edge, self.ink.theme.accent, self.ink.size.heavy_stroke + 0.5)

    def _paint_terms(self, step: Step, labels: bool) -> None:
        """Probability flows in along each edge in turn. In a maximum, the losers then fade."""
        ink, shown = self.ink, self.ink.scene.terms_shown
        assert step.value is not None
        assert step.value.ref is not None
        decided = ease(shown - len(step.terms) + (not step.factors)) if step.operator == "max" else 0
        texts = self._term_texts(step) if labels else []
        for k, term in sorted(enumerate(step.terms), key=lambda item: item[1].wins):
            source, *weights = term.factors
            if source.ref is None or shown <= k or self._is_idle(term):
                continue
            edge = self._edge(self._centre_of(source.ref), self._centre_of(step.value.ref))
            fade = 0 if term.wins else decided
            colour = ink.theme.tint(ink.scene.state_colour(term.state), 1 - 0.72 * fade)
            if not labels:
                heavy = clamp(16 / self.results.n_states, ink.size.outline, ink.size.heavy_stroke)
                ink.arrow(edge, colour, heavy - (heavy - ink.size.outline) * fade, ease(shown - k))
            elif weights and self.row_pitch >= 30:
                with ink.faded(2 * (shown - k) - 0.6):
                    colour = ink.theme.tint(ink.scene.state_colour(term.state), 1 - 0.35 * fade)
                    self._paint_term_label(term, edge, colour, texts[k])

    def _is_idle(self, term: Term) -> bool:
        """No edge is drawn where there is no transition, nor, among many states, from an empty cell."""
        return any(factor.log == -math.inf for factor in term.factors[int(self.has_numbers) :])

    def _term_texts(self, step: Step) -> list[str]:
        """As much of "0.1 × 0.5 = 0.05" as every edge has room for."""
        formatter, style = self.ink.scene.formatter, Type(self.ink.size.text, True)
        weights = [" × ".join(formatter(factor, 4) for factor in term.factors[1:]) for term in step.terms]
        products = [
            f"{formatter(term.factors[0])} × {text}" for term, text in zip(step.terms, weights, strict=True)
        ]
        results = [
            f"{text} = {formatter(term.value, 4)}" for term, text in zip(step.terms, products, strict=True)
        ]
        options = [results] * (step.operator == "max") + [products, [f"× {text}" for text in weights]]
        room = self.axis.pitch - self.cell_width - 30
        return next(
            (texts for texts in options if all(text_width(text, style) <= room for text in texts)), weights
        )

    def _paint_term_label(self, term: Term, edge: Curve, colour: QColor, text: str) -> None:
        style = Type(self.ink.size.text, True)
        # Nearer the source, where the edges have not yet run together.
        start = self._centre_of(term.factors[0].ref or Ref(self.story.quantity))
        across = edge.end.real - edge.start.real
        away = max(self.cell_width / 2 + text_width(text, style) / 2 + 7, self.axis.pitch * 0.44)
        spot = edge.at(clamp((start.real + math.copysign(away, across) - edge.start.real) / across, 0, 1))
        self.ink.tag(spot, text, style, colour, term.factors[1].ref)

    def _paint_column(self, t: int, subject: Ref | None) -> None:
        ink, x, top = self.ink, self.axis.x(t), self.area.top()
        width = self.axis.pitch - 6
        label = f"t = {t + 1}" if self.has_numbers else str(t + 1)
        ink.text(complex(x, top + 15), label, Type(ink.size.text), ink.theme.muted, width=width)
        ink.named_ball(
            complex(x, top + 39), ink.size.ball, int(self.results.codes[t]), Type(ink.size.strong_text), width
        )
        for state, shade in enumerate(self.story.shades(t)):
            self._paint_cell(t, state, shade, subject)
        tracks = [(self.story.path, self._traced(t)), (self.true_path, 1.0)]
        for track, (states, opacity) in enumerate(item for item in tracks if item[0] is not None):
            assert states is not None
            if states[t] >= 0 and opacity:
                with ink.faded(opacity):
                    area = box_around(
                        complex(x, self._track_y(track)), min(max(self.cell_width, 80), width), _TRACK - 6
                    )
                    paint_state_tag(ink, area, int(states[t]))

    def _is_pointed(self, t: int, state: int) -> bool:
        pointed = self.ink.scene.pointed
        if pointed is None or pointed.state != state:
            return False
        if pointed.quantity == "emission":
            return bool(self.results.codes[t] == pointed.j)
        return t == 0 if pointed.quantity == "start" else pointed == Ref(self.story.quantity, t, state)

    def _paint_cell(self, t: int, state: int, shade: float, subject: Ref | None) -> None:
        ink, number = self.ink, self.story.cell(t, state)
        area = self._cell_area(self.centre(t, state))
        colour = ink.scene.state_colour(state)
        done = (
            1
            if number.ref == subject and ink.scene.terms_shown == math.inf
            else self._done(self.story.cell_address(t, state))
        )
        is_traced = self.story.path is not None and self.story.path[t] == state and self._traced(t) == 1
        is_marked = number.ref == subject or self._is_pointed(t, state)
        if (is_marked or is_traced) and self.has_numbers:
            ink.halo(area, ink.theme.accent if is_traced else colour)
        fill = ink.theme.tint(colour, (0.06 + (0.26 if self.has_numbers else 0.9) * shade) * ease(done))
        self._paint_node(area, number, fill, colour, done, is_marked or is_traced)

    def _paint_answer(self, subject: Ref | None) -> None:
        ink, number = self.ink, self.story.answer
        assert number.ref is not None
        centre = self._centre_of(number.ref)
        is_marked = number.ref in (subject, ink.scene.pointed)
        done = (
            1
            if number.ref == subject and ink.scene.terms_shown == math.inf
            else self._done(self.story.answer_address)
        )
        area = self._cell_area(centre, is_answer=True)
        if is_marked:
            ink.halo(area, ink.theme.accent)
        self._paint_node(
            area, number, ink.theme.tint(ink.theme.accent, 0.1 * done), ink.theme.accent, done, is_marked
        )
        name = Piece(notation(number.ref, ()))
        paint_pieces(
            ink, complex(centre.real, self.area.top() + 45), [name], ink.size.largest_math - 2, centred=True
        )

    def _paint_node(
        self, area: QRectF, number: Number, fill: QColor, colour: QColor, done: float, is_marked: bool
    ) -> None:
        ink = self.ink
        has_number = area.height() > self.cell_height or self.has_numbers
        if not has_number:
            ink.shape(
                area, fill if done else ink.theme.control, ink.theme.text if is_marked else None, corner=2
            )
        elif done or is_marked:
            ink.shape(area, fill, colour, ink.size.stroke + 0.8 if is_marked else ink.size.outline)
        else:
            ink.shape(area, ink.theme.card, ink.theme.edge, dashed=True)
        if done and has_number:
            lines = self._number_lines(number, area.width() - 9)
            with ink.faded(ease(done)):
                for k, line in enumerate(lines):
                    y = area.center().y() + (k - (len(lines) - 1) / 2) * self.number_style.size * 1.15
                    ink.text(complex(area.center().x(), y), line, self.number_style)
        ink.hit(area, number.ref)

    def _number_lines(self, number: Number, width: float | None) -> list[str]:
        """With as many digits as fit. A power of ten goes on a line of its own where there is height."""
        for digits in range(self.ink.scene.formatter.digits if width else 3, 0, -1):
            text = self.ink.scene.formatter(number, digits)
            if "×" in text and digits > 4:
                continue
            lines = text.replace("×", "\n×").split("\n") if self.has_two_lines else [text]
            if (
                width is None
                or all(text_width(line, self.number_style) <= width for line in lines)
                or digits <= 2
            ):
                break
        return lines
