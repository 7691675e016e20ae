"""Plain text as one sequence, or as one to a line or paragraph."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from hmmstudio.document.document import Document
from hmmstudio.document.importing.job import Job, of_kind
from hmmstudio.document.importing.kind_guess import kind_of
from hmmstudio.document.importing.options import Row, TokenRule
from hmmstudio.document.limits import MOST_SEQUENCES, MOST_STEPS, check_entries, check_length
from hmmstudio.document.paste.alphabet import Alphabet
from hmmstudio.document.paste.sequences import parse_stored
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.document.unseen import is_han
from hmmstudio.i18n import Message

# The guesses look only at the beginning.
_SAMPLE = 20_000
# “Words” this long on average are lines of symbols run together.
_LONGEST_WORDS = 12
# A list of symbols has fewer different words than this, or repeats them far more often.
_PROSE_WORDS = 20
_PROSE_REPEATS = 10
_NOT_LETTERS = re.compile(r"[\W\d_]+")


def read_plain(job: Job, text: str) -> None:
    text = unicodedata.normalize("NFC", text)
    asked, found, is_lines = job.asked, job.found, job.found.options.format == "lines"
    job.offer(
        tokens=("characters", "letters", "words"), empty_rows=() if is_lines else ("skip", "missing", "break")
    )
    sample = _beginning(text)
    are_numbers = _are_numbers(job, sample)
    rule = asked.tokens or (None if are_numbers else _guess_rule(job, sample))
    job.settle(tokens=rule, empty_rows=None if is_lines else asked.empty_rows or "skip")
    if rule and not asked.tokens:
        job.note(_rule_note(rule))
    _check_size(text, rule)

    rows = [
        Row(line, [content]) for line, content in enumerate(text.split("\n"), 1) if content.strip(" \t,;")
    ]
    empty = [line for a, b in pairwise(rows) for line in range(a.line + 1, b.line)]
    is_split = is_lines or asked.empty_rows in ("missing", "break")
    blocks = _blocks(rows, is_lines) if is_split and rows else [(1, text)]
    check_entries(job.stem, len(blocks), MOST_SEQUENCES)
    cut = _cutter(of_kind("gaussian") if are_numbers else job.document, rule, job.has_model or are_numbers)
    if are_numbers and job.kind:
        cut = _cutter(of_kind(job.kind), rule, True)
    parts = [cut(content) for _line, content in blocks]
    found.kind = job.kind or (kind_of(parts) if are_numbers else "categorical")
    for (line, content), tokens in zip(blocks, parts, strict=True):
        job.check(tokens, partial(_line_of, content, line, tokens))

    if asked.empty_rows == "missing" and not is_lines and rows:
        parts = [_joined(blocks, parts)]
    parts = list(filter(len, parts))
    found.sequences += map(NamedSequence, job.numbered(len(parts)), parts)
    length = sum(map(len, parts))
    # A spreadsheet writes an empty cell of a column as an empty line. Between paragraphs, it is no news.
    if not is_lines and (is_split or length == len(rows)):
        job.note_empty_rows(empty)
    if (
        are_numbers
        and len(parts) == 1
        and not is_split
        and 1 < len(rows) < length
        and length % len(rows) == 0
    ):
        job.note(
            Message("The lines were read in turn as one sequence. To choose a column, save the file as CSV.")
        )


def _beginning(text: str) -> str:
    """Without the word that the cut may have split."""
    if len(text) <= _SAMPLE:
        return text
    return next(iter(text[:_SAMPLE].rsplit(maxsplit=1)), "")


def _check_size(text: str, rule: TokenRule | None) -> None:
    """Before a list of the steps is made."""
    if len(text) > MOST_STEPS:
        is_by_character = rule in ("characters", "letters")
        check_length(len(text) - text.count("\n") if is_by_character else max(map(text.count, " \n,")))


def _blocks(rows: list[Row], is_lines: bool) -> list[tuple[int, str]]:
    """Each line, or each run of lines, with the number of its first."""
    starts = [k for k, row in enumerate(rows) if is_lines or k == 0 or row.line > rows[k - 1].line + 1]
    return [
        (rows[a].line, "\n".join(row.cells[0] for row in rows[a:b]))
        for a, b in pairwise([*starts, len(rows)])
    ]


def _joined(blocks: list[tuple[int, str]], parts: list[Tokens]) -> Tokens:
    steps: list[str | None] = []
    next_line = blocks[0][0]
    for (line, content), tokens in zip(blocks, parts, strict=True):
        steps += [None] * (line - next_line) + tokens.to_list()
        next_line = line + content.count("\n") + 1
    return Tokens.of(steps)


def _line_of(text: str, first: int, tokens: Tokens, step: int) -> int:
    """Where the step's text first stands alone, or failing that, first stands."""
    name = re.escape(tokens[step] or "")
    found = re.search(rf"(?<![\w.]){name}(?!\w|\.\d)", text) or re.search(name, text, re.IGNORECASE)
    return first + (text.count("\n", 0, found.start()) if found else 0)


def _cutter(document: Document, rule: TokenRule | None, has_model: bool) -> Callable[[str], Tokens]:
    if rule is None or rule == document.parameters.unseen == "characters":
        return partial(parse_stored, document=document)
    resolve = Alphabet(document).resolve if has_model and not document.parameters.unseen else Tokens.of

    def cut(text: str) -> Tokens:
        if rule == "letters":
            return resolve(_NOT_LETTERS.sub(" ", text.rstrip().lower()).lstrip())
        tokens = resolve(text.split() if rule == "words" else text.replace("\n", ""))
        # In running text a question mark is just that.
        is_running = rule == "characters" and " " in tokens.vocabulary
        return tokens if has_model or is_running else tokens.renamed({"?": None})

    return cut


def _rule_note(rule: TokenRule) -> Message:
    if rule == "letters":
        return Message("The text was read as lower-case letters and spaces.")
    return Message("The text was read character by character.")


def _are_numbers(job: Job, sample: str) -> bool:
    if job.kind or job.asked.tokens in ("characters", "letters"):
        return job.kind not in (None, "categorical")
    symbols = parse_stored(sample, Document())
    # A lone point or sign counts too, because numbers read as symbols may have been taken apart.
    is_number = ~np.isnan(symbols.numbers) | np.isin(symbols.vocabulary, [".", "-"])
    codes = symbols.codes[symbols.codes >= 0]
    if 2 * is_number[codes].sum() <= len(codes):
        return False
    return not _is_run(symbols, parse_stored(sample, of_kind("gaussian")))


def _is_run(symbols: Tokens, numbers: Tokens) -> bool:
    """Whether digits are run together, as in 315116."""
    sizes = list(map(len, symbols.vocabulary))
    if not all(map(str.isdecimal, symbols.vocabulary)):
        return False
    is_taken_apart = len(symbols) > 2 * len(numbers) and max(sizes) == 1
    return is_taken_apart or np.isfinite(numbers.values).sum() < 2 or float(np.median(sizes)) > 20


def _is_prose(sample: str) -> bool:
    words = _NOT_LETTERS.sub(" ", sample.lower()).split()
    distinct = set(words)
    if len(distinct) < max(_PROSE_WORDS, len(words) / _PROSE_REPEATS) or 2 * sum(map(is_han, words)) > len(
        words
    ):
        return False
    is_spaced = 2 * sample.count(" ") > len(words) > 2 * sample.count(",")
    return (
        is_spaced and sum(map(len, distinct)) < 9 * len(distinct) and 2 * sum(map(len, words)) > len(sample)
    )


def _guess_rule(job: Job, sample: str) -> TokenRule | None:
    if job.has_model:
        letters = set(job.document.symbols) - {" "}
        is_letter_model = " " in job.document.symbols and all(len(s) == 1 and s.islower() for s in letters)
        return "letters" if is_letter_model and (_is_prose(sample) or len(letters) >= _PROSE_WORDS) else None
    if _is_prose(sample):
        return "letters"
    tokens = parse_stored(sample, job.document)
    names = tokens.vocabulary
    is_chinese_prose = "。" in sample and len(set(filter(is_han, sample))) >= _PROSE_WORDS
    is_long = len(tokens) == 1 or sum(map(len, names)) > _LONGEST_WORDS * len(names)
    return "characters" if is_chinese_prose or (2 * len(names) > len(tokens) and is_long) else None
