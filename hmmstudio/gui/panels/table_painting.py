"""How the π, A and B tables look: their cells and their two headers."""

from PySide6.QtCore import QRectF

from hmmstudio.document.document import Parameters
from hmmstudio.figures.curves import from_qpoint
from hmmstudio.figures.ink import Ink, Type, text_width
from hmmstudio.figures.typesetting import italic
from hmmstudio.teaching.refs import TABLE_LETTERS, Ref, Table

# The first column of A and of B is wider by this much, which sets the three tables apart.
GUTTER = 12
HEADER_HEIGHT = 44


def has_gutter(parameters: Parameters, column: int) -> bool:
    return column in (1, 1 + len(parameters.states))


def paint_cell(ink: Ink, area: QRectF, ref: Ref, is_selected: bool, is_current: bool) -> None:
    theme, row = ink.theme, ink.scene.document.parameters.row(ref)
    value, is_lit = row.cells[ref.j], ref in ink.lit
    area = area.adjusted(1.5, 1.5, -1.5, -1.5)
    fill = (
        theme.tint(theme.warning, 0.14)
        if row.is_draft
        else theme.tint(theme.muted, 0.035 + 0.17 * min(value, 1))
    )
    outline = theme.accent if is_current else ink.scene.state_colour(ref.state) if is_lit else None
    ink.shape(
        area,
        theme.tint(theme.accent, 0.17) if is_selected else fill,
        outline,
        ink.size.stroke - 0.2,
        corner=5,
    )
    style = Type(ink.size.strong_text if area.width() > 48 else ink.size.text, is_lit or ref.j in row.typed)
    for digits in range(5, 0, -1):
        text = ink.scene.formatter.parameter(value, digits)
        if text_width(text, style) <= area.width() - 6:
            break
    else:
        style = Type(ink.size.tiny_text)
    ink.text(
        from_qpoint(area.center()), text, style, theme.text if value else theme.muted, width=area.width()
    )


def paint_column_name(ink: Ink, area: QRectF, ref: Ref) -> None:
    centre = complex(area.center().x(), area.bottom() - 12)
    if ref.quantity == "transition":
        style, name = Type(ink.size.small_text, True), "→ " + ink.scene.document.states[ref.j]
        name = (
            name
            if all(
                text_width("→ " + state, style) <= area.width() - 2
                for state in ink.scene.document.states[:20]
            )
            else f"→ {ref.j + 1}"
        )
        ink.text(centre, name, style, ink.scene.state_colour(ref.j), width=area.width())
    elif ref.quantity == "emission":
        ink.named_ball(centre, 8, ref.j, Type(ink.size.small_text), area.width() + 2)


def paint_table_name(ink: Ink, area: QRectF, table: Table) -> None:
    """The letter over a table's columns."""
    centre = complex(area.center().x(), area.top() + 10)
    ink.text(centre, italic(TABLE_LETTERS[table]), Type(ink.size.largest_math - 3, math=True))


def paint_row_name(ink: Ink, area: QRectF, state: int) -> None:
    y = area.center().y()
    ink.dot(complex(area.left() + 18, y), 5.5, ink.scene.state_colour(state))
    name = ink.scene.document.states[state]
    ink.text(
        complex(area.left() + 30, y), name, Type(ink.size.strong_text), align="left", width=area.width() - 34
    )
