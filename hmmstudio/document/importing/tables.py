"""Rows of a CSV file or a sheet as named columns of cells, without the title, the notes and the empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from hmmstudio.core import HMMError
from hmmstudio.document.importing.options import Row
from hmmstudio.document.paste.alphabet import is_missing_mark, squeezed
from hmmstudio.i18n import Message

# A comma comes last, because a file with either of the others may have it in every number.
_SEPARATORS = "\t;,"
# So many rows are enough to find the separator and the heading.
_FIRST_ROWS = 200
_NUMBER = re.compile(r"[-+−(]?[.,]?\d(?:[\d.,]|[' \u00a0\u202f]\d{3})*(?:[eE][-+]?\d+)?[%)]?")
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum|mean|average|[合总總][计計]|平均值?", re.IGNORECASE)
_UNIT = re.compile(
    r"[(\[（].*[)\]）]|[^\d\s]{0,8}[/°%²³^℃$€¥].{0,12}|[kcmµμ]?[mgslLVAW]|h|min|sec|K|k?Hz|[hk]?Pa|bpm|ppm|units?|-"
)
# Excel's way of naming the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n')


@dataclass(frozen=True)
class DataTable:
    # A column without a heading goes by its number, counted from 1.
    columns: list[str]
    rows: list[Row]
    has_header: bool
    # The lines of the empty rows that lie among the others.
    empty: list[int]
    notes: list[Message]

    def find(self, name: str) -> int:
        """By its heading, or else by its number."""
        for same in (str.strip, _loosely):
            places = [k for k, column in enumerate(self.columns) if same(column) == same(name)]
            if len(places) == 1:
                return places[0]
            if places and not name.isdecimal():
                raise HMMError(Message("Several columns are called “{name}”. Give its number.", name=name))
        if name in map(str, range(1, len(self.columns) + 1)):
            return int(name) - 1
        raise HMMError(
            Message("There is no column “{name}”. Choose from: {names}.", name=name, names=self.listed)
        )

    @property
    def keys(self) -> tuple[str, ...]:
        """What `find` takes for each column: a heading that repeats gives way to the number."""
        uses = Counter(self.columns)
        return tuple(name if uses[name] == 1 else str(k) for k, name in enumerate(self.columns, 1))

    @property
    def listed(self) -> str:
        return ", ".join(self.columns)[:200]

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]


def _loosely(heading: str) -> str:
    return squeezed(heading).replace("_", "")


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_mostly_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells[:_FIRST_ROWS] if cell and not is_missing_mark(cell)]
    return 2 * sum(map(looks_numeric, filled)) > len(filled)


def _split(text: str, separator: str, most: int | None = None) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in islice(reader, most):
            rows.append(Row(line, list(map(str.strip, cells))))
            line = reader.line_num + 1
    except csv.Error as error:
        raise _open_quote(line) from error
    if rows and rows[-1].cells and text.count('"') % 2 and "\n" in rows[-1].cells[-1]:
        raise _open_quote(rows[-1].line)
    return rows


def _open_quote(line: int) -> HMMError:
    return HMMError(Message("Line {line} has a cell that never ends. Close its quotation mark.", line=line))


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if any(row.cells))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _separator(text: str) -> str:
    for separator in _SEPARATORS:
        rows = [row for row in _split(text, separator, _FIRST_ROWS) if any(row.cells)]
        if _usual_width(rows) > 1 and not (separator == "," and _is_decimal_column(rows)):
            return separator
    return ";"


def _is_decimal_column(rows: Sequence[Row]) -> bool:
    """Lines such as 1,5 are one column if the heading, or a whole number among them, has one cell."""
    is_number = [re.fullmatch(r"[-−]?\d+(?:,\d+(?:[eE][-+]?\d+)?)?", ",".join(row.cells)) for row in rows]
    first = next((k for k, match in enumerate(is_number) if match), len(rows))
    is_headed = 0 < first < len(rows) and len(rows[first - 1].cells) == 1
    return all(is_number[first:]) and (is_headed or (first == 0 and any(len(row.cells) == 1 for row in rows)))


def _is_remark(row: Row, width: int) -> bool:
    """A title or a footnote: words in the first cell alone."""
    return width > 1 and not any(row.cells[1:]) and re.search(r"[^\W\d_]", row.cells[0]) is not None


def _numeric_columns(rows: Sequence[Row], width: int) -> list[int]:
    return [j for j in range(width) if is_mostly_numeric([row.cell(j) for row in rows[:_FIRST_ROWS]])]


def _could_be_units(row: Row, numeric: Sequence[int]) -> bool:
    """Words where the numbers should be, and no number anywhere."""
    has_words = any(row.cell(j) and not is_missing_mark(row.cell(j)) for j in numeric)
    return has_words and not any(cell[:1].isdigit() or looks_numeric(cell) for cell in row.cells)


def _is_units(row: Row, above: Row, numeric: Sequence[int]) -> bool:
    """As against headings under a title of several cells."""
    filled = list(filter(None, row.cells))
    is_sparser = len(filled) < len(list(filter(None, above.cells)))
    return _could_be_units(row, numeric) and (is_sparser or any(map(_UNIT.fullmatch, filled)))


def _heading_row(
    rows: list[Row], width: int, wanted: Collection[str], is_known: Callable[[str], object]
) -> int:
    """The index of the row that names the columns, or -1."""
    first, names = rows[:_FIRST_ROWS], {_loosely(name) for name in wanted if not name.isdecimal()}
    for k, row in enumerate(first):
        if names and names <= set(map(_loosely, row.cells)) and not _is_remark(row, width):
            return k
    numeric = _numeric_columns(first[1:], width)
    column = cache(lambda j: [row.cell(j) for row in rows])

    def is_heading(row: Row, j: int) -> bool:
        cell = row.cell(j)
        is_word = re.search(r"[^\W\d_]", cell) and not looks_numeric(cell) and not is_missing_mark(cell)
        return bool(is_word) and column(j).count(cell) == 1 and not is_known(cell)

    found = -1
    for k, row in enumerate(first[:-1]):
        if _is_remark(row, width) or (found < 0 and len(row.cells) < width - 1):
            continue
        if numeric:
            if not any(is_heading(row, j) for j in numeric) or (
                found >= 0 and any(map(looks_numeric, row.cells))
            ):
                break
            if found >= 0 and _is_units(row, first[found], numeric):
                break
            found = k
            continue
        # Among words, a heading shows only by standing above known symbols or ones that repeat.
        distinct = (set(column(j)) for j in range(width))
        are_symbols = (2 * len(used) <= len(rows) or any(map(is_known, used)) for used in distinct)
        is_headed = all(is_heading(row, j) or not row.cell(j) for j in range(width)) and any(are_symbols)
        return k if is_headed else -1
    return found


@lru_cache(maxsize=1)
def split_rows(text: str) -> tuple[list[Row], str]:
    """Every row, and the separator."""
    text = "\n".join(line if line.strip() else "" for line in text.split("\n"))
    if stated := _SEPARATOR_LINE.match(text):
        return _split(text[stated.end() - 1 :], stated[1]), stated[1]
    separator = _separator(text)
    return _split(text, separator), separator


def read_table(
    every_row: list[Row],
    header: bool | None,
    wanted: Collection[str],
    is_known: Callable[[str], object],
    is_sheet: bool = False,
) -> DataTable:
    """`wanted` names columns, and `is_known` tells a symbol from a heading."""
    rows, empty = [], []
    for row in every_row:
        # In a single column of a CSV file, "" is how a blank cell differs from an empty line.
        if any(row.cells) or (len(row.cells) == 1 and not is_sheet):
            rows.append(row)
        else:
            empty.append(row.line)
    if not rows:
        raise HMMError(Message("The file is empty."))
    width = _filled_width(rows)
    heading = -1 if header is False else _heading_row(rows, width, wanted, is_known)
    start, stop = heading + 1, len(rows)
    while heading < 0 and start < stop - 1 and _is_remark(rows[start], width):
        start += 1
    if header and heading < 0:
        heading, start = start, start + 1
    if 0 < start < stop - 1 and _could_be_units(rows[start], _numeric_columns(rows[start + 1 :], width)):
        is_label = any(row.cells == rows[start].cells for row in rows[start + 1 :])
        start += heading >= 0 and not is_label and (width > 1 or bool(_UNIT.fullmatch(rows[start].cells[0])))
    while stop > start + 1 and _is_footer(rows[stop - 1], rows[stop - 2], rows[start], width):
        stop -= 1
    body = rows[start:stop]
    names = rows[heading].cells if heading >= 0 else []
    width = max(width, len(names) - next((k for k, name in enumerate(names[::-1]) if name), 0))
    _check_widths(body, width)
    # R leaves out the heading of its row names.
    names = ["", *names] if len(names) == width - 1 else names
    columns = [" ".join(Row(0, names).cell(j).split()) or str(j + 1) for j in range(width)]
    notes = [
        Message(
            "Line {line}, “{text}”, is not data and was left out.",
            line=row.line,
            text=" ".join(filter(None, row.cells))[:40],
        )
        for row in (*rows[: max(heading, 0)], *rows[heading + 1 : start], *rows[stop:])
    ]
    if heading >= 0 and width == 1:
        notes.append(Message("“{text}” was read as the column's heading.", text=columns[0][:40]))
    first, last = (body[0].line, body[-1].line) if body else (0, 0)
    empty = [line for line in empty if first < line < last]
    return DataTable(columns, body, heading >= 0, empty, notes)


def _filled_width(rows: Sequence[Row]) -> int:
    """Without the empty columns that trailing separators leave."""
    width = _usual_width(rows[:_FIRST_ROWS])
    while width > 1 and not any(row.cell(width - 1) for row in rows):
        width -= 1
    return width


def _is_footer(row: Row, above: Row, first: Row, width: int) -> bool:
    """A total, or a note that the first column's own values would not be mistaken for."""
    if width > 1 and _TOTAL.fullmatch(row.cells[0]):
        return True
    stands_apart = len(row.cells) == 1 or row.line > above.line + 1 or first.cells[0][:1].isdigit()
    return _is_remark(row, width) and stands_apart and not row.cells[0][:1].isdigit()


def _check_widths(rows: Sequence[Row], width: int) -> None:
    """A stray or lost separator shifts every cell after it."""
    for row in rows:
        if len(row.cells) != width and any(row.cells[width:] if len(row.cells) > width else row.cells):
            raise HMMError(
                Message(
                    "Line {line} has {found} cells where {expected} are needed.",
                    line=row.line,
                    found=len(row.cells),
                    expected=width,
                )
            )
