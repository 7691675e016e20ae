"""Numbers pasted into the rows of histories."""

from hmmstudio.core import HMMError
from hmmstudio.document import edit_values
from hmmstudio.document.document import Document
from hmmstudio.document.paste.grid import Block
from hmmstudio.document.paste.plan import Option, Plan
from hmmstudio.document.problems import history_rounding_note
from hmmstudio.i18n import Message
from hmmstudio.teaching.refs import Ref, move


def plan_histories(document: Document, block: Block, cursor: Ref) -> Plan:
    """From the cursor down. Whole rows start at the first column, wherever the cursor is."""
    histories, n_states = document.parameters.histories, len(document.states)
    height, width = block.shape
    top, left = histories.position(cursor.history), 0 if width == n_states else cursor.j
    if top + height > len(histories) or left + width > n_states:
        raise HMMError(Message("This is {h}×{w}, which does not fit from this cell on.", h=height, w=width))
    notes = []
    for history, cells in zip(map(histories.at, range(top, top + height)), block.rows, strict=True):
        typed = edit_values.type_values(document, {move(history, j): c for j, c in enumerate(cells, left)})
        document = edit_values.rescale_row_if_rounded(typed, move(history, 0))
        if document is not typed:
            notes.append(
                history_rounding_note(typed.parameters, history, typed.parameters.histories[history])
            )
    return Plan((Option(Message("Paste into the cells"), document, tuple(notes)),))
