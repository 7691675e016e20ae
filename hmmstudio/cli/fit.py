"""`hmmstudio fit`: from a data file to a document that holds a fitted model and its sequences."""

import json
import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import Progress

from hmmstudio import core
from hmmstudio.cli.data import DataFile, print_notes
from hmmstudio.cli.solve import describe_states, refuse_problems
from hmmstudio.document import edit_sequences, edit_structure, writing
from hmmstudio.document.document import Document, Parameters
from hmmstudio.document.first_import import FirstImport
from hmmstudio.document.kinds import EmissionKind
from hmmstudio.document.limits import check_shape
from hmmstudio.document.sequences import NamedSequence, Tokens, distinct_observations
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.numbers import Formatter

RESTARTS = 10
# Enough to make every path possible, and too little to outweigh one real count.
_RESCUING_PSEUDOCOUNT = 0.01
_MOST_LISTED = 12

# A model, and what the user should know about it.
_Fitted = tuple[core.HMM, tuple[Message, ...]]


def fit(
    data: DataFile,
    output: Path,
    n_states: int | None,
    kind: EmissionKind | None,
    test: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    _check_arguments(data, output, n_states, test)
    first = data.read_first(kind)
    document = _blank_document(first, n_states, data.path.name)
    notes = [*first.notes, *_missing_note(document), *([] if kind else [_choice_note(document)])]
    # Before the slow part, so that a bad test file is refused at once.
    held_out = test and _held_out(replace(data, path=test, tokens=first.tokens), document, notes)
    model, notices = _counted(document) if n_states is None else _learned(document, seed)
    notes += notices
    fitted = edit_structure.with_model(document, model)
    answers = {"log_likelihood": core.log_likelihood(model, document.encode(document.sequences))}
    if held_out:
        answers |= _scores(model, document, held_out, notes)
    writing.save(fitted, output)
    print_notes(notes)
    if as_json:
        finite = {name: value if math.isfinite(value) else None for name, value in answers.items()}
        print(json.dumps(finite | {"emission": first.kind}))
    else:
        _print_summary(fitted, answers, output)


def _check_arguments(data: DataFile, output: Path, n_states: int | None, test: Path | None) -> None:
    if n_states is not None and data.labels is not None:
        raise core.HMMError(
            Message("Give --states or --labels, not both: the labels say what the states are.")
        )
    if n_states is None and data.labels is None:
        raise core.HMMError(
            Message("Give the number of hidden states with --states, or their column with --labels.")
        )
    if any(
        path and path.exists() and output.exists() and path.samefile(output) for path in (data.path, test)
    ):
        raise core.HMMError(Message("“{name}” is the data. Give another file to write.", name=output.name))


def _labels(document: Document) -> NDArray[np.int32]:
    """Each step's true state, or −1."""
    known = (sequence.states or Tokens.missing(len(sequence)) for sequence in document.sequences)
    return np.concatenate([states.positions_in(document.states) for states in known])


def _refuse_unlabelled(sequences: Sequence[NamedSequence], file: str) -> None:
    if all(sequence.states is None for sequence in sequences):
        raise core.HMMError(Message("{file}: The column of labels is empty.", file=file))


def _blank_document(first: FirstImport, n_states: int | None, file: str) -> Document:
    observed = distinct_observations(first.sequences)
    if not observed:
        raise core.HMMError(Message("{file}: Every observation is missing.", file=file))
    symbols = observed if first.kind == "categorical" else ()
    if n_states is None:
        _refuse_unlabelled(first.sequences, file)
        states = tuple(
            dict.fromkeys(name for each in first.sequences if each.states for name in each.states.vocabulary)
        )
    else:
        states = edit_structure.resize(Document(), n_states, 1).states
    check_shape(len(states), len(symbols))
    document = Document.of(Parameters.of_model(core.blank_model(first.kind, len(states), symbols, states)))
    document = edit_sequences.add_sequences(document, first.sequences)
    refuse_problems(document, file, file)
    return document


def _missing_note(document: Document) -> list[Message]:
    count = sum(int((sequence.observations.codes < 0).sum()) for sequence in document.sequences)
    return [Message("Missing observations: {count:,}.", count=count)] if count else []


def _choice_note(document: Document) -> Message:
    if document.parameters.kind == "gaussian":
        return Message("The data were taken as measurements (gaussian). --emission chooses otherwise.")
    if document.parameters.kind == "poisson":
        return Message("The data were taken as counts (poisson). --emission chooses otherwise.")
    symbols = document.symbols
    return Message(
        "The data were taken as {count:,} symbols (categorical): {names}. --emission chooses otherwise.",
        count=len(symbols),
        names=", ".join(
            [name[:20] for name in symbols[:_MOST_LISTED]] + ["…"] * (len(symbols) > _MOST_LISTED)
        ),
    )


def _model_of(document: Document) -> core.HMM:
    assert document.parameters.model is not None
    return document.parameters.model


def _learned(document: Document, seed: int) -> _Fitted:
    search = core.best_of_restarts(_model_of(document), document.encode(document.sequences), RESTARTS, seed)
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(_("Baum-Welch"), total=1)
        for stage in search:
            bar.update(task, completed=stage.progress)
    assert stage.best is not None
    unfinished = Message("The best run was still improving when it reached the limit of iterations.")
    return stage.best.model, stage.best.notices + (unfinished,) * (stage.best.stop_reason == "max_iterations")


def _counted(document: Document, pseudocount: float = 0.0) -> _Fitted:
    blank = _model_of(document)
    counts = core.count(blank, document.encode(document.sequences), _labels(document))
    return core.reestimate(blank, counts, (), pseudocount)


def _held_out(data: DataFile, document: Document, notes: list[Message]) -> Document:
    sequences, file_notes = data.read(document)
    notes += (Message("{file}: {problem}", file=data.path.name, problem=note) for note in file_notes)
    if data.labels is not None:
        _refuse_unlabelled(sequences, data.path.name)
    test = replace(document, sequences=tuple(sequences))
    if document.symbols:
        unseen = 0
        for index, sequence in enumerate(sequences):
            unknown = document.unknown_in(sequence.observations)
            unseen += int((sequence.observations.positions_in(unknown) >= 0).sum())
            test = edit_sequences.substitute(test, index, dict.fromkeys(unknown))
        if unseen:
            notes.append(
                Message(
                    "Test observations never seen in training were read as missing: {count:,}.", count=unseen
                )
            )
    refuse_problems(test, data.path.name, data.path.name)
    return test


def _scores(model: core.HMM, training: Document, test: Document, notes: list[Message]) -> dict[str, float]:
    data, truth = test.encode(test.sequences), _labels(test)
    scores = {"test_log_likelihood": core.log_likelihood(model, data)}
    if (truth < 0).all():
        return scores
    if scores["test_log_likelihood"] == -math.inf:
        model, _notices = _counted(training, _RESCUING_PSEUDOCOUNT)
        notes.append(
            Message(
                "A count of zero makes the test data impossible. "
                "For the accuracy alone, {value} was added to each count.",
                value=_RESCUING_PSEUDOCOUNT,
            )
        )
    return scores | {"accuracy": float((core.viterbi(model, data).path == truth)[truth >= 0].mean())}


def _print_summary(document: Document, answers: dict[str, float], output: Path) -> None:
    log = Formatter().log
    steps = sum(map(len, document.sequences))
    print(
        _(
            "{states} states, {steps:,} steps: ln P = {value}",
            states=len(document.states),
            steps=steps,
            value=log(answers["log_likelihood"]),
        )
    )
    if document.parameters.is_numeric:
        print(*describe_states(document.parameters), sep="\n")
    if "test_log_likelihood" in answers:
        print(_("Test data: ln P = {value}", value=log(answers["test_log_likelihood"])))
    if "accuracy" in answers:
        print(_("Accuracy: {share:.1%}", share=answers["accuracy"]))
    print(_("Written to {file}", file=output))
