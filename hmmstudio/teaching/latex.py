"""Worked steps as LaTeX. Users' names come out as the text that they typed."""

import re
from collections.abc import Iterable

from hmmstudio.teaching.notation import Run
from hmmstudio.teaching.working import Piece, Working, number_runs

_TEXT_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "_%&$#{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_GREEK = {
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "δ": "delta",
    "ξ": "xi",
    "ψ": "psi",
    "π": "pi",
    "λ": "lambda",
    "Λ": "Lambda",
}
_SIGNS = {"×": "times", "÷": "div", "∞": "infty", "≈": "approx", "⋯": "cdots", "…": "ldots", "|": "mid"}
_MATH_SIGNS = str.maketrans(
    {sign: f"\\{name} " for sign, name in (_GREEK | _SIGNS).items()} | {"−": "-", "∗": "*"}
)


def latex_number(text: str) -> str:
    return latex_runs(number_runs(text))


def latex_name(text: str) -> str:
    return rf"\text{{{text.translate(_TEXT_ESCAPES)}}}"


def latex_runs(runs: Iterable[Run]) -> str:
    return "".join(map(_run, runs)).strip()


def _math(text: str) -> str:
    text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text)
    return re.sub(r"\b(max|ln|exp)\b", r"\\\1", text).replace("   ", r" \quad ").translate(_MATH_SIGNS)


def _run(run: Run) -> str:
    text = latex_name(run.text) if run.style == "name" else _math(run.text)
    if run.style == "hatted":
        return rf"\hat{{{text}}}"
    return {"none": text, "sub": f"_{{{text}}}", "super": f"^{{{text}}}"}[run.script]


def _line(pieces: Iterable[Piece]) -> str:
    return latex_runs(run for piece in pieces for run in piece.runs)


def working_as_latex(working: Working) -> str:
    sides = [f"&{_line(side)}" for side in (working.in_symbols, working.in_numbers) if side]
    if not sides:
        return f"\\[ {working.formula} \\]\n"
    body = " \\\\\n  ".join(sides)
    return (
        f"\\[ {working.formula} \\]\n\\begin{{align*}}\n  {_line(working.subject)} {body}\n\\end{{align*}}\n"
    )
