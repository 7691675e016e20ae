"""Pure edits of probabilities. Each returns a new document, or the same one if nothing changes."""

from collections.abc import Mapping

from hmmstudio.document.document import Document
from hmmstudio.document.numbers import written
from hmmstudio.document.rows import Row, is_rounded
from hmmstudio.teaching.refs import Ref, Table


def set_row(document: Document, table: Table, index: int, row: Row) -> Document:
    old = document.parameters.rows(table)[index]
    # 1/2 equals 0.5, but is shown and saved differently.
    if row == old and list(map(written, row.cells)) == list(map(written, old.cells)):
        return document
    return document.with_rows(table, {index: row})


def type_values(document: Document, values: Mapping[Ref, float]) -> Document:
    by_row: dict[tuple[Table, int], dict[int, float]] = {}
    for ref, value in values.items():
        by_row.setdefault((ref.table, ref.i), {})[ref.j] = value
    for (table, index), changes in by_row.items():
        document = set_row(document, table, index, document.parameters.rows(table)[index].with_typed(changes))
    return document


def drag_value(document: Document, ref: Ref, value: float) -> Document:
    if value == document.parameters.cell(ref):
        return document
    return set_row(document, ref.table, ref.i, document.parameters.row(ref).with_dragged(ref.j, value))


def add_edge(document: Document, ref: Ref) -> Document:
    if document.parameters.cell(ref):
        return document
    return set_row(document, ref.table, ref.i, document.parameters.row(ref).with_equal_share(ref.j))


def remove_edge(document: Document, ref: Ref) -> Document:
    """A state that loses its last transition gets a self-loop. π and B keep their last entry."""
    fallback = ref.i if ref.quantity == "transition" else ref.j
    return set_row(document, ref.table, ref.i, document.parameters.row(ref).with_zero(ref.j, fallback))


def rescale_if_rounded(document: Document, table: Table, index: int) -> Document:
    row = document.parameters.rows(table)[index]
    return document.with_rows(table, {index: row.rescaled()}) if is_rounded(row.cells) else document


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
