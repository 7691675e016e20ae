"""Working out a typed sum of products, together with how far rounding in its numbers can move it."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

_CLOSING = {"(": ")", "[": "]"}


class Rounded(NamedTuple):
    value: float
    slack: float


Token = Rounded | str


def evaluate(tokens: Iterable[Token]) -> Rounded | None:
    """Of numbers, + - * / and brackets. None if they make no expression, or divide by 0."""
    rest = deque(tokens)
    try:
        total = _sum(rest)
    except (IndexError, ValueError, ZeroDivisionError):
        return None
    return None if rest else total


def _sum(rest: deque[Token]) -> Rounded:
    total = slack = 0.0
    sign = rest.popleft() if rest[0] in ("+", "-") else "+"
    while True:
        term = _product(rest)
        total += term.value if sign == "+" else -term.value
        slack += term.slack
        if not rest or rest[0] not in ("+", "-"):
            return Rounded(total, slack)
        sign = rest.popleft()


def _product(rest: deque[Token]) -> Rounded:
    value, slack = _factor(rest)
    while rest and rest[0] in ("*", "/"):
        divides, (by, its_slack) = rest.popleft() == "/", _factor(rest)
        if divides:
            by, its_slack = 1 / by, its_slack / by / by
        value, slack = value * by, abs(value) * its_slack + abs(by) * slack + slack * its_slack
    return Rounded(value, slack)


def _factor(rest: deque[Token]) -> Rounded:
    token = rest.popleft()
    if isinstance(token, Rounded):
        return token
    if token not in _CLOSING:
        raise ValueError(token)
    inner = _sum(rest)
    if rest.popleft() != _CLOSING[token]:
        raise ValueError(token)
    return inner
