"""A table's columns as observations, true states and sequences."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from itertools import filterfalse, pairwise

import numpy as np

from hmmstudio.core import HMMError
from hmmstudio.document.importing.column_numbers import plain_spellings
from hmmstudio.document.importing.job import SHOWN_ROWS, Job, look_alikes, of_kind
from hmmstudio.document.importing.kind_guess import MOST_LABELS, kind_of
from hmmstudio.document.importing.options import NO_COLUMN, Row
from hmmstudio.document.importing.tables import DataTable, looks_numeric, read_table
from hmmstudio.document.limits import MOST_SEQUENCES, check_entries
from hmmstudio.document.paste.alphabet import Alphabet, is_missing_mark, squeezed
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.document.unseen import UnseenRule
from hmmstudio.i18n import Message

_DATE = re.compile(r"\d{4}[-/.年]\d{1,2}\b.*|\d{4}年.*|\d{1,2}[-/.]\w{1,3}[-/.]\d{2,4}\b.*|\d{1,2}:\d\d.*")
_RANGE = re.compile(r"[\d.]+ ?[-–~～] ?[\d.]+|[\d.]+\+|[<>≤≥]=? ?[\d.]+")
_SHORTEST_INDEX = 5
_WORD_HEADINGS = frozenset({"word", "words", "token", "form", "char", "character", "词", "詞", "字"})
_SMALLEST_VOCABULARY = 50


def read_columns(job: Job, rows: list[Row], separator: str | None) -> None:
    """A sheet has no separator."""
    asked, found = job.asked, job.found
    job.offer(header=(True, False), empty_rows=("skip", "missing", "break"))
    job.settle(empty_rows=asked.empty_rows or "skip")
    found.rows = rows[:SHOWN_ROWS]
    wanted = [name for name in (asked.column, asked.labels, asked.ids) if name]
    table = read_table(rows, asked.header, wanted, Alphabet(job.document).find, separator is None)
    if len(table.rows) == 1 and not table.has_header and not wanted:
        if job.are_headings(table.rows[0].cells):
            raise HMMError(Message("“{name}” holds no observations.", name=job.stem))
        table = _upright(table)
    keys = table.keys
    found.headings, found.rows = tuple(table.columns), table.rows[:SHOWN_ROWS]
    found.notes += table.notes
    others = (NO_COLUMN, *keys) if len(keys) > 1 else ()
    job.offer(columns=keys, labels=others, ids=others)
    job.settle(header=table.has_header, labels=asked.labels or NO_COLUMN, ids=asked.ids or NO_COLUMN)
    labels, ids = (table.find(name) if name else None for name in (asked.labels, asked.ids))
    column = table.find(asked.column) if asked.column else _guess_column(job, table, (labels, ids))
    job.settle(
        column=keys[column],
        labels=NO_COLUMN if labels is None else keys[labels],
        ids=NO_COLUMN if ids is None else keys[ids],
    )
    if column == labels:
        raise HMMError(Message("The observations and the labels need a column each."))
    if ids is not None and ids in (column, labels):
        raise HMMError(Message("The sequence ids need a column of their own."))

    job.note_empty_rows(table.empty)
    body = table.rows
    if asked.empty_rows == "missing":
        body = sorted([*body, *(Row(line, []) for line in table.empty)])
    lines = [row.line for row in body]
    observations = _observations(job, _column(body, column), lines, separator or ",")
    job.check(observations, lines.__getitem__)
    states = None if labels is None else job.true_states(_as_text(_column(body, labels)), lines)
    if found.kind == "categorical":
        found.unseen = _unseen_rule(table.columns[column], observations)
        if not job.has_model and not found.unseen:
            found.notes += look_alikes(observations.vocabulary)
    groups = _groups(job, body, ids, table.empty if asked.empty_rows == "break" else [])
    times = _times(table, body, (column, labels, ids))
    for name, steps in groups:
        known = states and _part(states, steps)
        found.sequences.append(
            NamedSequence(
                name,
                _part(observations, steps),
                known if known and known.vocabulary else None,
                times=times and _part(times, steps),
            )
        )


def _upright(table: DataTable) -> DataTable:
    """A lone row is a sequence written across."""
    line, cells = table.rows[0]
    filled = [k for k, cell in enumerate(cells) if cell] or [0]
    rows = [Row(line, [cell]) for cell in cells[filled[0] : filled[-1] + 1]]
    return DataTable(["1"], rows, False, [], table.notes)


def _is_index(cells: Sequence[str]) -> bool:
    """Row numbers, years or dates, which say when and not what."""
    filled = [re.sub(r"[.,]0+$", "", cell) for cell in cells if cell]
    if len(filled) < _SHORTEST_INDEX:
        return False
    if all(cell.isdecimal() and len(cell) < 19 for cell in filled):
        gaps = [int(b) - int(a) for a, b in pairwise(filled)]
        return min(gaps) > 0 and 2 * gaps.count(min(gaps)) > len(gaps)
    return all(map(_DATE.fullmatch, filled)) and not any(map(re.compile(r"\d+\.\d+").fullmatch, filled))


def _is_remarks(cells: Sequence[str]) -> bool:
    """Empty, but for a few words."""
    filled = list(filter(None, cells))
    return 4 * len(filled) < len(cells) and not any(map(looks_numeric, filled))


def _times(table: DataTable, rows: list[Row], taken: tuple[int | None, ...]) -> Tokens | None:
    """The first column of years or dates names the steps. Row numbers would add nothing."""
    for j in (j for j in range(len(table.columns)) if j not in taken):
        first = [row.cell(j) for row in table.rows[:200]]
        if _is_index(first) and first[0] not in ("0", "1"):
            return _column(rows, j)
    return None


def _guess_column(job: Job, table: DataTable, taken: tuple[int | None, int | None]) -> int:
    free = [j for j in range(len(table.columns)) if j not in taken]
    if len(free) <= 1:
        return free[0] if free else 0
    first = {j: [row.cell(j) for row in table.rows[:200]] for j in free}
    likely = [j for j in free if not _is_index(first[j]) and not _is_remarks(first[j])] or free
    if len(likely) > 1:
        job.found.candidates = tuple(table.keys[j] for j in likely)
        find = Alphabet(job.document).find
        likely = [max(reversed(likely), key=lambda j: sum(find(cell) is not None for cell in first[j]))]
    job.note(Message("Column “{name}” was taken as the observations.", name=table.columns[likely[0]][:40]))
    return likely[0]


def _column(rows: list[Row], column: int) -> Tokens:
    return Tokens.of([row.cell(column) or None for row in rows])


def _as_text(cells: Tokens, missing: str | None = "?") -> Tokens:
    """With no model to say otherwise, “none” and “NA” are values like any other."""
    changes: dict[str, str | None] = {
        cell: tidy
        for cell in cells.vocabulary
        if (tidy := unicodedata.normalize("NFC", " ".join(cell.split()))) != cell
    }
    return cells.renamed(changes | ({missing: None} if missing else {}))


def _are_numbers(cells: Tokens) -> bool:
    """A few words among many numbers are slips to report. Among a few that repeat, all are labels."""
    others = list(filterfalse(looks_numeric, cells.vocabulary))
    words = list(filterfalse(is_missing_mark, others))
    n_names = len(cells.vocabulary) - len(others) + len(words)
    if not words:
        return n_names > 0
    is_few = n_names <= MOST_LABELS and (2 * n_names <= len(cells) or all(map(_RANGE.fullmatch, words)))
    return not is_few and 2 * len(words) < n_names


def _observations(job: Job, cells: Tokens, lines: list[int], separator: str) -> Tokens:
    document = job.document
    if document.parameters.unseen:
        return _as_text(cells, missing=None)
    if job.kind == "categorical":
        return Alphabet(document).respell(cells) if job.has_model else _as_text(cells)
    if job.kind is None and not _are_numbers(text := _as_text(cells)):
        return _as_text(cells, missing=None) if _unseen_rule("", text) else text
    if changes := plain_spellings(cells, lines, separator):
        cell, number = next(iter(changes.items()))
        job.note(Message("Numbers such as {text} were read as {number}.", text=cell, number=number))
        cells = cells.renamed(changes)
    numbers = Alphabet(of_kind("gaussian")).respell(cells)
    job.found.kind = job.kind or kind_of([numbers])
    if job.found.kind != "categorical":
        return numbers
    # Labels keep their spelling, so that 01 stays 01, unless one number has two.
    spelled = Alphabet(document).respell(cells)
    return spelled if len(spelled.vocabulary) == len(numbers.vocabulary) else numbers


def _unseen_rule(heading: str, tokens: Tokens) -> UnseenRule | None:
    """A vocabulary shows itself by its heading, or by how much of it occurs only once."""
    uses = np.bincount(tokens.codes[tokens.codes >= 0])
    is_open = len(uses) >= _SMALLEST_VOCABULARY and 4 * int((uses == 1).sum()) > len(uses)
    if not is_open and squeezed(heading) not in _WORD_HEADINGS:
        return None
    return "characters" if all(len(name) == 1 for name in tokens.vocabulary) else "words"


def _groups(job: Job, rows: list[Row], ids: int | None, breaks: list[int]) -> list[tuple[str, Sequence[int]]]:
    """The rows of one id need not stand together. A blank id is the one above, as under a merged cell."""
    if ids is None and not breaks:
        return [(job.stem, range(len(rows)))]
    groups: dict[tuple[str, int], list[int]] = {}
    name = ""
    for k, row in enumerate(rows):
        if ids is not None and not (name := row.cell(ids) or name):
            raise HMMError(Message("Line {line} has no sequence id.", line=row.line))
        groups.setdefault((name, bisect(breaks, row.line)), []).append(k)
    check_entries(job.stem, len(groups), MOST_SEQUENCES)
    names = job.numbered(len(groups)) if ids is None else [name for name, _part in groups]
    return list(zip(names, groups.values(), strict=True))


def _part(tokens: Tokens, steps: Sequence[int]) -> Tokens:
    return tokens if len(steps) == len(tokens) else Tokens.of(map(tokens.__getitem__, steps))
