"""The document: a frozen value that holds what the user wrote. The valid model is derived from it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hmmstudio import core
from hmmstudio.document.colours import default_state_colours, default_symbol_colours
from hmmstudio.document.kinds import (
    LARGEST_OBSERVATION,
    NUMERIC_COLUMNS,
    EmissionKind,
    NumericRow,
    are_observable,
)
from hmmstudio.document.rows import Cells, Row, looks_transposed
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.document.setting import Setting
from hmmstudio.i18n import Message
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
    # A numeric kind has no symbols, and each row of B holds a state's μ and σ², or its λ.
    kind: EmissionKind = "categorical"

    @classmethod
    def of_model(cls, model: core.HMM) -> Self:
        def rows(table: NDArray[np.float64], row_type: type[Row] = Row) -> tuple[Row, ...]:
            return tuple(row_type(tuple(row)) for row in table.tolist())

        emission = model.emission
        table = rows(emission.table, Row if emission.symbols else NumericRow)
        return cls(
            model.states,
            emission.symbols,
            rows(model.start[None]),
            rows(model.transition),
            table,
            emission.kind,
        )

    @property
    def is_numeric(self) -> bool:
        return self.kind in NUMERIC_COLUMNS

    def has_probabilities(self, table: Table) -> bool:
        return table != "emission" or not self.is_numeric

    def rows(self, table: Table) -> tuple[Row, ...]:
        return {"start": self.start, "transition": self.transition, "emission": self.emission}[table]

    def columns(self, table: Table) -> tuple[str, ...]:
        return NUMERIC_COLUMNS.get(self.kind, self.symbols) if table == "emission" else self.states

    def row(self, ref: Ref) -> Row:
        return self.rows(ref.table)[ref.i]

    def cell(self, ref: Ref) -> float:
        return self.row(ref).cells[ref.j]

    def refs(self, table: Table) -> list[Ref]:
        width = len(self.columns(table))
        return [parameter(table, i, j) for i in range(len(self.rows(table))) for j in range(width)]

    def numeric_columns(self) -> dict[str, Cells]:
        """Each state's μ and σ², or λ, by column."""
        names = NUMERIC_COLUMNS.get(self.kind, ())
        return {name: tuple(row.cells[j] for row in self.emission) for j, name in enumerate(names)}

    @property
    def grid_width(self) -> int:
        return 1 + len(self.states) + len(self.columns("emission"))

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
        start, transition, emission = (
            tuple(rows.get(i, row) for i, row in enumerate(self.rows(name)))
            if name == table
            else self.rows(name)
            for name in TABLES
        )
        return replace(self, start=start, transition=transition, emission=emission)

    def drafts(self) -> Iterator[tuple[Table, int, Row]]:
        return ((table, i, row) for table in TABLES for i, row in enumerate(self.rows(table)) if row.is_draft)

    def is_transposed(self, table: Table) -> bool:
        """Whether a square table seems to have been written column to row."""
        rows = self.rows(table)
        is_square = len(rows) == len(self.columns(table)) > 1
        return is_square and self.has_probabilities(table) and looks_transposed([row.cells for row in rows])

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
        emission = core.emission_of(self.kind, values["emission"], self.symbols)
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
    # The parameters that learning leaves alone.
    locks: frozenset[Ref] = frozenset()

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

    @property
    def fixed(self) -> dict[str, NDArray[np.bool_]]:
        """The locks as the masks that `core.baum_welch` takes. A table with none is left out."""
        masks = {
            table: np.zeros((len(self.parameters.rows(table)), len(self.parameters.columns(table))), np.bool_)
            for table in TABLES
        }
        for ref in self.locks:
            masks[ref.table][ref.i, ref.j] = True
        return {table: mask[0] if table == "start" else mask for table, mask in masks.items() if mask.any()}

    def unknown_in(self, tokens: Tokens) -> list[str]:
        """The observations that this kind of model cannot take, whatever its parameters."""
        if not self.parameters.is_numeric:
            return tokens.unknown_to(self.symbols)
        is_known = are_observable(self.parameters.kind, tokens.numbers)
        return [tokens.vocabulary[k] for k in np.flatnonzero(~is_known)]

    def describe_unknown(self, tokens: Tokens, position: int) -> Message:
        place = {"token": (tokens[position] or "")[:40], "position": position + 1}
        if abs(tokens.numbers[tokens.codes[position]]) > LARGEST_OBSERVATION.get(
            self.parameters.kind, np.inf
        ):
            return Message("“{token}” at position {position} is too large to compute with.", **place)
        if self.parameters.kind == "gaussian":
            return Message("“{token}” at position {position} is not a number.", **place)
        if self.parameters.kind == "poisson":
            return Message("“{token}” at position {position} is not a count: 0, 1, 2 and so on.", **place)
        return Message("“{token}” at position {position} is not one of the model's symbols.", **place)

    def encode(self, sequences: Iterable[NamedSequence]) -> core.Encoded:
        model = self.parameters.model
        if model is None:
            raise core.HMMError(Message("There is no valid model yet."))
        observed = []
        for sequence in sequences:
            tokens = sequence.observations
            if not len(tokens):
                raise core.HMMError(Message("“{name}” holds no observations.", name=sequence.name))
            if unknown := self.unknown_in(tokens):
                problem = self.describe_unknown(tokens, tokens.first(unknown))
                raise core.HMMError(Message("“{name}”: {problem}", name=sequence.name, problem=problem))
            observed.append(tokens)
        if self.parameters.is_numeric:
            return core.Encoded.from_values(model, [tokens.values for tokens in observed])
        return core.Encoded.from_codes(model, [tokens.positions_in(self.symbols) for tokens in observed])

    def results(self, sequence: NamedSequence | None) -> Results | None:
        """None while there is no valid model. A sequence with unknown symbols counts as empty."""
        model = self.parameters.model
        if model is None:
            return None
        if sequence is None or self.unknown_in(sequence.observations):
            sequence = NamedSequence("", Tokens.of(()))
        path = None if sequence.states is None else sequence.states.positions_in(self.states)
        tokens, values = sequence.observations, self.parameters.values
        if self.parameters.is_numeric:
            return Results(model, tokens.codes, values, path, texts=tokens.vocabulary, numbers=tokens.numbers)
        return Results(model, tokens.positions_in(self.symbols), values, path, self.aliases)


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
