"""Reading a sequence of symbols from typed, pasted or imported text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from hmmstudio.document.document import Document
from hmmstudio.document.edit_structure import has_placeholder_symbols
from hmmstudio.document.sequences import Tokens

_MISSING_WORDS = {"?", "null", "none"}
_NAME_AND_EQUALS = re.compile(r"\A[^\n=,，(（\[]{0,30}[=＝]|\A[^\n:：,，(（\[]{0,30}[:：](?=.*\S)")
_LATEX_TEXT = re.compile(r"\\(?:text\w*|mathrm|mbox)\s*\{([^{}]*)\}")
_LATEX_NOISE = re.compile(r"\$|\\(?:left|right|quad|[,;! ])|\\(?=[{}])")
_ARRAY_CALL = re.compile(r"\A(?:np\.|numpy\.)?array(?=\()|\^\{?T\}?\Z")
_BRACKETS = re.compile(r"[()（）\[\]【】{}]")
_CELL_SEPARATOR = re.compile(r"[,，、;；\t→]|->")
_QUOTES = "\"'“”‘’「」"


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class Alphabet:
    """Finds the symbol that a piece of text means, forgiving case and spacing where that is unambiguous."""

    def __init__(self, document: Document) -> None:
        self.exact = {**document.aliases, **{symbol: symbol for symbol in document.symbols}}
        meanings: dict[str, set[str]] = {}
        for name, symbol in self.exact.items():
            meanings.setdefault(_fold(name).replace(" ", ""), set()).add(symbol)
        self._folded = {name: symbols.pop() for name, symbols in meanings.items() if len(symbols) == 1}
        self.most_words = max((len(name.split()) for name in self.exact), default=1)

    def find(self, text: str) -> str | None:
        return self.exact.get(text) or self._folded.get(_fold(text).replace(" ", ""))

    def resolve(self, names: Iterable[str | None]) -> Tokens:
        """Unknown names stay as they were written."""
        tokens = Tokens.of(names)
        return tokens.renamed(
            {
                name: self.find(name) or (None if _fold(name) in _MISSING_WORDS else name)
                for name in tokens.vocabulary
            }
        )

    def begins_longer_name(self, text: str) -> bool:
        return any(_fold(name).startswith(_fold(text) + " ") for name in self.exact)


def parse_sequence(text: str, document: Document) -> Tokens:
    alphabet = Alphabet(document)
    if alphabet.find(text.strip()):
        return alphabet.resolve([text.strip()])
    words = [word for cell in _cells(_unwrapped(text, alphabet), alphabet) for word in _words(cell, alphabet)]
    tokens = alphabet.resolve(words)
    unknown = tokens.unknown_to(document.symbols)
    # Among separated symbols, as in "1 12 3", a longer word is a slip and not a run of symbols.
    if not unknown or 2 * int((tokens.positions_in(unknown) >= 0).sum()) < len(tokens):
        return tokens
    runs = _split_runs(unknown, alphabet, document)
    return alphabet.resolve(part for word in tokens.to_list() for part in runs.get(word or "", [word]))


def _unwrapped(text: str, alphabet: Alphabet) -> str:
    """Without `O =`, brackets and LaTeX, unless the symbols themselves use those characters."""
    used = set("".join(alphabet.exact))
    text = text.strip(" \r\n")
    if used.isdisjoint("\\$"):
        text = _LATEX_NOISE.sub("", _LATEX_TEXT.sub(r"\1", text))
    if used.isdisjoint("=:＝："):
        text = _NAME_AND_EQUALS.sub("", text)
    if used.isdisjoint(".。"):
        text = text.rstrip(".。")
    text = _ARRAY_CALL.sub("", text.strip(" "))
    return text if _BRACKETS.search("".join(used)) else _BRACKETS.sub(" ", text)


def _cells(text: str, alphabet: Alphabet) -> Iterator[str | None]:
    """An empty cell between filled ones is a missing observation. Empty lines are nothing."""
    for line in text.splitlines():
        if line.strip() in alphabet.exact:
            yield line.strip()
            continue
        cells = [cell.strip() for cell in _CELL_SEPARATOR.split(line)]
        filled = [k for k, cell in enumerate(cells) if cell]
        if filled:
            yield from (cell or None for cell in cells[filled[0] : filled[-1] + 1])


def _words(cell: str | None, alphabet: Alphabet) -> list[str | None]:
    """Split at spaces, except inside a symbol's own name."""
    if cell is None or cell in alphabet.exact:
        return [cell]
    parts = [part if part in alphabet.exact else part.strip(_QUOTES) or part for part in cell.split()]
    if alphabet.most_words == 1:
        return list(parts)
    words: list[str | None] = []
    start = 0
    while start < len(parts):
        sizes = range(min(alphabet.most_words, len(parts) - start), 1, -1)
        size = next((n for n in sizes if alphabet.find(" ".join(parts[start : start + n]))), 1)
        words.append(" ".join(parts[start : start + size]))
        start += size
    return words


def _split_runs(words: list[str], alphabet: Alphabet, document: Document) -> dict[str, list[str]]:
    """Take apart runs such as GGCACT or 红白红, where there is only one way to."""
    if has_placeholder_symbols(document):
        # With no names to go by, a run shows itself by repeating no more characters than B has columns.
        run = "".join(words)
        is_run = len(set(run)) < len(run) and len(set(run)) <= (len(document.symbols) or 6)
        if is_run:
            return {word: list(word) for word in words}
    if document.symbols and all(len(symbol) == 1 for symbol in document.symbols):
        return {word: list(word) for word in words}
    runs = {word: _only_reading(word, alphabet) for word in words}
    return {word: parts for word, parts in runs.items() if parts}


def _only_reading(run: str, alphabet: Alphabet) -> list[str]:
    """The names that spell a run, or nothing if it reads in no way or in two, as 12 does with 1, 2 and 12."""
    sizes = {len(name.replace(" ", "")) for name in alphabet.exact} | {1}
    is_name = cache(lambda text: text == "?" or alphabet.find(text) is not None)
    # For each prefix that can be read: the number of readings, and where its last name starts.
    readings = {0: (1, 0)}
    for start in range(len(run)):
        if start in readings:
            for stop in (start + size for size in sizes):
                if stop <= len(run) and is_name(run[start:stop]):
                    readings[stop] = (min(readings.get(stop, (0,))[0] + readings[start][0], 2), start)
    parts: list[str] = []
    stop = len(run) if readings.get(len(run), (0,))[0] == 1 else 0
    while stop:
        start = readings[stop][1]
        parts.append(run[start:stop])
        stop = start
    return parts[::-1]
