"""Where pasted matrices go in a document, and what to ask first."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from hmmstudio.core import HMMError
from hmmstudio.document import edit_sequences, edit_structure, edit_values
from hmmstudio.document.document import Document
from hmmstudio.document.paste.grid import Block
from hmmstudio.document.paste.matrices import parse_matrices
from hmmstudio.document.paste.sequences import Alphabet, parse_sequence
from hmmstudio.document.problems import is_distribution, looks_transposed, rounding_note
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.i18n import Message
from hmmstudio.teaching.refs import TABLE_LETTERS, Ref, Table, parameter

# An exercise states its observations beside its matrices.
_OBSERVATIONS = re.compile(
    r"(?<![A-Za-z_])(?:O|obs|observations)\s*[=＝]\s*(?:\\left)?(\\?[(（\[{].*?[)）\]]|\\?\{.*?\\?\})"
)

_FRACTIONAL = re.compile(r"[.．/／]\d|\d\s*[%％]|\\d?frac|(?<![\d,])0,\d+[\t; ]")


@dataclass(frozen=True)
class Option:
    label: Message
    document: Document
    notes: tuple[Message, ...] = ()


@dataclass(frozen=True)
class Plan:
    """With no question, the first option is taken at once."""

    options: tuple[Option, ...]
    question: Message | None = None


def as_sequence(document: Document, text: str) -> Tokens | None:
    """The observations in a paste that was aimed nowhere in particular, or None if it holds matrices."""
    tokens = parse_sequence(text, document)
    if not tokens.unknown_to(document.symbols):
        return tokens
    if _FRACTIONAL.search(text):
        return None
    # Whole numbers are symbols or indices, unless they make a matrix of certainties such as [0 1; 1 0].
    with suppress(HMMError):
        if any(block.table or min(_shape(block)) > 1 for block in parse_matrices(text)):
            return None
    return tokens


def plan_paste(document: Document, text: str, cursor: Ref | None = None, table: Table | None = None) -> Plan:
    """`cursor` is the current cell of the tables, if the paste is aimed there. `table` forces the target."""
    blocks = parse_matrices(text)
    if table is not None:
        blocks = [replace(next((block for block in blocks if block.table == table), blocks[0]), table=table)]
    if len(blocks) > 1 or blocks[0].table:
        plan = _whole_tables(
            document, [replace(block, table=block.table or _by_shape(block)) for block in blocks]
        )
        return replace(plan, options=tuple(_with_observations(option, text) for option in plan.options))
    block = blocks[0]
    plan_at_cursor = None if cursor is None else _at_cursor(document, block, cursor)
    if plan_at_cursor is not None:
        return plan_at_cursor
    size = len(block.rows)
    if _shape(block) == (1, 1):
        raise HMMError(Message("To paste a single number, first click the cell that it belongs in."))
    if (
        _shape(block) == (size, size) == (len(document.states), len(document.symbols))
        and not block.column_labels
    ):
        tables: tuple[Table, ...] = ("transition", "emission")
        options = tuple(_whole_tables(document, [replace(block, table=name)]).options[0] for name in tables)
        return Plan(options, Message("This {size}×{size} matrix could be A or B.", size=size))
    return _whole_tables(document, [replace(block, table=_by_shape(block))])


def _shape(block: Block) -> tuple[int, int]:
    return len(block.rows), len(block.rows[0])


def _transposed(block: Block) -> Block:
    return Block(tuple(zip(*block.rows, strict=True)), block.table, block.column_labels, block.row_labels)


def _by_shape(block: Block) -> Table:
    height, width = _shape(block)
    if 1 in (height, width):
        return "start"
    has_own_columns = (
        block.row_labels and block.column_labels and set(block.row_labels) != set(block.column_labels)
    )
    return "transition" if height == width and not has_own_columns else "emission"


def _at_cursor(document: Document, block: Block, cursor: Ref) -> Plan | None:
    """None if the block has no business at the cursor, and should go by its shape."""
    parameters = document.parameters
    height, width = _shape(block)
    row, column = parameters.in_grid(cursor)
    table_width = len(parameters.columns(cursor.table))
    is_vector = 1 in (height, width) and height != width
    fits = row + height <= len(document.states) and column + width <= parameters.grid_width
    if cursor.quantity == "start":
        cells = tuple(cell for cells in block.rows for cell in cells)
        if is_vector and (len(cells) == len(document.states) or is_distribution(cells)):
            return None
    elif (height, width) == (len(document.states), table_width):
        return _whole_tables(document, [replace(block, table=cursor.table)])
    elif is_vector and width == table_width:
        return Plan((_cells(document, block, parameter(cursor.table, cursor.i, 0)),))
    is_complete = 2 * sum(map(is_distribution, block.rows)) >= height or looks_transposed(block.rows)
    if height == 1 or width == 1 or not (is_complete or block.column_labels):
        if fits:
            return Plan((_cells(document, block, cursor),))
        if is_vector:
            return None
    # What is left looks like a whole matrix of another size, or like some whole rows of this one.
    as_rows = (_cells(document, block, cursor),) if fits and cursor.j + width <= table_width else ()
    if cursor.quantity == "emission" or (cursor.quantity == "transition" and height == width):
        plan = _whole_tables(document, [replace(block, table=cursor.table)])
        return replace(plan, options=plan.options + as_rows)
    return Plan(as_rows) if as_rows and cursor.quantity == "transition" and width == table_width else None


def _cells(document: Document, block: Block, corner: Ref) -> Option:
    top, left = document.parameters.in_grid(corner)
    values = {
        document.parameters.at_grid(top + i, left + j): cell
        for i, cells in enumerate(block.rows)
        for j, cell in enumerate(cells)
    }
    return _typed(Message("Paste into the cells"), document, values)


def _typed(label: Message, document: Document, values: dict[Ref, float]) -> Option:
    document, notes = edit_values.type_values(document, values), []
    for table, index in dict.fromkeys((ref.table, ref.i) for ref in values):
        rescaled = edit_values.rescale_if_rounded(document, table, index)
        if rescaled is not document:
            notes.append(rounding_note(document.parameters, table, index))
            document = rescaled
    return Option(label, document, tuple(notes))


def _whole_tables(document: Document, blocks: Sequence[Block]) -> Plan:
    blocks = [
        _transposed(block) if block.table == "start" and len(block.rows) > 1 else block for block in blocks
    ]
    for k, block in enumerate(blocks):
        height, width = _shape(block)
        # A square one is pasted as it is, and its drafts offer the same repair.
        if block.table == "emission" and height != width and looks_transposed(block.rows):
            turned = _whole_tables(document, [*blocks[:k], _transposed(block), *blocks[k + 1 :]])
            question: Message | None = Message(
                "The columns of {table} sum to 1, but its rows do not. Here each row is one state's probabilities.",
                table="B",
            )
            if turned.question:
                question = Message("{sentence} {notice}", sentence=question, notice=turned.question)
            return Plan((replace(turned.options[0], label=Message("Transpose")),), question)
    n_states, n_symbols = _sizes(document, blocks)
    question = _resize_question(document, n_states, n_symbols)
    letters = ", ".join(TABLE_LETTERS[block.table] for block in blocks if block.table)
    label = Message("Resize and paste") if question else Message("Paste as {table}", table=letters)
    document, values = edit_structure.resize(document, n_states, n_symbols), dict[Ref, float]()
    for block in blocks:
        assert block.table is not None
        document, rows, columns = _labelled(document, block)
        values |= {
            parameter(block.table, i, j): cell
            for i, cells in zip(rows, block.rows, strict=True)
            for j, cell in zip(columns, cells, strict=True)
        }
    return Plan((_typed(label, document, values),), question)


def _sizes(document: Document, blocks: Sequence[Block]) -> tuple[int, int]:
    heights, n_symbols = set(), len(document.symbols) or 2
    for block in blocks:
        height, width = _shape(block)
        if block.table == "start" and height != 1:
            raise HMMError(
                Message("π must be one row or one column, but this is {h}×{w}.", h=height, w=width)
            )
        if block.table == "transition" and height != width:
            raise HMMError(Message("A must be square, but this is {h}×{w}.", h=height, w=width))
        heights.add(width if block.table == "start" else height)
        n_symbols = width if block.table == "emission" else n_symbols
    if len(heights) > 1:
        counts = ", ".join(map(str, sorted(heights)))
        raise HMMError(Message("These matrices disagree on the number of states: {counts}.", counts=counts))
    if len({block.table for block in blocks}) < len(blocks):
        raise HMMError(Message("This holds more than one version of a matrix. Paste one model at a time."))
    return heights.pop(), n_symbols


def _resize_question(document: Document, n_states: int, n_symbols: int) -> Message | None:
    is_blank = edit_structure.has_placeholder_symbols(document) and all(
        len(set(row.cells)) == 1 for row in document.parameters.emission
    )
    if len(document.states) in (0, n_states) and (is_blank or len(document.symbols) == n_symbols):
        return None
    question = Message(
        "This needs {n} states and {m} symbols, and the model has {old_n} and {old_m}.",
        n=n_states,
        m=n_symbols,
        old_n=len(document.states),
        old_m=len(document.symbols),
    )
    loss = edit_structure.loss_on_removing(document, document.symbols[n_symbols:])
    return Message("{sentence} {notice}", sentence=question, notice=loss) if loss else question


def _labelled(document: Document, block: Block) -> tuple[Document, Sequence[int], Sequence[int]]:
    """Apply a block's labels, and say which row and column of the model each of its own is."""
    if block.table == "emission":
        document, rows = _matched(document, "state", block.row_labels)
        document, columns = _matched(document, "symbol", block.column_labels)
        return document, rows, columns
    if block.table == "start":
        document, columns = _matched(document, "state", block.column_labels)
        return document, [0], columns
    document, rows = _matched(document, "state", block.row_labels or block.column_labels)
    if block.column_labels and sorted(block.column_labels) == sorted(document.states):
        return document, rows, [document.states.index(label) for label in block.column_labels]
    return document, rows, rows


def _matched(
    document: Document, kind: edit_structure.Kind, labels: Sequence[str] | None
) -> tuple[Document, Sequence[int]]:
    """Labels that the model already has, in any order, find their places. Others become the names."""
    names = edit_structure.names_of(document, kind)
    if not labels:
        return document, range(len(names))
    find = Alphabet(document).find if kind == "symbol" else {name.casefold(): name for name in names}.get
    places = {name: k for k, name in enumerate(names)}
    found = [places.get(label, places.get(find(label.casefold()) or "", -1)) for label in labels]
    if sorted(found) == list(range(len(names))):
        return document, found
    return edit_structure.rename(document, kind, dict(enumerate(labels))), range(len(names))


def _with_observations(option: Option, text: str) -> Option:
    match = _OBSERVATIONS.search(text)
    tokens = parse_sequence(match[1], option.document) if match else None
    if not tokens:
        return option
    return replace(
        option, document=edit_sequences.add_sequences(option.document, [NamedSequence("", tokens)])
    )
