"""The symbols that stand in for the words and characters that a tagger never saw."""

import re
import unicodedata
from collections.abc import Container, Iterator
from typing import Literal

UnseenRule = Literal["words", "characters"]

ANY = "<?>"
_LONGEST_ENDING = 4
_SHORTEST_STEM = 2
_ADDRESS = re.compile(r"\w@\w|://|^www\.")
_HAN = re.compile("[\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_STAND_IN = re.compile(r"<(?:\?|(?:a|Aa|AA|0|a0|!|@|字)(?:-.+)?)>")


def is_han(character: str) -> bool:
    return _HAN.match(character) is not None


def is_stand_in(symbol: str) -> bool:
    return _STAND_IN.fullmatch(symbol) is not None


def _shape(word: str) -> str:
    has_letters = any(map(str.isalpha, word))
    if _ADDRESS.search(word):
        return "@"
    if any(map(str.isdigit, word)):
        return "a0" if has_letters else "0"
    if not has_letters:
        return "!"
    if is_han(word[-1]):
        return "字"
    return "AA" if word.isupper() and len(word) > 1 else "Aa" if word[0].isupper() else "a"


def classes_of(word: str, rule: UnseenRule) -> list[str]:
    """From the widest to the narrowest, each within the one before: <?>, <a>, <a-g>, <a-ng>, <a-ing>."""
    shape = _shape(word)
    if rule == "characters":
        return [ANY, "<a>" if shape == "Aa" else f"<{shape}>"]
    longest = {"字": 1, "a": _LONGEST_ENDING, "Aa": _LONGEST_ENDING}.get(shape, 0)
    stem = 1 if shape == "字" else _SHORTEST_STEM
    sizes = range(1, min(longest, len(word) - stem) + 1)
    return [ANY, f"<{shape}>", *(f"<{shape}-{word[-size:].lower()}>" for size in sizes)]


def _candidates(word: str, rule: UnseenRule) -> Iterator[str]:
    yield word
    yield unicodedata.normalize("NFKC", word).replace("’", "'").replace("“", '"').replace("”", '"')
    if rule == "words":
        yield word.lower()
        yield word.capitalize()
    yield from reversed(classes_of(word, rule))


def symbol_for(word: str, rule: UnseenRule, symbols: Container[str]) -> str | None:
    """The word, another spelling of it, or its narrowest class. None only if the model has lost <?>."""
    return next((name for name in _candidates(word, rule) if name in symbols), None)
