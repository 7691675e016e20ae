"""The model as text for other tools: NumPy, an hmmlearn script, LaTeX."""

from collections.abc import Sequence

from hmmstudio.core import HMMError
from hmmstudio.document.document import Document, Parameters
from hmmstudio.document.problems import model_problems
from hmmstudio.document.rows import Row
from hmmstudio.document.sequences import NamedSequence
from hmmstudio.i18n import Message
from hmmstudio.teaching.latex import latex_number
from hmmstudio.teaching.numbers import Formatter, Ratio


def _python_rows(rows: Sequence[Row]) -> list[str]:
    return [
        "[" + ", ".join(cell.text if isinstance(cell, Ratio) else repr(cell) for cell in row.cells) + "]"
        for row in rows
    ]


def as_numpy(parameters: Parameters) -> str:
    def matrix(rows: Sequence[Row]) -> str:
        return "np.array([\n" + "".join(f"    {row},\n" for row in _python_rows(rows)) + "])"

    return (
        "import numpy as np\n\n"
        f"states = {list(parameters.states)!r}\n"
        f"symbols = {list(parameters.symbols)!r}\n"
        f"pi = np.array({_python_rows(parameters.start)[0]})\n"
        f"A = {matrix(parameters.transition)}\n"
        f"B = {matrix(parameters.emission)}\n"
    )


def as_hmmlearn(document: Document, sequence: NamedSequence | None) -> str:
    """A script that scores and decodes the sequence, or a sample if there is none."""
    for problem in model_problems(document.parameters):
        raise HMMError(problem.message)
    if not document.states:
        raise HMMError(Message("There is no model to copy yet."))
    if sequence is None or not len(sequence):
        data = "X, _ = model.sample(10, random_state=0)\n"
    elif (sequence.observations.positions_in(document.symbols) < 0).any():
        raise HMMError(Message("hmmlearn cannot take the missing or unknown observations of this sequence."))
    else:
        data = (
            f"observations = {sequence.observations.to_list()!r}\n"
            "X = np.array([[symbols.index(symbol)] for symbol in observations])\n"
        )
    imports = "import numpy as np\nfrom hmmlearn.hmm import CategoricalHMM\n"
    return (
        as_numpy(document.parameters).replace("import numpy as np\n", imports, 1)
        + '\nmodel = CategoricalHMM(n_components=len(states), n_features=len(symbols), init_params="")\n'
        "model.startprob_, model.transmat_, model.emissionprob_ = pi, A, B\n\n"
        f"{data}"
        'print("ln P(O) =", model.score(X))\n'
        'print("Viterbi path:", [states[i] for i in model.predict(X)])\n'
    )


def as_latex(parameters: Parameters) -> str:
    def cells(row: Row) -> list[str]:
        return [latex_number(Formatter(digits=12).parameter(cell)) for cell in row.cells]

    def matrix(rows: Sequence[Row]) -> str:
        # amsmath's bmatrix stops at ten columns; array has no such limit.
        width = len(rows[0].cells) if rows else 0
        opening, closing = r"\begin{bmatrix}", r"\end{bmatrix}"
        if width > 10:
            opening, closing = rf"\left[\begin{{array}}{{{'c' * width}}}", r"\end{array}\right]"
        return opening + "\n" + " \\\\\n".join("  " + " & ".join(cells(row)) for row in rows) + "\n" + closing

    return (
        f"A = {matrix(parameters.transition)}, \\quad\n"
        f"B = {matrix(parameters.emission)}, \\quad\n"
        f"\\pi = ({', '.join(cells(parameters.start[0]))})^{{\\mathrm{{T}}}}\n"
    )
