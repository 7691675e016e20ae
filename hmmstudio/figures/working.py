"""The working of one step: a sentence, the rule, and the rule with this step's numbers put in."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt

from hmmstudio.figures.ink import Ink, Type, elided, metrics
from hmmstudio.figures.typesetting import formula, paint_formula, paint_pieces, piece_width, wrapped
from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.working import Piece, write_out

_LINE_HEIGHT = 1.5
# The room kept for a formula that is still being typeset, for type of size 1.
_USUAL_FORMULA = QRectF(0, 0, 20, 1.6)


def paint_working(ink: Ink, area: QRectF, step: Step, with_formula: bool = True) -> float:
    """Uses the largest type that fits `area`. Returns the height taken, which may still be more."""
    sizes, shown = ink.size, ink.scene.terms_shown
    area = area.adjusted(sizes.margin + 2, 0, -sizes.margin, -sizes.gap / 2)
    sentence, style = str(step.sentence), Type(sizes.sentence_text)
    sentence_height = metrics(style).boundingRect(area, Qt.TextFlag.TextWordWrap, sentence).height()
    working = write_out(step, ink.scene.document.symbols, ink.scene.formatter)
    rule = formula(working.formula, ink.theme.text.name()) if with_formula else None
    rule_box = _USUAL_FORMULA if rule is None else rule.box

    def lines_at(size: int, with_symbols: bool) -> list[list[Piece]]:
        width = area.width() - sum(piece_width(piece, size) for piece in working.subject)
        sides = [working.in_symbols] * with_symbols + [working.in_numbers]
        return [line for side in sides for line in wrapped(side, size, width)]

    def rule_size(size: int) -> float:
        return min(size - 1, area.width() / rule_box.width())

    # Smaller type first, then without the line in symbols, which the rule above it nearly says.
    all_sizes = range(sizes.largest_math, sizes.smallest_math - 1, -1)
    for size, with_symbols in [(size, True) for size in all_sizes[:-2]] + [
        (size, False) for size in all_sizes
    ]:
        lines = lines_at(size, with_symbols)
        heights = [sentence_height, rule_box.height() * rule_size(size), len(lines) * size * _LINE_HEIGHT]
        if sum(heights) + sizes.gap <= area.height():
            break
    spacing = min(max((area.height() - sum(heights)) / 3, sizes.gap / 2), sizes.margin)

    ink.paragraph(
        QRectF(area.left(), area.top(), area.width(), sentence_height),
        sentence,
        style,
        Qt.AlignmentFlag.AlignLeft,
    )
    y = area.top() + heights[0] + spacing
    if rule is not None:
        paint_formula(ink, complex(area.left(), y), rule, rule_size(size))
    y += heights[1] + spacing + size
    paint_pieces(ink, complex(area.left(), y), working.subject, size)
    indent = sum(piece_width(piece, size) for piece in working.subject)
    is_decided = shown > step.stages - 1
    for line in lines:
        pieces = [replace(piece, loses=piece.loses and is_decided) for piece in line if piece.term < shown]
        paint_pieces(ink, complex(area.left() + indent, y), pieces, size)
        y += size * _LINE_HEIGHT
    return sum(heights) + 2 * spacing


def paint_caption(ink: Ink, area: QRectF, sentence: str, lines: int = 1) -> QRectF:
    """A step's sentence alone, above a figure. Returns the area that is left."""
    style, margin = Type(ink.size.sentence_text), ink.size.margin
    height = metrics(style).lineSpacing() * lines
    top = QRectF(area.left() + margin, area.top() + 2, area.width() - 2 * margin, height)
    ink.paragraph(
        top,
        elided(sentence, style, int(top.width() * (1 + 0.85 * (lines - 1)))),
        style,
        Qt.AlignmentFlag.AlignLeft,
    )
    return area.adjusted(0, height + ink.size.gap, 0, 0)
