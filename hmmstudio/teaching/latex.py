"""Worked steps as LaTeX. Users' names come out as the text that they typed."""

import re

from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.working import Piece, Run, Working, number_runs

_TEXT_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "_%&$#{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_MATH_SIGNS = str.maketrans(
    {"α": r"\alpha", "δ": r"\delta", "ψ": r"\psi", "π": r"\pi", "λ": r"\lambda"}
    | {"×": r"\times ", "−": "-", "∞": r"\infty", "∗": "*", "≈": r"\approx ", "⋯": r"\cdots", "|": r"\mid"}
)


def latex_number(text: str) -> str:
    return "".join(map(_run, number_runs(text)))


def _math(text: str) -> str:
    text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text)
    return re.sub(r"\b(max|ln)\b", r"\\\1", text).replace("   ", r" \quad ").translate(_MATH_SIGNS)


def _run(run: Run) -> str:
    text = rf"\text{{{run.text.translate(_TEXT_ESCAPES)}}}" if run.style == "name" else _math(run.text)
    return {"none": text, "sub": f"_{{{text}}}", "super": f"^{{{text}}}"}[run.script]


def _line(pieces: tuple[Piece, ...]) -> str:
    return "".join(_run(run) for piece in pieces for run in piece.runs).strip()


def step_as_latex(step: Step, working: Working) -> str:
    sides = [f"&{_line(side)}" for side in (working.in_symbols, working.in_numbers) if side]
    if not sides:
        return f"\\[ {step.formula} \\]\n"
    body = " \\\\\n  ".join(sides)
    return f"\\[ {step.formula} \\]\n\\begin{{align*}}\n  {_line(working.subject)} {body}\n\\end{{align*}}\n"
