"""Sequences from FASTA and plain-text files. The app and the commands share this."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from hmmstudio.core import HMMError
from hmmstudio.document.document import Document
from hmmstudio.document.limits import check_length
from hmmstudio.document.paste.alphabet import Alphabet
from hmmstudio.document.paste.sequences import parse_sequence
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.document.text_files import read_text
from hmmstudio.i18n import Message

TokenRule = Literal["characters", "letters", "words"]

_TABLE_SUFFIXES = {".csv", ".tsv", ".conllu"}
_NUCLEOTIDES = ({*"ACGT"}, {*"ACGU"})


class Imported(NamedTuple):
    sequences: list[NamedSequence]
    notes: list[Message]


def import_file(
    path: Path, document: Document, tokens: TokenRule | None = None, encoding: str | None = None
) -> Imported:
    """A FASTA record is a sequence. Any other file is one sequence, read as a paste would be."""
    try:
        text = "\n".join(read_text(path, encoding).splitlines())
        is_fasta = re.match(r"(?:\s*;[^\n]*\n)*\s*>", text)
        imported = _fasta(text, document, path.stem) if is_fasta else _text(text, document, path, tokens)
        if is_fasta or set(map(str.upper, document.symbols)) in _NUCLEOTIDES:
            imported = _without_unread_bases(imported, document)
        for sequence in imported.sequences:
            check_length(len(sequence), len(document.states))
            if not len(sequence):
                raise HMMError(Message("“{name}” holds no observations.", name=sequence.name))
    except HMMError as error:
        raise HMMError(Message("{file}: {problem}", file=path.name, problem=error.message)) from error
    return imported


def _text(text: str, document: Document, path: Path, rule: TokenRule | None) -> Imported:
    is_table = path.suffix.lower() in _TABLE_SUFFIXES
    if is_table:
        _refuse_several_columns(text)
    lines = [line.strip(" \t,;") for line in text.split("\n")]
    filled = [number for number, line in enumerate(lines) if line]
    tokens, notes = _plain(text, document, rule), []
    if is_table and len(filled) > 1 and _may_be_heading(heading := lines[filled[0]], document, rule):
        below = _plain("\n".join(lines[filled[1] :]), document, rule)
        if len(below) == len(filled) - 1 and len(below.unknown_to(document.symbols)) < len(below.vocabulary):
            tokens, filled = below, filled[1:]
            notes.append(Message("“{text}” was read as the column's heading.", text=heading[:40]))
    # A spreadsheet writes an empty cell of a column as an empty line.
    if len(tokens) == len(filled) and (gap := next((a for a, b in pairwise(filled) if b > a + 1), -1)) >= 0:
        notes.append(
            Message(
                "Empty lines were skipped, the first being line {line}. Write ? for a missing observation.",
                line=gap + 2,
            )
        )
    return Imported([NamedSequence(path.stem, tokens)], notes)


def _may_be_heading(line: str, document: Document, rule: TokenRule | None) -> bool:
    return line.lstrip('"')[:1].isalpha() and bool(_plain(line, document, rule).unknown_to(document.symbols))


def _refuse_several_columns(text: str) -> None:
    """Read as one sequence, a table's columns would silently interleave."""
    lines_of_many_cells = re.finditer(r"(?m)^.*?[^\s,;][ ]*[,;\t]+[ ]*[^\s,;]", text)
    if next(lines_of_many_cells, None) and next(lines_of_many_cells, None):
        raise HMMError(Message("This table has several columns. Save the column of observations on its own."))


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
