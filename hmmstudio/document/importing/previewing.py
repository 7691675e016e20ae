"""From a path and options to sequences, by way of the reader that the format needs."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from hmmstudio.core import HMMError
from hmmstudio.document.document import Document
from hmmstudio.document.importing import fasta, tagged
from hmmstudio.document.importing.columns import read_columns
from hmmstudio.document.importing.format_guess import guess_format
from hmmstudio.document.importing.job import SHOWN_ROWS, Job
from hmmstudio.document.importing.options import ChooseColumn, Imported, ImportOptions, Preview, Row
from hmmstudio.document.importing.tables import split_rows
from hmmstudio.document.importing.text import read_plain
from hmmstudio.document.importing.workbooks import read_sheets
from hmmstudio.document.limits import MOST_TABLE_CELLS, check_entries, check_length
from hmmstudio.document.text_files import ENCODINGS, decode, read_bytes, readable
from hmmstudio.i18n import Message

_READERS = {
    "text": read_plain,
    "lines": read_plain,
    "fasta": fasta.read_fasta,
    "conllu": tagged.read_conllu,
    "tagged": tagged.read_tagged,
    "segmented": tagged.read_segmented,
}
# A zip archive, and the container of xls files and of workbooks with a password.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SHOWN_WIDTH = 300
# Padding, Ctrl-Z, the marks of joined files and a terminal's colours would make look-alike symbols.
_INVISIBLE = re.compile("[\0\x1a\u200b\ufeff]|\x1b\\[[\\d;]*m")


def preview(path: Path, document: Document, options: ImportOptions | None = None) -> Preview:
    """Never raises for a bad file: the result holds the error. Pass an empty document to start a new model."""
    options = options or ImportOptions()
    job = Job(readable(path.stem), document, options, Preview(options))
    try:
        with _collection_paused():
            _read(job, read_bytes(path), path.suffix.lower())
        _finish(job)
    except HMMError as error:
        job.found.error, job.found.sequences = error.message, []
    return job.found


def import_file(
    path: Path, document: Document, options: ImportOptions | None = None, **changes: Any
) -> Imported:
    """The sequences, or an error that names the file. Single options may be given by keyword."""
    found = preview(path, document, replace(options or ImportOptions(), **changes))
    release()
    try:
        return found.require()
    except HMMError as error:
        message = Message("{file}: {problem}", file=path.name, problem=error.message)
        raise (
            ChooseColumn(message, error.columns) if isinstance(error, ChooseColumn) else HMMError(message)
        ) from error


def release() -> None:
    """Free what `preview` keeps of the last file to make the next call quick."""
    for cached in (_text_of, split_rows, read_sheets, tagged.conllu_words):
        cached.cache_clear()


@contextmanager
def _collection_paused() -> Iterator[None]:
    """Rows form no cycles, yet the collector would spend a third of the time searching them for some."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@lru_cache(maxsize=1)
def _text_of(data: bytes, encoding: str | None) -> tuple[str, str]:
    text, encoding = decode(data, encoding)
    return _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n"), encoding


def _read(job: Job, data: bytes, suffix: str) -> None:
    asked = job.asked
    if asked.format == "xlsx" or data.startswith(_WORKBOOK_STARTS):
        _read_workbook(job, data)
        return
    if asked.sheet:
        raise HMMError(Message("There is no sheet “{name}”: this is not a workbook.", name=asked.sheet))
    job.offer(
        formats=("table", "text", "lines", "fasta", "conllu", "tagged", "segmented"), encodings=ENCODINGS
    )
    text, encoding = _text_of(data, asked.encoding)
    job.settle(encoding=encoding)
    check_length(text.count("\n"))
    lines = text[: SHOWN_ROWS * 10_000].split("\n", SHOWN_ROWS)[:SHOWN_ROWS]
    job.found.rows = [Row(line, [content[:_SHOWN_WIDTH]]) for line, content in enumerate(lines, 1)]
    chosen = asked.format or guess_format(job, text, suffix)
    job.settle(format=chosen)
    if chosen == "table":
        check_entries(job.stem, max(map(text.count, ",;\t")) + text.count("\n") + 1, MOST_TABLE_CELLS)
        read_columns(job, *split_rows(text))
        return
    column = None if chosen == "conllu" else asked.column
    labels = None if chosen in ("conllu", "tagged", "segmented") else asked.labels
    if name := column or labels or asked.ids:
        raise HMMError(
            Message("There is no column “{name}”: this is not a table with rows of data.", name=name)
        )
    if chosen == "segmented" and asked.format is None and not job.has_model:
        job.note(Message("The text was read as segmented words, and labelled B, M, E and S."))
    _READERS[chosen](job, text)


def _read_workbook(job: Job, data: bytes) -> None:
    job.offer(formats=("xlsx",))
    job.settle(format="xlsx")
    sheets = read_sheets(data)
    if not sheets:
        raise HMMError(Message("The file is empty."))
    job.offer(sheets=tuple(sheets))
    # A cover sheet of notes often comes before the data.
    longest = max(map(len, sheets.values()))
    name = job.asked.sheet or next(name for name, rows in sheets.items() if len(rows) >= min(longest, 5))
    if name not in sheets:
        raise HMMError(
            Message(
                "There is no sheet “{name}”. Choose from: {names}.", name=name, names=", ".join(sheets)[:200]
            )
        )
    job.settle(sheet=name)
    if len(sheets) > 1 and not job.asked.sheet:
        job.note(
            Message(
                "The workbook has {count} sheets with data. Only “{name}” was read.",
                name=name,
                count=len(sheets),
            )
        )
    read_columns(job, sheets[name], None)


def _finish(job: Job) -> None:
    found = job.found
    if fasta.is_over_bases(job):
        fasta.drop_unread_bases(job)
    elif not job.has_model and found.options.format in ("text", "lines"):
        fasta.tidy_bare_bases(job)
    if not any(map(len, found.sequences)):
        raise HMMError(Message("“{name}” holds no observations.", name=job.stem))
    check_length(max(map(len, found.sequences)), len(job.document.states))
    job.settle(kind=found.kind)
    if not job.has_model and found.options.format in ("table", "xlsx", "text", "lines"):
        job.offer(kinds=("categorical", "gaussian", "poisson"))
