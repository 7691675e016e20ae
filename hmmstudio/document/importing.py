"""Sequences from FASTA files, tables and plain text. The app and the commands share this."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from hmmstudio.core import HMMError
from hmmstudio.document.column_numbers import plain_numbers
from hmmstudio.document.data_tables import ChooseColumn, DataTable, is_mostly_numeric, read_table
from hmmstudio.document.document import Document, Parameters
from hmmstudio.document.limits import check_length
from hmmstudio.document.paste.alphabet import Alphabet, squeezed
from hmmstudio.document.paste.sequences import parse_sequence
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.document.text_files import read_text
from hmmstudio.i18n import Message

__all__ = ["ChooseColumn", "Imported", "TokenRule", "import_file", "table_columns"]

TokenRule = Literal["characters", "letters", "words"]

_TABLE_SUFFIXES = {".csv", ".tsv", ".conllu"}
_FASTA = re.compile(r"(?:\s*;[^\n]*\n)*\s*>")
_NUCLEOTIDES = ({*"ACGT"}, {*"ACGU"})


class Imported(NamedTuple):
    sequences: list[NamedSequence]
    notes: list[Message]


def import_file(
    path: Path,
    document: Document,
    tokens: TokenRule | None = None,
    encoding: str | None = None,
    column: str | None = None,
    labels: str | None = None,
) -> Imported:
    """A FASTA record is a sequence, and so is a table's column. Any other file is read as a paste would be.

    `labels` names a column of true states. They must be the document's states, if it has any.
    """
    with _naming(path):
        text = _read(path, encoding)
        wanted = [name for name in (column, labels) if name is not None]
        is_fasta = _FASTA.match(text)
        if table := _table(text, path, document, wanted):
            imported = _column(table, document, path.stem, column, labels)
        elif wanted:
            raise HMMError(
                Message("There is no column “{name}”: this is not a table with rows of data.", name=wanted[0])
            )
        else:
            imported = _fasta(text, document, path.stem) if is_fasta else _text(text, document, path, tokens)
        if is_fasta or set(map(str.upper, document.symbols)) in _NUCLEOTIDES:
            imported = _without_unread_bases(imported, document)
        for sequence in imported.sequences:
            check_length(len(sequence), len(document.states))
            if not len(sequence):
                raise HMMError(Message("“{name}” holds no observations.", name=sequence.name))
    return imported


def table_columns(path: Path, encoding: str | None = None) -> list[str]:
    """Empty if the file is not a table."""
    with _naming(path):
        table = _table(_read(path, encoding), path, Document(), [])
    return table.columns if table else []


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except HMMError as error:
        message = Message("{file}: {problem}", file=path.name, problem=error.message)
        raise (
            ChooseColumn(message, error.columns) if isinstance(error, ChooseColumn) else HMMError(message)
        ) from error


def _read(path: Path, encoding: str | None) -> str:
    return "\n".join(read_text(path, encoding).splitlines())


def _table(text: str, path: Path, document: Document, wanted: list[str]) -> DataTable | None:
    if _FASTA.match(text):
        return None
    if wanted or path.suffix.lower() in _TABLE_SUFFIXES:
        return read_table(text, wanted, Alphabet(document).find)
    # Under any other ending, a table must show itself by headings above a column of numbers.
    lines = [line for line in text.split("\n", 20)[:20] if line.strip()]
    if (
        len(lines) > 2
        and not re.search(r"[=\[(]", lines[0])
        and re.fullmatch(r"[^\d\W]\D*", lines[0].strip('"'))
    ):
        with suppress(HMMError):
            table = read_table(text, wanted, Alphabet(document).find)
            is_headed = table and table.rows[0].line > 1 and not table.columns[-1].isdecimal()
            if (
                table
                and is_headed
                and any(is_mostly_numeric(table.cells(j)) for j in range(len(table.columns)))
            ):
                return table
    return None


def _column(
    table: DataTable, document: Document, stem: str, column: str | None, labels: str | None
) -> Imported:
    labelled = None if labels is None else table.find(labels)
    others = [k for k in range(len(table.columns)) if k != labelled]
    if column is None and len(others) > 1:
        message = Message("This table has several columns: {names}.", names=table.listed)
        raise ChooseColumn(message, [table.columns[k] for k in others])
    chosen = table.find(column) if column is not None else next(iter(others), labelled or 0)
    if chosen == labelled:
        raise HMMError(Message("The observations and the labels need a column each."))
    cells, notes = table.cells(chosen), list(table.notes)
    is_numbers = document.parameters.is_numeric or (not document.symbols and is_mostly_numeric(cells))
    if is_numbers:
        plain = plain_numbers(cells, [row.line for row in table.rows], table.separator)
        if changed := next(((a, b) for a, b in zip(cells, plain, strict=True) if a != b), None):
            notes.append(
                Message("Numbers such as {text} were read as {number}.", text=changed[0], number=changed[1])
            )
        cells = plain
    if is_numbers or document.symbols:
        tokens = Alphabet(document).resolve(cell or None for cell in cells)
    else:
        # With no model to say otherwise, “none” and “NA” are values like any other.
        tokens = _as_text(cells)
    states = None if labelled is None else _true_states(table, labelled, document)
    if not document.states:
        notes += [*_look_alikes(states), *_look_alikes(None if is_numbers else tokens)]
    return Imported([NamedSequence(stem, tokens, states)], notes)


def _look_alikes(tokens: Tokens | None) -> Iterator[Message]:
    """Only the user knows whether Rain and rain are one thing, so the first such pair is pointed out."""
    seen: dict[str, str] = {}
    for name in tokens.vocabulary if tokens else ():
        first = seen.setdefault(re.sub(r"[\s.*_\0]", "", squeezed(name)) or name, name)
        if first != name:
            yield Message(
                "“{first}” and “{second}” look alike, but were kept apart.",
                first=first[:40],
                second=name[:40],
            )
            return


def _as_text(cells: list[str]) -> Tokens:
    return Tokens.of(
        None if cell in ("", "?") else unicodedata.normalize("NFC", " ".join(cell.split())) for cell in cells
    )


def _true_states(table: DataTable, column: int, document: Document) -> Tokens | None:
    states = _as_text(table.cells(column))
    if document.states:
        find = Alphabet(Document(Parameters(symbols=document.states))).find
        states = states.renamed({name: find(name) or name for name in states.vocabulary})
        if unknown := states.unknown_to(document.states):
            step = states.first(unknown)
            raise HMMError(
                Message(
                    "Line {line}: “{name}” is not one of the model's states.",
                    line=table.rows[step].line,
                    name=states[step],
                )
            )
    return states if states.vocabulary else None


def _text(text: str, document: Document, path: Path, rule: TokenRule | None) -> Imported:
    filled = [number for number, line in enumerate(text.split("\n")) if line.strip(" \t,;")]
    tokens, notes = _plain(text, document, rule), []
    # A spreadsheet writes an empty cell of a column as an empty line.
    if len(tokens) == len(filled) and (gap := next((a for a, b in pairwise(filled) if b > a + 1), -1)) >= 0:
        notes.append(
            Message(
                "Empty lines were skipped, the first being line {line}. Write ? for a missing observation.",
                line=gap + 2,
            )
        )
    if document.parameters.is_numeric and 1 < len(filled) < len(tokens) and len(tokens) % len(filled) == 0:
        notes.append(
            Message("The lines were read in turn as one sequence. To choose a column, save the file as CSV.")
        )
    return Imported([NamedSequence(path.stem, tokens)], notes)


def _plain(text: str, document: Document, rule: TokenRule | None) -> Tokens:
    alphabet = Alphabet(document)
    match rule:
        case "characters":
            return alphabet.resolve(text.replace("\n", ""))
        case "letters":
            return alphabet.resolve(re.sub(r"[\W\d_]+", " ", text.lower()).lstrip())
        case "words":
            return alphabet.resolve(text.split())
        case None:
            return parse_sequence(text, document)


def _records(text: str) -> Iterator[tuple[str, str]]:
    for record in re.split(r"(?m)^[ \t]*>", text)[1:]:
        header, _newline, body = record.partition("\n")
        yield " ".join(header.split())[:60], "".join(re.sub(r"(?m)^[ \t]*;.*", "", body).split())


def _fasta(text: str, document: Document, stem: str) -> Imported:
    alphabet = Alphabet(document)
    sequences = []
    for name, bases in _records(text):
        check_length(len(bases), len(document.states))
        # Lower case marks repeats in a genome; the bases are the same.
        tokens = alphabet.resolve(bases if document.symbols else bases.upper())
        sequences.append(NamedSequence(name or stem, tokens))
    return Imported([replace(sequences[0], name=stem)] if len(sequences) == 1 else sequences, [])


def _without_unread_bases(imported: Imported, document: Document) -> Imported:
    """N is a base that the sequencer could not read, unless the model has a symbol of that name."""
    unread = dict.fromkeys({"N", "n"} - set(document.symbols))
    count = sum(sequence.observations.count(name) for sequence in imported.sequences for name in unread)
    if not count:
        return imported
    return Imported(
        [
            replace(sequence, observations=sequence.observations.renamed(unread))
            for sequence in imported.sequences
        ],
        [
            *imported.notes,
            Message("Bases marked N were read as missing observations: {count:,}.", count=count),
        ],
    )
