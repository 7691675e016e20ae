"""Mathematics on screen: general formulas by ziamath, lines of numbers as text runs that answer to the mouse."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtSvg import QSvgRenderer

from hmmstudio.figures.ink import Ink, Type, elided, text_width
from hmmstudio.figures.theme import font
from hmmstudio.teaching.working import Piece, Run

_REFERENCE_SIZE = 20
_SCRIPT_SCALE = 0.72
_SCRIPT_SHIFT = {"none": 0.0, "sub": 0.22, "super": -0.36}


class Formula(NamedTuple):
    renderer: QSvgRenderer
    # Around the start of the baseline, for type of size 1.
    box: QRectF


@cache
def formula(latex: str, colour: str) -> Formula:
    """Typesetting takes a frame or two, which is why formulas hold no changing numbers."""
    import ziamath  # slow to import, and not needed until a formula is on show

    ziamath.config.svg2 = False
    renderer = QSvgRenderer(
        ziamath.Latex(latex, size=_REFERENCE_SIZE, color=colour, inline=True).svg().encode()
    )
    box = renderer.viewBoxF()
    return Formula(renderer, QRectF(box.topLeft() / _REFERENCE_SIZE, box.size() / _REFERENCE_SIZE))


def paint_formula(ink: Ink, top_left: complex, typeset: Formula, size: float) -> None:
    typeset.renderer.render(
        ink.painter, QRectF(QPointF(top_left.real, top_left.imag), typeset.box.size() * size)
    )


@cache
def italic(letter: str) -> str:
    """A math font keeps its italics at code points of their own."""
    name = unicodedata.name(letter).removeprefix("LATIN ").removeprefix("GREEK ").replace(" LETTER", "")
    return unicodedata.lookup(f"MATHEMATICAL ITALIC {name}")


@lru_cache(maxsize=4096)
def _set_run(run: Run, size: int) -> tuple[str, Type]:
    style = Type(size if run.script == "none" else round(size * _SCRIPT_SCALE), math=True)
    if run.style == "name":
        return elided(run.text, style, 6 * size), style
    return italic(run.text) if run.style == "variable" else run.text, style


@lru_cache(maxsize=4096)
def _offsets(runs: tuple[Run, ...], size: int) -> list[float]:
    """Where each run starts, and last where they all end. A superscript stands over its subscript."""
    offsets, end = [0.0], 0.0
    for k, run in enumerate(runs):
        if k and (runs[k - 1].script, run.script) == ("sub", "super"):
            offsets[-1] = offsets[-2]
        end = max(end, offsets[-1] + text_width(*_set_run(run, size)))
        offsets.append(end)
    return offsets


def piece_width(piece: Piece, size: int) -> float:
    return _offsets(piece.runs, size)[-1]


def paint_pieces(
    ink: Ink, baseline: complex, pieces: Sequence[Piece], size: int, centred: bool = False
) -> None:
    x = baseline.real - (sum(piece_width(piece, size) for piece in pieces) / 2 if centred else 0)
    for piece in pieces:
        area = QRectF(x - 2, baseline.imag - size * 0.88, piece_width(piece, size) + 4, size * 1.26)
        colour = ink.theme.text if piece.state is None else ink.scene.state_colour(piece.state)
        if piece.ref is not None and piece.ref == ink.scene.pointed:
            ink.shape(
                area, ink.theme.tint(ink.theme.accent if piece.state is None else colour, 0.16), corner=4
            )
        ink.hit(area, piece.ref)
        ink.painter.setPen(ink.theme.tint(colour, 0.55) if piece.loses else colour)
        for run, offset in zip(piece.runs, _offsets(piece.runs, size), strict=False):
            text, style = _set_run(run, size)
            ink.painter.setFont(font(*style))
            ink.painter.drawText(
                QPointF(x + offset, round(baseline.imag + size * _SCRIPT_SHIFT[run.script])), text
            )
        x += piece_width(piece, size)


def wrapped(pieces: Sequence[Piece], size: int, width: float) -> list[list[Piece]]:
    """Break a line only where a piece allows it."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        if piece.may_break_before or not groups:
            groups.append([])
        groups[-1].append(piece)
    lines: list[list[Piece]] = []
    used = 0.0
    for group in groups:
        needed = sum(piece_width(piece, size) for piece in group)
        if not lines or used + needed > width:
            lines.append([])
            used = 0
        lines[-1] += group
        used += needed
    return lines
