"""Worked steps as LaTeX. Users' names come out as the text that they typed."""

import re

from hmmstudio.teaching.numbers import SUPERSCRIPT
from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.working import Piece, Run, Working

_FROM_SUPERSCRIPT = {raised: plain for plain, raised in SUPERSCRIPT.items()}
_TEXT_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "_%&$#{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_MATH_SIGNS = str.maketrans(
    {"α": r"\alpha", "δ": r"\delta", "ψ": r"\psi", "π": r"\pi", "λ": r"\lambda"}
    | {"×": r"\times ", "−": "-", "∞": r"\infty", "∗": "*", "⋯": r"\cdots", "|": r"\mid"}
)


def latex_number(text: str) -> str:
    """Formatted numbers and the signs between them."""
    text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text)
    text = re.sub(r"[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"^{{{power[0].translate(_FROM_SUPERSCRIPT)}}}", text)
    return re.sub(r"\b(max|ln)\b", r"\\\1", text).replace("   ", r" \quad ").translate(_MATH_SIGNS)


def _run(run: Run) -> str:
    text = rf"\text{{{run.text.translate(_TEXT_ESCAPES)}}}" if run.style == "name" else latex_number(run.text)
    return {"none": text, "sub": f"_{{{text}}}", "super": f"^{{{text}}}"}[run.script]


def _line(pieces: tuple[Piece, ...]) -> str:
    return "".join(_run(run) for piece in pieces for run in piece.runs).strip()


def step_as_latex(step: Step, working: Working) -> str:
    sides = [f"&{_line(side)}" for side in (working.in_symbols, working.in_numbers) if side]
    if not sides:
        return f"\\[ {step.formula} \\]\n"
    body = " \\\\\n  ".join(sides)
    return f"\\[ {step.formula} \\]\n\\begin{{align*}}\n  {_line(working.subject)} {body}\n\\end{{align*}}\n"
