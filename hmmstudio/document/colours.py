"""Colours by name. A theme decides how each name looks; `#rrggbb` is also allowed."""

import re
from collections import Counter
from collections.abc import Sequence

STATE_COLOURS = ("blue", "orange", "green", "purple", "yellow", "sky", "pink", "grey")
SYMBOL_COLOURS = (
    "yellow",
    "sky",
    "purple",
    "pink",
    "green",
    "grey",
    "orange",
    "blue",
    "red",
    "black",
    "white",
)

# A ball called red must be red.
_COLOUR_WORDS = {
    word: colour
    for colour, words in {
        "red": "red 红 紅",
        "white": "white 白",
        "black": "black 黑",
        "blue": "blue 蓝 藍",
        "green": "green 绿 綠",
        "yellow": "yellow 黄 黃",
        "orange": "orange 橙",
        "purple": "purple 紫",
        "pink": "pink 粉 粉红 粉紅",
        "grey": "grey gray 灰",
    }.items()
    for word in words.split()
}


def is_colour(text: str) -> bool:
    return text in SYMBOL_COLOURS or re.fullmatch(r"#[0-9a-fA-F]{6}", text) is not None


def named_colour(symbol: str) -> str | None:
    """The colour that a symbol's name stands for, as in "red ball" or 红球."""
    return _COLOUR_WORDS.get(symbol.casefold().removesuffix(" ball").removesuffix("球").removesuffix("色"))


def completed(colours: Sequence[str | None], palette: Sequence[str]) -> tuple[str, ...]:
    """Fill each gap with the palette's least used colour."""
    uses = Counter(colours)
    result = []
    for colour in colours:
        if colour is None:
            colour = min(palette, key=uses.__getitem__)
            uses[colour] += 1
        result.append(colour)
    return tuple(result)


def default_state_colours(count: int) -> tuple[str, ...]:
    return completed([None] * count, STATE_COLOURS)


def default_symbol_colours(symbols: Sequence[str]) -> tuple[str, ...]:
    return completed([named_colour(symbol) for symbol in symbols], SYMBOL_COLOURS)
