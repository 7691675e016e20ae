"""An exercise on paper: its question, and its worked answer."""

from collections.abc import Iterator

from hmmstudio.i18n import _
from hmmstudio.teaching.numbers import Formatter
from hmmstudio.teaching.practice.exercises import Exercise, Practice, question_of
from hmmstudio.teaching.results import Results
from hmmstudio.teaching.solution import Solver
from hmmstudio.teaching.solution_blocks import Block, Heading, Paragraph, Solution


def question_paper(results: Results, practice: Practice, formatter: Formatter, title: str) -> Solution:
    blocks = (
        Paragraph(_("Name: {line}      Student number: {line}", line="_" * 24)),
        *Solver(results, formatter).givens(),
        Heading(_("The question")),
        Paragraph(question_of(practice)),
        Paragraph(_("Show your working, and keep at least three significant digits.")),
    )
    return Solution(title, blocks)


def answer_paper(results: Results, practice: Practice, formatter: Formatter, title: str) -> Solution:
    solver = Solver(results, formatter)
    sections = {
        "forward": [solver.forward],
        "backward": [solver.backward],
        "posterior": [solver.forward, solver.backward, solver.gamma, solver.xi],
        "viterbi": [solver.viterbi],
        "update": [solver.forward, solver.backward, solver.gamma, solver.update],
    }[practice.exercise]
    blocks = (
        Paragraph(question_of(practice)),
        *_in_short(results, practice.exercise, solver),
        *solver.problem(),
        *(block for section in sections for block in section()),
    )
    return Solution(title, blocks)


def _in_short(results: Results, exercise: Exercise, solver: Solver) -> Iterator[Block]:
    """What a marker looks for first."""
    values, formatter, path = solver.values, solver.formatter, results.viterbi.path
    if exercise == "viterbi" and path is not None:
        states = results.names(path.tolist(), " → ", results.length)
        yield Paragraph(_("Answer: {path}, with P* = {value}.", path=states, value=formatter(values.best)))
    elif exercise in ("forward", "backward"):
        yield Paragraph(_("Answer: P(O | λ) = {value}.", value=formatter(values.likelihood)))
