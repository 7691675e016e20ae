"""Where pasted matrices land."""

import math
from itertools import permutations

import pytest

from hmmstudio import core
from hmmstudio.core import HMMError
from hmmstudio.document import reading, writing
from hmmstudio.document.document import Document
from hmmstudio.document.paste.placement import plan_paste
from hmmstudio.teaching.refs import TABLES, parameter
from tests.core.models import CASES
from tests.document.documents import SAMPLE, cells, example, pasted, snapshot, steps


def as_cells(rows):
    return "\n".join("\t".join(map(str, row)) for row in rows)


def tables_of(name):
    case = CASES[name]
    return {"start": [case["start"]], "transition": case["transition"], "emission": case["emission"]}


@pytest.mark.parametrize("order", list(permutations(TABLES)), ids="-".join)
@pytest.mark.parametrize("name", ["four-boxes", "doctor", "casino"])
def test_three_pastes_in_any_order_build_a_model_with_no_question(name, order):
    document, tables = Document(), tables_of(name)
    for table in order:
        document = pasted(document, as_cells(tables[table]))
    assert {table: cells(document, table) for table in TABLES} == tables


A = [[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]]
SQUARE_B = [[0.1, 0.1, 0.8], [0.2, 0.2, 0.6], [0.7, 0.3, 0]]


@pytest.mark.parametrize(
    ("first", "second", "choice"),
    [(A, SQUARE_B, "Paste as B"), (SQUARE_B, A, "Paste as A, and move the old A to B")],
)
def test_a_second_square_matrix_asks_which_is_which(first, second, choice):
    document = pasted(pasted(Document(), as_cells(first)), as_cells(second), choice)
    assert (cells(document, "transition"), cells(document, "emission")) == (A, SQUARE_B)


def test_a_column_that_overruns_a_one_column_table_goes_by_its_shape():
    document = pasted(Document(), "A = [1]")
    document = pasted(document, ".2\n.8", "Resize and paste", cursor=parameter("transition", 0, 0))
    assert cells(document, "start") == [[0.2, 0.8]]


def test_an_exercise_pasted_whole_gives_its_published_answer():
    text = r"""$A=\begin{bmatrix}0.5&0.2&0.3\\0.3&0.5&0.2\\0.2&0.3&0.5\end{bmatrix}$,
    $B=\begin{bmatrix}0.5&0.5\\0.4&0.6\\0.7&0.3\end{bmatrix}$, $\pi=(0.2,0.4,0.4)^T$，$O=(红,白,红,白)$"""
    document = pasted(example("doctor"), "\t红\t白\nx\t1\t0\ny\t1\t0\nz\t1\t0", "Resize and paste")
    document = pasted(document, text)
    likelihood = math.exp(core.log_likelihood(document.parameters.model, steps(document, -1)))
    assert likelihood == pytest.approx(0.060091, abs=5e-7)


def test_labels_name_the_states_and_symbols():
    document = pasted(Document(), "\t红\t白\n晴\t.9\t.1\n雨\t.2\t.8")
    assert (document.states, document.symbols) == (("晴", "雨"), ("红", "白"))
    assert cells(document, "emission") == [[0.9, 0.1], [0.2, 0.8]]


@pytest.mark.parametrize(
    ("text", "table", "rows"),
    [
        ("\tN\tU\nDRY\t.6\t.4\nrain\t.3\t.7", "emission", [[0.7, 0.3], [0.4, 0.6]]),
        ("无伞\t伞\n.6\t.4\n.3\t.7", "emission", [[0.4, 0.6], [0.7, 0.3]]),
        ("\tRain\tDry\ndry\t.6\t.4\nrain\t.1\t.9", "transition", [[0.1, 0.9], [0.6, 0.4]]),
        ("dry\t.1\nrain\t.9", "start", [[0.9, 0.1]]),
    ],
)
def test_known_labels_find_their_places(text, table, rows):
    document = pasted(example("umbrella"), text)
    assert (document.states, document.symbols, cells(document, table)) == (("rain", "dry"), ("U", "N"), rows)


def test_an_unlabelled_vector_shares_the_order_of_the_matrix_pasted_with_it():
    text = "A = {'dry': {'dry': .6, 'rain': .4}, 'rain': {'dry': .1, 'rain': .9}}\npi = [.2, .8]"
    document = pasted(example("umbrella"), text)
    assert dict(zip(document.states, *cells(document, "start"), strict=True)) == {"dry": 0.2, "rain": 0.8}


@pytest.mark.parametrize(
    ("header", "choice", "expected"),
    [
        ("dizzy normal cold pale", "Resize and paste", ["normal", "cold", "dizzy"]),
        ("normal dizzy", "Resize and paste", ["normal", None, "dizzy"]),
        ("cold dizzy well", None, ["well", "cold", "dizzy"]),
    ],
)
def test_a_symbol_that_the_labels_keep_keeps_its_steps(header, choice, expected):
    row = " 1" + " 0" * (len(header.split()) - 1)
    document = pasted(example("doctor"), f"{header}\nHealthy{row}\nFever{row}", choice)
    assert (document.symbols, steps(document)) == (tuple(header.split()), expected)


def test_counting_from_nought_renames_states_in_place():
    document = pasted(example("li-hang-10.1"), ",0,1,2\n0,1,0,0\n1,0,1,0\n2,0,0,1")
    assert (document.states, cells(document, "emission")) == (tuple("012"), CASES["li-hang-10.1"]["emission"])


def test_another_size_offers_to_resize_and_says_what_is_lost():
    plan = plan_paste(example("doctor"), "B = [.5 .5; .4 .6; .7 .3]")
    assert "needs 3 states and 2 symbols, and the model has 2 and 3" in str(plan.question)
    assert "Without “dizzy”" in str(plan.question)
    assert cells(plan.options[0].document, "transition") == [[0.7, 0.3, 0], [0.4, 0.6, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("text", "cursor", "rows"),
    [
        ("0.9", ("emission", 1, 1), [[0.5, 0.5], [0.4, 0.9], [0.7, 0.3]]),
        ("Box 1 .1 .9", ("emission", 0, 1), [[0.1, 0.9], [0.4, 0.6], [0.7, 0.3]]),
        (".1\n.2", ("emission", 1, 0), [[0.5, 0.5], [0.1, 0.6], [0.2, 0.3]]),
        ("1 0\n0 1\n1 0", ("emission", 2, 1), [[1, 0], [0, 1], [1, 0]]),
        (".1 .1 .8", ("start", 0, 2), [[0.1, 0.1, 0.8]]),
        (".1 .1 .8", ("transition", 2, 0), [*A[:2], [0.1, 0.1, 0.8]]),
    ],
)
def test_a_paste_at_the_cursor(text, cursor, rows):
    assert cells(pasted(example("three-boxes"), text, cursor=parameter(*cursor)), cursor[0]) == rows


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("0.5", "first click the cell"),
        ("A = [.5 .5; .4 .6; .7 .3]", "A must be square, but this is 3×2"),
        ("pi = [1 0; 0 1]", "π must be one row or one column"),
        ("A = [1 0; 0 1], pi = [1 0 0]", "disagree on the number of states: 2, 3"),
        ("A = [1 0; 0 1], A = [0 1; 1 0]", "more than one version"),
        ("pi = [1" + " 0" * 500 + "]", "501 states"),
        (SAMPLE.replace('"start"', '"begin"'), "unknown field `begin`"),
    ],
    ids=range(7),
)
def test_refuses(text, complaint):
    with pytest.raises(HMMError, match=complaint):
        plan_paste(example("three-boxes"), text)


@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```\n"])
def test_the_text_of_a_document_gives_that_document(form):
    document = pasted(Document(), form.format(SAMPLE))
    assert {table: cells(document, table) for table in TABLES} == tables_of("three-boxes")
    assert snapshot(document) == snapshot(reading.from_text(SAMPLE).document)


def test_a_pasted_document_asks_before_it_replaces_another():
    document = pasted(example("dna"), writing.to_text(example("casino")), "Replace the document")
    assert snapshot(document) == snapshot(example("casino"))


def test_one_table_can_be_taken_from_a_pasted_document():
    document = pasted(example("ice-cream"), SAMPLE, table="transition")
    assert (cells(document, "transition"), cells(document, "start")) == (A, [[0.5, 0.5, 0]])
