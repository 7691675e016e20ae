"""A worked solution for one model and one sequence, as plain data for the exports to set."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from hmmstudio.core import HMMError
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.backward import BackwardStory
from hmmstudio.teaching.forward import ForwardStory
from hmmstudio.teaching.impossible import why_impossible
from hmmstudio.teaching.notation import Run, in_notation, name_at_any_time
from hmmstudio.teaching.numbers import Formatter, Number
from hmmstudio.teaching.posterior import PosteriorStory
from hmmstudio.teaching.refs import TABLE_LETTERS, TABLES, Ref, parameter
from hmmstudio.teaching.results import MISSING, Results
from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.story import Options, Story
from hmmstudio.teaching.tables import ResultTable, Tabled
from hmmstudio.teaching.trellis import SweepStory
from hmmstudio.teaching.update import Update
from hmmstudio.teaching.viterbi import ViterbiStory
from hmmstudio.teaching.working import MOST_TERMS, Piece, Working, number_runs, write_out

MOST_STATES, MOST_SYMBOLS, MOST_STEPS = 12, 50, 10_000
_MOST_WORKED_STEPS, _FIRST_WORKED, _LAST_WORKED = 10, 3, 2
_MOST_ROWS, _ROWS_AT_EACH_END = 60, 10
_MOST_LISTED_OBSERVATIONS = 400
# In characters. A wider table is cut into several, each with the labels again.
_TABLE_WIDTH, _COLUMN_GAP = 88, 3

Item = TypeVar("Item")
Row = tuple[Piece, ...]


class Heading(NamedTuple):
    text: str
    # A section is 1, and a part of one is 2.
    level: int = 1


class Paragraph(NamedTuple):
    text: str


class Formula(NamedTuple):
    latex: str


class Table(NamedTuple):
    caption: str
    heads: tuple[Row, ...]
    rows: tuple[Row, ...]


Block = Heading | Paragraph | Formula | Working | Table
# Every table begins with two columns that say what the row is.
_LABEL_COLUMNS = 2


@dataclass(frozen=True)
class Solution:
    """Titles, headings, captions and paragraphs are plain text, already translated."""

    title: str
    blocks: tuple[Block, ...]


def solve(results: Results, formatter: Formatter, title: str) -> Solution:
    """Raises `HMMError` if there is nothing to solve, or far too much."""
    _check_size(results.n_states, len(results.model.emission.symbols), results.length)
    solver = _Solver(results, formatter)
    sections = (solver.problem, solver.forward, solver.backward, solver.gamma, solver.viterbi, solver.update)
    return Solution(title, tuple(block for section in sections for block in section()))


def _check_size(states: int, symbols: int, length: int) -> None:
    if length == 0:
        raise HMMError(Message("A worked solution needs at least one observation."))
    if states > MOST_STATES or symbols > MOST_SYMBOLS or length > MOST_STEPS:
        raise HMMError(
            Message(
                "This is too large for a worked solution (states: {states:,}, symbols: {symbols:,}, steps: "
                "{length:,}). The limits are {most_states} states, {most_symbols} symbols and {most:,} steps.",
                states=states, symbols=symbols, length=length,
                most_states=MOST_STATES, most_symbols=MOST_SYMBOLS, most=MOST_STEPS,
            )
        )  # fmt: skip


def text_length(text: str) -> int:
    """In Latin letters, of which a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def piece_length(piece: Piece) -> int:
    return sum(text_length(run.text) for run in piece.runs)


def _name(text: str, state: int | None = None) -> Piece:
    return Piece((Run(text, "name"),), state=state)


def _figure(text: object, state: int | None = None) -> Piece:
    return Piece(number_runs(str(text)), state=state)


def _letter(letter: str, *more: Run) -> Piece:
    return Piece((Run(letter, "variable"), *more))


_BLANK, _DOTS = Piece(()), _figure("⋯")


def _ends(items: Sequence[Item], most: int, each_end: int) -> list[Item | None]:
    """None stands for the middle of too long a list."""
    return list(items) if len(items) <= most else [*items[:each_end], None, *items[-each_end:]]


def _tables(caption: str, heads: Sequence[Row], rows: Sequence[Row]) -> Iterator[Table]:
    widths = [max(map(piece_length, column)) + _COLUMN_GAP for column in zip(*heads, *rows, strict=True)]
    room = _TABLE_WIDTH - sum(widths[:_LABEL_COLUMNS])
    cuts = [_LABEL_COLUMNS]
    for column in range(_LABEL_COLUMNS + 1, len(widths)):
        if sum(widths[cuts[-1] : column + 1]) > room:
            cuts.append(column)
    for first, end in pairwise([*cuts, len(widths)]):
        yield Table(
            caption if first == _LABEL_COLUMNS else _("{caption} (continued)", caption=caption),
            *(tuple(row[:_LABEL_COLUMNS] + row[first:end] for row in part) for part in (heads, rows)),
        )


def _long_tables(
    caption: str, heads: Sequence[Row], items: Sequence[Item], row_of: Callable[[Item], Row]
) -> Iterator[Table]:
    shown = _ends(items, _MOST_ROWS, _ROWS_AT_EACH_END)
    if len(shown) < len(items):
        caption = _("{caption} (the first and last rows of {count:,})", caption=caption, count=len(items))
    return _tables(caption, heads, [(_DOTS,) * len(heads[0]) if k is None else row_of(k) for k in shown])


class _Solver:
    def __init__(self, results: Results, formatter: Formatter) -> None:
        self.results, self.formatter = results, formatter
        # A solution must not give away the true states.
        self.options = Options(formatter, curtained=True)
        self.states, self.times = range(results.n_states), range(results.length)
        self.state_names = tuple(_name(name, i) for i, name in enumerate(results.model.states))
        self.worked = list(self.times)
        if results.length > _MOST_WORKED_STEPS:
            ends = {*self.times[:_FIRST_WORKED], *self.times[-_LAST_WORKED:]}
            self.worked = sorted(ends | {results.forward.impossible_at or 0})

    def problem(self) -> Iterator[Block]:
        results, mode = self.results, self.formatter.mode
        yield Heading(_("The model and the observations"))
        yield from self._model(results.parameter)
        shown = _ends(self.times, _MOST_LISTED_OBSERVATIONS, _MOST_LISTED_OBSERVATIONS // 8)
        listed = ", ".join("…" if t is None else results.symbol(t) for t in shown)
        yield Paragraph(
            _("The observations are O = ({listed}), so T = {T:,}.", listed=listed, T=results.length)
        )
        if MISSING in results.codes:
            yield Paragraph(_("A question mark is a missing observation. Its chance is 1 in every state."))
        if not results.is_possible:
            yield Paragraph(_("The model cannot give this sequence. {why}", why=why_impossible(results)))
        if mode == "log":
            yield Paragraph(_("The working is in natural logarithms, in which a chance of 0 is −∞."))
        elif mode == "scaled" and results.is_possible:
            yield Paragraph(
                _("A hat on α, β or δ means that it is rescaled at each step, so as not to vanish.")
            )
        elif mode == "scaled":
            yield Paragraph(_("Scaling would divide by 0 here, so the numbers are left unscaled."))
        if len(self.worked) < results.length:
            times = ", ".join(str(t + 1) for t in self.worked)
            yield Paragraph(
                _("The sequence is long, so only t = {times} are worked out in full.", times=times)
            )
        if results.n_states > MOST_TERMS:
            yield Paragraph(_("Only the {most} largest terms of a line are written out.", most=MOST_TERMS))
        digits = self.formatter.digits
        yield Paragraph(
            _("Numbers are shown to {digits} digits, but are not rounded along the way.", digits=digits)
        )

    def forward(self) -> Iterator[Block]:
        story = ForwardStory(self.results, self.options)

        def column(t: int) -> list[Ref]:
            predictions = [Ref("predicted", t, i) for i in self.states if t]
            return [*predictions, Ref("scale", t), *(Ref("alpha", t, i) for i in self.states)]

        yield Heading(_("The forward algorithm"))
        yield from self._sweep(story, self.worked, column, story.step(story.answer_address))
        scale = story.values.scale if story.mode == "scaled" else None
        yield from self._table(_("The forward probabilities α"), "alpha", scale)

    def backward(self) -> Iterator[Block]:
        story = BackwardStory(self.results, self.options)
        total = story.step(story.answer_address)
        yield Heading(_("The backward algorithm"))
        yield from self._sweep(
            story, self.worked[::-1], lambda t: [Ref("beta", t, i) for i in self.states], total
        )
        yield from self._table(_("The backward probabilities β"), "beta")

    def gamma(self) -> Iterator[Block]:
        yield Heading(_("The chance of each state, γ"))
        if not self.results.is_possible:
            yield Paragraph(_("γ does not exist: it divides by the chance of the sequence, which is 0."))
            return
        story = PosteriorStory(self.results, self.options)
        yield from self._sweep(story, self.worked, lambda t: [Ref("gamma", t, i) for i in self.states])
        yield from self._table(_("The state probabilities γ"), "gamma")

    def viterbi(self) -> Iterator[Block]:
        story = ViterbiStory(self.results, self.options)

        def column(t: int) -> list[Ref]:
            return [Ref("peak", t), *(Ref("delta", t, i) for i in self.states)]

        yield Heading(_("The Viterbi algorithm"))
        yield from self._sweep(story, self.worked, column, story.step(story.answer_address))
        peak = story.values.peak if story.mode == "scaled" else None
        yield from self._table(_("The best probabilities δ"), "delta", peak)
        yield from self._table(_("The best previous states ψ, with 0 where there is none"), "psi")
        if story.path is None:
            yield Paragraph(_("No path can give the sequence, so there is no best one to trace back."))
        elif steps := [story.step(story.path_address(t)) for t in self.worked[-2::-1]]:
            yield Heading(_("Backtrace"), 2)
            yield from self._formulas(steps)
            yield from map(self._working, steps)
            yield Paragraph(str(steps[-1].sentence))
            yield from self._path(story.path.tolist())

    def update(self) -> Iterator[Block]:
        results = self.results
        yield Heading(_("One Baum-Welch update"))
        if not results.is_possible:
            yield Paragraph(_("There is no update: with no possible path, there is nothing to count."))
            return
        if results.length > 1:
            yield from self._xi()
        update, symbols = Update(results, self.formatter.mode), range(len(results.model.emission.symbols))
        moves = [[update.departures(i), *(update.transition(i, j) for j in self.states)] for i in self.states]
        draws = [[update.visits(i), *(update.emission(i, k) for k in symbols)] for i in self.states]
        yield from (Paragraph(str(notice)) for notice in update.notices)
        for heading, sentence, rows in (
            (_("The new π"), _("A hat marks the new model."), [list(map(update.start, self.states))]),
            (_("The new A"), _("Each row shares out d, the expected number of moves from its state."), moves),
            (
                _("The new B"),
                _("Each row shares out n, the expected number of observations from its state."),
                draws,
            ),
        ):
            steps = [step for row in rows for step in row]
            yield Heading(heading, 2)
            yield Paragraph(sentence)
            yield from self._formulas(steps)
            yield from map(self._working, steps)
        yield Heading(_("The new model"), 2)
        yield from self._model(lambda ref: replace(update.parameter(ref).value or Number(0), form="plain"))
        after = update.likelihood()
        yield Heading(_("The likelihood before and after"), 2)
        yield Paragraph(str(after.sentence))
        yield from map(self._working, (replace(after, value=update.values.likelihood), after))

    def _xi(self) -> Iterator[Block]:
        story, notation = PosteriorStory(self.results, self.options), self.formatter.notation
        pairs = [(i, j) for i in self.states for j in self.states]
        yield Paragraph(_("First comes ξ, the chance of each move from each step to the next."))
        yield from self._sweep(story, self.worked[:-1], lambda t: [Ref("xi", t, i, j) for i, j in pairs])

        def row(place: tuple[int, int]) -> Row:
            t, i = place
            edges = [edge for edge in story.edges(t) if edge.ref and edge.ref.i == i]
            return _figure(t + 1), self.state_names[i], *(_figure(self.formatter(edge)) for edge in edges)

        letter = Piece(name_at_any_time(Ref("xi", 0), notation, story.values.likelihood.form)[:-1])
        places = [(t, i) for t in self.times[:-1] for i in self.states]
        caption = _("The move probabilities ξ, from the state of the row to that of the column")
        yield from _long_tables(caption, [(_letter("t"), letter, *self.state_names)], places, row)

    def _working(self, step: Step) -> Working:
        working = write_out(step, self.results.model.emission.symbols, self.formatter)
        # A number that is only copied would be written twice.
        is_copy = len(step.factors) == 1 and not step.terms and step.divisor is None
        return replace(working, in_numbers=working.in_numbers[2:]) if is_copy else working

    def _formulas(self, steps: Iterable[Step]) -> Iterator[Formula]:
        parts = (part.strip() for step in steps for part in step.formula.split(r", \qquad"))
        return (Formula(in_notation(part, self.formatter.notation)) for part in dict.fromkeys(parts))

    def _sweep(
        self,
        story: Story,
        times: Sequence[int],
        refs_at: Callable[[int], list[Ref]],
        total: Step | None = None,
    ) -> Iterator[Block]:
        """A story explains only the numbers that its mode has, so scales drop out by themselves."""
        columns = {t: list(filter(None, map(story.explain, refs_at(t)))) for t in times}
        yield from self._formulas(
            filter(None, [*(step for steps in columns.values() for step in steps), total])
        )
        for t, steps in columns.items():
            # The other passes use the next observation or none, so naming this one would mislead.
            seen = _("t = {t}, observing {symbol}", t=t + 1, symbol=self.results.symbol(t))
            yield Heading(seen if isinstance(story, SweepStory) else f"t = {t + 1}", 2)
            for step in steps:
                yield self._working(step)
                if step.choice and sum(term.wins for term in step.terms) > 1:
                    yield Paragraph(str(step.sentence))
        if total is not None:
            yield from (Heading(_("Termination"), 2), Paragraph(str(total.sentence)), self._working(total))

    def _model(self, number_at: Callable[[Ref], Number]) -> Iterator[Table]:
        symbols = tuple(map(_name, self.results.model.emission.symbols))
        captions = (_("The start distribution π"), _("The transition matrix A"), _("The emission matrix B"))
        numbered = [(_figure(i + 1, i), name) for i, name in enumerate(self.state_names)]
        for table, caption in zip(TABLES, captions, strict=True):
            names = symbols if table == "emission" else self.state_names
            labels = [(_BLANK, _letter(TABLE_LETTERS[table]))] if table == "start" else numbered
            rows = [
                (
                    *label,
                    *(_figure(self.formatter(number_at(parameter(table, i, j)))) for j in range(len(names))),
                )
                for i, label in enumerate(labels)
            ]
            yield from _tables(
                caption, [(_BLANK if table == "start" else _letter("i"), _BLANK, *names)], rows
            )

    def _table(
        self, caption: str, quantity: Tabled, scale_at: Callable[[int], Number] | None = None
    ) -> Iterator[Table]:
        table = ResultTable(self.results, quantity, self.formatter)
        letters = [_letter("t"), _letter("o", Run("t", script="sub"))]
        letters += [Piece(table.heading(i), state=i) for i in self.states]
        if scale_at and (ref := scale_at(0).ref):
            letters.append(Piece(name_at_any_time(ref, self.formatter.notation)))
        names = (_BLANK, _BLANK, *self.state_names, _BLANK)[: len(letters)]

        def row(t: int) -> Row:
            texts = [table.text(t, i) for i in self.states] + (
                [self.formatter(scale_at(t))] if scale_at else []
            )
            return _figure(t + 1), _name(self.results.symbol(t)), *map(_figure, texts)

        return _long_tables(caption, [names, tuple(letters)], self.times, row)

    def _path(self, path: list[int]) -> Iterator[Table]:
        stays = [list(times) for _state, times in groupby(self.times, path.__getitem__)]

        def row(times: list[int]) -> Row:
            return _figure(times[0] + 1), _figure(times[-1] + 1), self.state_names[path[times[0]]]

        head = (_name(_("From t")), _name(_("To t")), _name(_("State")))
        return _long_tables(_("The best path"), [head], stays, row)
