"""Pure edits of parameters and their locks. Each returns a new document, or the same one if nothing changes."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

from hmmstudio.document.document import Document, Parameters
from hmmstudio.document.kinds import check_value
from hmmstudio.document.numbers import parse_probability, parse_real, written
from hmmstudio.document.rows import Row, is_rounded, tidy
from hmmstudio.teaching.refs import TABLES, Ref, Table, parameter


def _check(parameters: Parameters, ref: Ref, value: float) -> None:
    if not parameters.has_probabilities(ref.table):
        check_value(parameters.columns(ref.table)[ref.j], value)


def parse_cell(parameters: Parameters, ref: Ref, text: str) -> float:
    value = parse_probability(text) if parameters.has_probabilities(ref.table) else parse_real(text)
    _check(parameters, ref, value)
    return value


def set_row(document: Document, table: Table, index: int, row: Row) -> Document:
    old = document.parameters.rows(table)[index]
    # 1/2 equals 0.5, but is shown and saved differently.
    if row == old and list(map(written, row.cells)) == list(map(written, old.cells)):
        return document
    return document.with_rows(table, {index: row})


def type_values(document: Document, values: Mapping[Ref, float]) -> Document:
    by_row: dict[tuple[Table, int], dict[int, float]] = {}
    for ref, value in values.items():
        _check(document.parameters, ref, value)
        by_row.setdefault((ref.table, ref.i), {})[ref.j] = value
    for (table, index), changes in by_row.items():
        document = set_row(document, table, index, document.parameters.rows(table)[index].with_typed(changes))
    return document


def drag_value(document: Document, ref: Ref, value: float) -> Document:
    _check(document.parameters, ref, value)
    if value == document.parameters.cell(ref):
        return document
    return set_row(document, ref.table, ref.i, document.parameters.row(ref).with_dragged(ref.j, value))


def add_edge(document: Document, ref: Ref) -> Document:
    if document.parameters.cell(ref) or not document.parameters.has_probabilities(ref.table):
        return document
    return set_row(document, ref.table, ref.i, document.parameters.row(ref).with_equal_share(ref.j))


def remove_edge(document: Document, ref: Ref) -> Document:
    """A state that loses its last transition gets a self-loop. π and B keep their last entry."""
    if not document.parameters.has_probabilities(ref.table):
        return document
    fallback = ref.i if ref.quantity == "transition" else ref.j
    return set_row(document, ref.table, ref.i, document.parameters.row(ref).with_zero(ref.j, fallback))


def rescale_if_rounded(document: Document, table: Table, index: int) -> Document:
    row = document.parameters.rows(table)[index]
    return (
        document.with_rows(table, {index: row.rescaled()})
        if row.is_draft and is_rounded(row.cells)
        else document
    )


def transpose(document: Document, table: Table) -> Document:
    rows = document.parameters.rows(table)
    columns = zip(*(row.cells for row in rows), strict=True)
    for index, column in enumerate(columns):
        document = document.with_rows(table, {index: rows[index].with_typed(dict(enumerate(column)))})
        document = rescale_if_rounded(document, table, index)
    return document


def revert_drafts(document: Document) -> Document:
    for table, index, row in document.parameters.drafts():
        document = document.with_rows(table, {index: row.reverted()})
    return document


def set_locks(document: Document, refs: Iterable[Ref], locked: bool) -> Document:
    chosen = {parameter(ref.table, ref.i, ref.j) for ref in refs if document.parameters.holds(ref)}
    locks = document.locks | chosen if locked else document.locks - chosen
    return document if locks == document.locks else replace(document, locks=locks)


def free_zeros(document: Document) -> Document:
    """Learning cannot move a zero, so each unlocked one gets a small share from its row's unlocked cells."""
    parameters = document.parameters
    for table in filter(parameters.has_probabilities, TABLES):
        rows = {}
        for i, row in enumerate(parameters.rows(table)):
            free = [j for j in range(len(row.cells)) if parameter(table, i, j) not in document.locks]
            zeros = sum(not row.cells[j] for j in free)
            mass = math.fsum(row.cells[j] for j in free)
            if zeros and mass and not row.is_draft:
                share = min(0.01, 0.1 / zeros)
                cells = {j: tidy(row.cells[j] * (1 - share * zeros) or mass * share) for j in free}
                rows[i] = row.with_typed(cells)
        document = document.with_rows(table, rows) if rows else document
    return document
