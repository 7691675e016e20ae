"""The numbers of a table's column in one spelling, whichever marks its spreadsheet put in them."""

import re
from collections.abc import Sequence

from hmmstudio.core import HMMError
from hmmstudio.document.numbers import DECIMAL_COMMA, GROUPED_DIGITS
from hmmstudio.i18n import Message

_GROUPED_BY_POINTS = re.compile(r"[-+−]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_GROUPED_BY_SPACES = re.compile(r"[-+−]?[1-9]\d{0,2}(?:[ '\u00a0\u202f]\d{3})+(?:[.,]\d+)?")


def plain_numbers(cells: Sequence[str], lines: Sequence[int], separator: str) -> list[str]:
    """The whole column decides what a comma means, since 1,120 alone could be either."""
    cells = [
        re.sub(r"[ '\u00a0\u202f]", "", cell) if _GROUPED_BY_SPACES.fullmatch(cell) else cell
        for cell in cells
    ]
    distinct = set(cells)
    commas = {cell for cell in distinct if DECIMAL_COMMA.fullmatch(cell) or GROUPED_DIGITS.fullmatch(cell)}
    points = {cell for cell in distinct if "." in cell and re.fullmatch(r"[-+−\d.,eE%]+", cell)}
    grouped_points = set(filter(_GROUPED_BY_POINTS.fullmatch, points))
    are_groups = all(map(GROUPED_DIGITS.fullmatch, commas))
    if commas and are_groups and (points - grouped_points or any(cell.count(",") > 1 for cell in commas)):
        return [cell.replace(",", "") if cell in commas else cell for cell in cells]
    if points == grouped_points and (not are_groups or any("," in cell for cell in points)):
        return [
            cell.replace(".", "").replace(",", ".") if cell in commas or cell in points else cell
            for cell in cells
        ]
    # Where semicolons separate, the comma is usually the decimal mark and a point may group thousands.
    has_hundreds = any(re.fullmatch(r"\d{3}", cell) for cell in distinct)
    if commas and separator == ";" and not points and not has_hundreds:
        return [cell.replace(",", ".") if cell in commas else cell for cell in cells]
    unclear = commas or (points if separator == ";" and points == grouped_points and has_hundreds else set())
    for line, cell in zip(lines, cells, strict=True):
        if cell in unclear:
            raise HMMError(
                Message(
                    "Line {line}: the mark in “{text}” could be a decimal mark or could group thousands. "
                    "Save the numbers with a decimal point and no grouping.",
                    line=line,
                    text=cell[:40],
                )
            )
    return cells
