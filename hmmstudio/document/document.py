"""The document: a frozen value that holds what the user wrote. The valid model is derived from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from hmmstudio import core
from hmmstudio.document.colours import default_state_colours, default_symbol_colours
from hmmstudio.document.rows import Cells, Row, looks_transposed
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.document.setting import Setting
from hmmstudio.teaching.refs import TABLES, Ref, Table, parameter
from hmmstudio.teaching.results import Results

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Parameters:
    """λ = (A, B, π) with its names. π is a table of one row, so that all three are edited alike."""

    states: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    start: tuple[Row, ...] = (Row(()),)
    transition: tuple[Row, ...] = ()
    emission: tuple[Row, ...] = ()

    @classmethod
    def of_model(cls, model: core.HMM) -> Self:
        tables = (model.start[None], model.transition, model.emission.probabilities)
        rows = (tuple(Row(tuple(row)) for row in table.tolist()) for table in tables)
        return cls(model.states, model.emission.symbols, *rows)

    def rows(self, table: Table) -> tuple[Row, ...]:
        return {"start": self.start, "transition": self.transition, "emission": self.emission}[table]

    def columns(self, table: Table) -> tuple[str, ...]:
        return self.symbols if table == "emission" else self.states

    def row(self, ref: Ref) -> Row:
        return self.rows(ref.table)[ref.i]

    def cell(self, ref: Ref) -> float:
        return self.row(ref).cells[ref.j]

    @property
    def grid_width(self) -> int:
        return 1 + len(self.states) + len(self.symbols)

    def at_grid(self, row: int, column: int) -> Ref:
        """Side by side, a row to a state, the tables make one grid: π, then A, then B."""
        if column == 0:
            return parameter("start", 0, row)
        if column <= len(self.states):
            return parameter("transition", row, column - 1)
        return parameter("emission", row, column - 1 - len(self.states))

    def in_grid(self, ref: Ref) -> tuple[int, int]:
        if ref.quantity == "start":
            return ref.j, 0
        return ref.i, 1 + ref.j + len(self.states) * (ref.quantity == "emission")

    def holds(self, ref: Ref) -> bool:
        return ref.is_parameter and ref.i < len(self.rows(ref.table)) and ref.j < len(self.columns(ref.table))

    def with_rows(self, table: Table, rows: Mapping[int, Row]) -> "Parameters":
        tables = (
            tuple(rows.get(i, row) for i, row in enumerate(self.rows(name)))
            if name == table
            else self.rows(name)
            for name in TABLES
        )
        return Parameters(self.states, self.symbols, *tables)

    def drafts(self) -> Iterator[tuple[Table, int, Row]]:
        return ((table, i, row) for table in TABLES for i, row in enumerate(self.rows(table)) if row.is_draft)

    def is_transposed(self, table: Table) -> bool:
        """Whether a square table seems to have been written column to row."""
        rows = self.rows(table)
        return len(rows) == len(self.columns(table)) > 1 and looks_transposed([row.cells for row in rows])

    @property
    def has_drafts(self) -> bool:
        return any(self.drafts())

    @cached_property
    def values(self) -> dict[Table, list[Cells]]:
        """The last valid cells of each row; empty where a row has never been valid."""
        return {table: [row.values or () for row in self.rows(table)] for table in TABLES}

    @cached_property
    def model(self) -> core.HMM | None:
        values = self.values
        if not all(row for rows in values.values() for row in rows):
            return None
        emission = core.Categorical(values["emission"], self.symbols)
        return core.HMM(values["start"][0], values["transition"], emission, self.states)


@dataclass(frozen=True, eq=False)
class Document:
    """Looks sit beside the parameters, so that moving or recolouring a state recomputes nothing."""

    parameters: Parameters = field(default_factory=Parameters)
    sequences: tuple[NamedSequence, ...] = ()
    state_colours: tuple[str, ...] = ()
    symbol_colours: tuple[str, ...] = ()
    # None leaves the arrangement to the graph.
    positions: tuple[Point, ...] | None = None
    # Other names that typed or imported sequences may use: alias → symbol.
    aliases: Mapping[str, str] = field(default_factory=dict)
    scenes: tuple["SavedScene", ...] = ()

    @classmethod
    def of(cls, parameters: Parameters) -> Self:
        return cls(
            parameters,
            (),
            default_state_colours(len(parameters.states)),
            default_symbol_colours(parameters.symbols),
        )

    @property
    def states(self) -> tuple[str, ...]:
        return self.parameters.states

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.parameters.symbols

    def with_rows(self, table: Table, rows: Mapping[int, Row]) -> "Document":
        return replace(self, parameters=self.parameters.with_rows(table, rows))

    def results(self, sequence: NamedSequence | None) -> Results | None:
        """None while there is no valid model. A sequence with unknown symbols counts as empty."""
        model = self.parameters.model
        if model is None:
            return None
        if sequence is None or sequence.observations.unknown_to(self.symbols):
            sequence = NamedSequence("", Tokens.of(()))
        path = None if sequence.states is None else sequence.states.positions_in(self.states)
        return Results(
            model,
            sequence.observations.positions_in(self.symbols),
            self.parameters.values,
            path,
            self.aliases,
        )


@dataclass(frozen=True, eq=False)
class SavedScene:
    """One stop of a lecture. It has a model and a sequence of its own, so later edits do not disturb it."""

    title: str
    notes: str
    document: Document
    setting: Setting
    # The other models of a comparison, by name.
    rivals: tuple[tuple[str, Document], ...] = ()
    # The same through every edit and move of the scene.
    key: object = field(default_factory=object)
