"""The numbers of a table's column in one spelling, whichever marks its spreadsheet put in them."""

import re
from collections.abc import Sequence

from hmmstudio.core import HMMError
from hmmstudio.document.numbers import DECIMAL_COMMA, GROUPED_DIGITS
from hmmstudio.document.sequences import Tokens
from hmmstudio.i18n import Message

_GROUPED_BY_POINTS = re.compile(r"[-+−]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_GROUPED_BY_SPACES = re.compile(r"[-+−]?[1-9]\d{0,2}(?:[ '\u00a0\u202f]\d{3})+(?:[.,]\d+)?")
_WITH_POINT = re.compile(r"[-+−\d,eE%]*\.[-+−\d.,eE%]*")


def plain_spellings(cells: Tokens, lines: Sequence[int], separator: str) -> dict[str, str]:
    """The cells that change, in order. The whole column decides what a comma means, as 1,120 could be either."""
    unspaced = {
        cell: re.sub(r"[ '\u00a0\u202f]", "", cell)
        for cell in filter(_GROUPED_BY_SPACES.fullmatch, cells.vocabulary)
    }
    cells_unspaced = cells.renamed(unspaced)
    changed = _without_marks(cells_unspaced, lines, separator)
    if not unspaced and not changed:
        return {}
    plain = ((cell, changed.get(joined := unspaced.get(cell, cell), joined)) for cell in cells.vocabulary)
    return {cell: number for cell, number in plain if number != cell}


def _without_marks(cells: Tokens, lines: Sequence[int], separator: str) -> dict[str, str]:
    distinct = cells.vocabulary
    commas = [
        cell
        for cell in distinct
        if "," in cell and (DECIMAL_COMMA.fullmatch(cell) or GROUPED_DIGITS.fullmatch(cell))
    ]
    commas_could_group = all(map(GROUPED_DIGITS.fullmatch, commas))
    if not all(map(_GROUPED_BY_POINTS.fullmatch, filter(_WITH_POINT.fullmatch, distinct))):
        # Some point can only be a decimal one.
        if not commas_could_group:
            raise _unclear(cells, commas, lines)
        return {cell: cell.replace(",", "") for cell in commas}
    points = list(filter(_WITH_POINT.fullmatch, distinct))
    if commas_could_group and any(cell.count(",") > 1 for cell in commas):
        return {cell: cell.replace(",", "") for cell in commas}
    if not commas_could_group or any("," in cell for cell in points):
        return {cell: cell.replace(".", "").replace(",", ".") for cell in (*commas, *points)}
    # Where semicolons separate, the comma is usually the decimal mark and a point may group thousands.
    has_hundreds = any(len(cell) == 3 and cell.isdecimal() for cell in distinct)
    if separator == ";" and not points and not has_hundreds:
        return {cell: cell.replace(",", ".") for cell in commas}
    if unclear := commas or (points if separator == ";" and has_hundreds else []):
        raise _unclear(cells, unclear, lines)
    return {}


def _unclear(cells: Tokens, unclear: list[str], lines: Sequence[int]) -> HMMError:
    return HMMError(
        Message(
            "Line {line}: the mark in “{text}” could be a decimal mark or could group thousands. "
            "Save the numbers with a decimal point and no grouping.",
            line=lines[cells.first(unclear)],
            text=unclear[0][:40],
        )
    )
