"""`hmmstudio solve`: the tables and answers for a document's sequences."""

import json
import math
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from hmmstudio import core, i18n
from hmmstudio.cli.chain import facts_as_json, path_as_json, print_facts, print_product
from hmmstudio.cli.data import DataFile, print_notes
from hmmstudio.cli.output import finite
from hmmstudio.document.document import Document, Parameters
from hmmstudio.document.examples import PREFIX, load_any
from hmmstudio.document.problems import model_problems, sequence_problem
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.forward import ForwardStory
from hmmstudio.teaching.numbers import Formatter, Number
from hmmstudio.teaching.results import Results
from hmmstudio.teaching.story import Options
from hmmstudio.teaching.viterbi import ViterbiStory

# Past these, a table is too much to read, and the answers stand alone.
_LONGEST_TABLE = 40
_WIDEST_TABLE = 8
_MOST_SEGMENTS = 40

_format = Formatter()


def print_solution(source: str, data: DataFile | None, as_json: bool) -> None:
    # JSON is the same in every language, the examples' names included.
    with i18n.speaking("en" if as_json and source.startswith(PREFIX) else i18n.language()):
        document, notes = load_any(source)
    if data is not None:
        sequences, import_notes = data.read(document)
        document, notes = replace(document, sequences=tuple(sequences)), notes + import_notes
    solutions = _solutions(document, Path(source).name, (data.path if data else Path(source)).name)
    print_notes(notes)
    chain = document.results(None) if document.parameters.is_chain else None
    if as_json:
        print(json.dumps(_as_json(solutions) | ({"chain": facts_as_json(chain.model)} if chain else {})))
        return
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, width=200)
    if chain is not None:
        print_facts(console, chain)
    if document.parameters.is_numeric:
        console.print(*describe_states(document.parameters), sep="\n")
        if document.parameters.kind == "gaussian":
            console.print(_("The values are densities, so they may exceed 1."))
        console.print()
    for sequence, results in zip(document.sequences, solutions, strict=True):
        console.print(_("{name}, T = {length}", name=sequence.name, length=results.length), style="bold")
        (print_product if chain else _print_one)(console, results)
        console.print()
    if len(solutions) > 1:
        total = math.fsum(core.log_likelihood(results.model, results.data) for results in solutions)
        console.print(_("All sequences: ln P = {value}", value=_format.log(total)), style="bold")


def describe_states(parameters: Parameters) -> list[str]:
    columns = parameters.numeric_columns()
    return [
        f"{state}: " + ", ".join(f"{name} = {cells[i]:.6g}" for name, cells in columns.items())
        for i, state in enumerate(parameters.states)
    ]


def refuse_problems(document: Document, model_file: str, data_file: str) -> None:
    """A command has nobody to offer repairs to."""
    for problem in model_problems(document.parameters):
        raise core.HMMError(Message("{file}: {problem}", file=model_file, problem=problem.message))
    for index, sequence in enumerate(document.sequences):
        if unknown := sequence_problem(document, index):
            raise core.HMMError(
                Message(
                    "{file}, “{name}”: {problem}", file=data_file, name=sequence.name, problem=unknown.message
                )
            )


def _solutions(document: Document, model_file: str, data_file: str) -> list[Results]:
    refuse_problems(document, model_file, data_file)
    if not document.states:
        raise core.HMMError(Message("{file} has no states.", file=model_file))
    if not document.sequences and not document.parameters.is_chain:
        raise core.HMMError(Message("{file} has no sequence. Give one with --data.", file=model_file))
    solutions = []
    for sequence in document.sequences:
        if not len(sequence):
            raise core.HMMError(Message("{file}, “{name}”: It is empty.", file=data_file, name=sequence.name))
        results = document.results(sequence)
        assert results is not None
        solutions.append(results)
    return solutions


def _as_json(solutions: list[Results]) -> dict[str, object]:
    likelihoods, sequences = [], list[dict[str, object]]()
    for results in solutions:
        likelihoods.append(core.log_likelihood(results.model, results.data))
        if isinstance(results.model, core.MarkovChain) and results.model.order > 1:
            sequences.append(path_as_json(results, likelihoods[-1]))
            continue
        best = core.viterbi(results.model, results.data) if math.isfinite(likelihoods[-1]) else None
        sequences.append(
            {
                "log_likelihood": finite(likelihoods[-1]),
                "viterbi_path": best and best.states,
                "viterbi_log_probability": best and best.log_probability,
            }
        )
    return {"log_likelihood": finite(math.fsum(likelihoods)), "sequences": sequences}


def _table(title: str, results: Results, cell: Callable[[int, int], str]) -> Table:
    table = Table(
        "t",
        "o",
        *results.model.states,
        title=title,
        title_justify="left",
        title_style="",
        box=box.SIMPLE_HEAD,
    )
    for t in range(results.length):
        table.add_row(
            str(t + 1),
            results.symbol(t),
            *(cell(t, i) if i in results.nodes(t) else "" for i in range(results.n_states)),
        )
    return table


def _answer(name: str, number: Number) -> str:
    return f"{name} = {_format(number)}    ln {name} = {_format.log(number.log)}"


def _print_one(console: Console, results: Results) -> None:
    forward, viterbi = ForwardStory(results, Options()), ViterbiStory(results, Options())
    results = viterbi.results

    def delta_and_psi(t: int, state: int) -> str:
        sources = ", ".join(
            str(results.mark(source) + 1)
            for source in viterbi.survivors(t, state)
            if t > viterbi.is_over_pairs
        )
        return _format(viterbi.cell(t, state)) + (f" ← {sources}" if sources else "")

    if results.length <= _LONGEST_TABLE and results.n_states <= _WIDEST_TABLE + 4 * viterbi.is_over_pairs:
        console.print()
        console.print(_table(_("Forward α"), results, lambda t, i: _format(forward.cell(t, i))))
        console.print(_table(_("Viterbi δ ← ψ"), results, delta_and_psi))
    console.print(_answer("P(O|λ)", forward.values.likelihood))
    if viterbi.path is None:
        console.print(str(forward.step(forward.answer_address).sentence))
        return
    console.print(_answer("P*", viterbi.answer))
    names = [results.own.model.states[state] for state in results.through_states(viterbi.path).tolist()]
    console.print(
        _("Best path: {path}", path=" → ".join(names) if len(names) <= _LONGEST_TABLE else _segments(names))
    )
    if results.viterbi.is_tie:
        console.print(_("Another path ties with it."))


def _segments(names: list[str]) -> str:
    runs = groupby(enumerate(names, 1), key=lambda step: step[1])
    starts = [
        _("{state} from {t}", state=name, t=next(steps)[0])
        for name, steps in islice(runs, _MOST_SEGMENTS + 1)
    ]
    return ", ".join(
        starts[:_MOST_SEGMENTS] + [_("… (--json gives it whole)")] * (len(starts) > _MOST_SEGMENTS)
    )
