"""Sentences that carry their own labels: CoNLL-U, word/TAG lines and segmented Chinese."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from hmmstudio.core import HMMError
from hmmstudio.document.importing.job import SHOWN_ROWS, Job
from hmmstudio.document.importing.options import NO_COLUMN, Row
from hmmstudio.document.limits import check_length
from hmmstudio.document.paste.alphabet import Alphabet
from hmmstudio.document.segmenting import labels_of
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.i18n import Message

_FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_WORD_FIELDS, _TAG_FIELDS = ("FORM", "LEMMA"), ("UPOS", "XPOS")


class _Step(NamedTuple):
    line: int
    is_first: bool
    word: str
    tag: str | None


@lru_cache(maxsize=1)
def conllu_words(text: str) -> list[Row]:
    """Line by line, so that an error can name its line. Ranges and empty nodes are not words."""
    from conllu.exceptions import ParseException
    from conllu.parser import parse_id_value

    rows, parse_id = [], cache(parse_id_value)
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        if not content or content[0] == "#":
            continue
        cells = content.split("\t")
        cells = content.split() if len(cells) == 1 else cells
        if len(cells) != len(_FIELDS):
            raise HMMError(
                Message(
                    "Line {line} has {found} cells where {expected} are needed.",
                    line=line,
                    found=len(cells),
                    expected=len(_FIELDS),
                )
            )
        cells = list(map(str.strip, cells[:5]))
        try:
            number = parse_id(cells[0])
        except (ParseException, ValueError):
            number = None
        if number is None or not cells[1]:
            raise HMMError(Message("Line {line} does not start with a word's number and form.", line=line))
        if isinstance(number, int):
            rows.append(Row(line, cells))
    return rows


def _field(asked: str | None, names: tuple[str, ...]) -> str:
    if asked and asked.upper() not in names:
        raise HMMError(
            Message("There is no column “{name}”. Choose from: {names}.", name=asked, names=", ".join(names))
        )
    return (asked or names[0]).upper()


def read_conllu(job: Job, text: str) -> None:
    job.offer(columns=_WORD_FIELDS, labels=(NO_COLUMN, *_TAG_FIELDS))
    column, labels = _field(job.asked.column, _WORD_FIELDS), _field(job.asked.labels, _TAG_FIELDS)
    job.settle(column=column, labels=NO_COLUMN if job.asked.labels == NO_COLUMN else labels)
    rows = conllu_words(text)
    job.found.headings, job.found.rows, job.found.unseen = _FIELDS[:5], rows[:SHOWN_ROWS], "words"
    word, tag = _FIELDS.index(column), _FIELDS.index(labels)
    # The numbering marks the sentences, so a lost or doubled empty line changes nothing.
    _add_sentences(
        job,
        [
            _Step(line, cells[0] == "1", cells[word], None if cells[tag] in ("_", "") else cells[tag])
            for line, cells in rows
        ],
    )


def _words(text: str) -> Iterator[tuple[int, bool, str]]:
    for line, content in enumerate(text.split("\n"), 1):
        for k, word in enumerate(content.split()):
            yield line, k == 0, word


def _offer_labels(job: Job, name: str) -> None:
    job.offer(labels=(NO_COLUMN, name))
    job.settle(labels=NO_COLUMN if job.asked.labels == NO_COLUMN else _field(job.asked.labels, (name,)))


def read_tagged(job: Job, text: str) -> None:
    _offer_labels(job, "TAG")
    check_length(text.count("/"))
    steps = []
    for line, is_first, pair in _words(text):
        # The last slash, because 1/2/NUM and //PUNCT have one in the word.
        word, _slash, tag = pair.rpartition("/")
        if not word or not tag:
            raise HMMError(
                Message("Line {line}: “{text}” is not written as word/TAG.", line=line, text=pair[:40])
            )
        steps.append(_Step(line, is_first, word, tag))
    job.found.unseen = "words"
    _add_sentences(job, steps)


def read_segmented(job: Job, text: str) -> None:
    _offer_labels(job, "BMES")
    check_length(len(text) - text.count(" ") - text.count("\n"))
    job.found.unseen = "characters"
    _add_sentences(
        job,
        [
            _Step(line, is_first and k == 0, character, label)
            for line, is_first, word in _words(unicodedata.normalize("NFC", text))
            for k, (character, label) in enumerate(zip(word, labels_of(word), strict=True))
        ],
    )


def _add_sentences(job: Job, steps: list[_Step]) -> None:
    lines = [step.line for step in steps]
    words = Tokens.of(unicodedata.normalize("NFC", step.word) for step in steps)
    if job.has_model and not job.document.parameters.unseen:
        words = Alphabet(job.document).respell(words)
    job.found.kind = job.kind or "categorical"
    job.check(words, lines.__getitem__)
    tags = Tokens.missing(len(steps))
    if job.found.options.labels != NO_COLUMN:
        tags = job.true_states(Tokens.of(step.tag for step in steps), lines)
    starts = [k for k, step in enumerate(steps) if step.is_first or k == 0]
    word_list, tag_list = words.to_list(), tags.to_list()
    for name, (a, b) in zip(job.numbered(len(starts)), pairwise([*starts, len(steps)]), strict=True):
        states = Tokens.of(tag_list[a:b])
        job.found.sequences.append(
            NamedSequence(name, Tokens.of(word_list[a:b]), states if states.vocabulary else None)
        )
