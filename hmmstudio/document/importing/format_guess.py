"""Which format a text file has."""

import re
from contextlib import suppress

from hmmstudio.core import HMMError
from hmmstudio.document.importing.fasta import is_fasta
from hmmstudio.document.importing.job import Job
from hmmstudio.document.importing.options import Format
from hmmstudio.document.importing.tables import is_mostly_numeric, read_table, split_rows
from hmmstudio.document.paste.alphabet import Alphabet
from hmmstudio.document.segmenting import is_segmenter
from hmmstudio.document.unseen import is_han

_SAMPLE = 20_000
_CONLLU_LINE = re.compile(r"(?m)^ *1\t(?:[^\t\n]+\t){5}(?:\d+|_)(?:\t[^\t\n]+){3}\s*$")
_TAGGED_WORD = re.compile(r".+/[^/\d][^/]*")
# A list of Chinese symbols has fewer different words than this.
_SMALLEST_VOCABULARY = 30


def guess_format(job: Job, text: str, suffix: str) -> Format:
    asked, sample = job.asked, text[:_SAMPLE]
    if is_fasta(text) or (suffix in (".fa", ".fasta", ".fna") and "\n>" in sample):
        return "fasta"
    if suffix == ".conllu" or (suffix != ".tsv" and _CONLLU_LINE.search(sample)):
        return "conllu"
    if asked.column or asked.labels or asked.ids or asked.header is not None:
        return "table"
    lines = [line for line in sample.split("\n") if line.strip()]
    if suffix in (".csv", ".tsv"):
        is_table = len(lines) > 1 or job.are_headings(re.split(r'"? *[,;\t] *"?', sample.strip(' \n"')))
        return "table" if is_table else "text"
    words = sample.split()
    if asked.tokens is None:
        pairs = [word for word in words if _TAGGED_WORD.fullmatch(word)]
        if 2 * len(pairs) > len(words) and not all(map(Alphabet(job.document).find, pairs)):
            return "tagged"
        if _is_segmented(job, words, len(lines)):
            return "segmented"
    if job.document.parameters.unseen:
        return "lines"
    return "table" if _is_headed_numbers(job, lines[:50]) else "text"


def _is_segmented(job: Job, words: list[str], n_lines: int) -> bool:
    chinese = [word for word in words if is_han(word)]
    if (
        len(words) < 2 * n_lines
        or 2 * len(chinese) <= len(words)
        or sum(map(len, chinese)) > 3 * len(chinese)
    ):
        return False
    if job.has_model:
        return is_segmenter(job.document.states)
    return len(set(chinese)) >= _SMALLEST_VOCABULARY and any(len(word) > 1 for word in chinese)


def _is_headed_numbers(job: Job, lines: list[str]) -> bool:
    """Under any other ending, a table must show itself by headings above a column of numbers."""
    if (
        len(lines) < 3
        or re.search(r"[=\[(]", lines[0])
        or not re.fullmatch(r"[^\d\W]\D*", lines[0].strip('"'))
    ):
        return False
    with suppress(HMMError):
        rows, _separator = split_rows.__wrapped__("\n".join(lines[:-1] if len(lines) > 10 else lines))
        table = read_table(rows, None, (), Alphabet(job.document).find)
        is_headed = table.has_header and not table.columns[-1].isdecimal()
        return is_headed and any(is_mostly_numeric(table.cells(j)) for j in range(len(table.columns)))
    return False
