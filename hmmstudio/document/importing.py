"""Sequences from FASTA and plain-text files. The app and the commands share this."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from hmmstudio.core import HMMError
from hmmstudio.document.document import Document
from hmmstudio.document.limits import check_length
from hmmstudio.document.paste.sequences import Alphabet, parse_sequence
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.document.text_files import read_text
from hmmstudio.i18n import Message

TokenRule = Literal["characters", "letters", "words"]

_TABLE_SUFFIXES = {".csv", ".tsv", ".conllu"}


class Imported(NamedTuple):
    sequences: list[NamedSequence]
    notes: list[Message]


def import_file(
    path: Path, document: Document, tokens: TokenRule | None = None, encoding: str | None = None
) -> Imported:
    """A FASTA record is a sequence. Any other file is one sequence, read as a paste would be."""
    try:
        text = read_text(path, encoding)
        if re.match(r"(?:\s*;[^\n]*\n)*\s*>", text):
            imported = _fasta(text, document, path.stem)
        else:
            _refuse_table(path, text)
            imported = Imported([NamedSequence(path.stem, _plain(text, document, tokens))], [])
        for sequence in imported.sequences:
            check_length(len(sequence), len(document.states))
            if not len(sequence):
                raise HMMError(Message("“{name}” holds no observations.", name=sequence.name))
    except HMMError as error:
        raise HMMError(Message("{file}: {problem}", file=path.name, problem=error.message)) from error
    return imported


def _refuse_table(path: Path, text: str) -> None:
    """Read as one sequence, a table's columns would silently interleave."""
    lines_of_many_cells = re.finditer(r"(?m)^.*?[^\s,;][ ]*[,;\t]+[ ]*[^\s,;]", text)
    if (
        path.suffix.lower() in _TABLE_SUFFIXES
        and next(lines_of_many_cells, None)
        and next(lines_of_many_cells, None)
    ):
        raise HMMError(Message("This table has several columns. Save the column of observations on its own."))


def _plain(text: str, document: Document, rule: TokenRule | None) -> Tokens:
    alphabet = Alphabet(document)
    match rule:
        case "characters":
            return alphabet.resolve("".join(text.splitlines()))
        case "letters":
            return alphabet.resolve(re.sub(r"[\W\d_]+", " ", text.lower()).lstrip())
        case "words":
            return alphabet.resolve(text.split())
        case None:
            return parse_sequence(text, document)


def _records(text: str) -> Iterator[tuple[str, str]]:
    for record in re.split(r"(?m)^[ \t]*>", "\n".join(text.splitlines()))[1:]:
        header, _newline, body = record.partition("\n")
        yield " ".join(header.split())[:60], "".join(re.sub(r"(?m)^[ \t]*;.*", "", body).split())


def _fasta(text: str, document: Document, stem: str) -> Imported:
    alphabet = Alphabet(document)
    sequences, unread = [], 0
    for name, bases in _records(text):
        check_length(len(bases), len(document.states))
        # Lower case marks repeats in a genome; the bases are the same.
        tokens = alphabet.resolve(bases if document.symbols else bases.upper())
        if alphabet.find("N") is None:
            unread += tokens.count("N") + tokens.count("n")
            tokens = tokens.renamed({"N": None, "n": None})
        sequences.append(NamedSequence(name, tokens))
    if len(sequences) == 1:
        sequences = [replace(sequences[0], name=stem)]
    notes = (
        [Message("Bases marked N were read as missing observations: {count:,}.", count=unread)]
        if unread
        else []
    )
    return Imported(sequences, notes)
