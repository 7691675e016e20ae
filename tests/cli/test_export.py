"""`hmmstudio export`, with no display."""

import importlib

import pytest
from PIL import Image

try:
    importlib.import_module("PySide6.QtWidgets")
except ImportError:
    pytest.skip("Qt cannot load here", allow_module_level=True)

from tests.document.documents import sample_with


@pytest.mark.parametrize(
    ("figure", "file", "wanted"),
    [
        ("backward", "b.svg", ">0.2451<"),
        ("sampler", "s.SVG", ">Box 3<"),
        ("learning", "l.svg", ">update<"),
        ("psi", "p.svg", ">t = 3<"),
        ("graph", "g.tex", r"\begin{tikzpicture}"),
        ("solution", "s.md", "0.130218"),
    ],
)
def test_the_ending_chooses_the_format(hmmstudio, tmp_path, figure, file, wanted):
    result = hmmstudio("export", "example:three-boxes", "--figure", figure, "-o", file)
    assert (result.returncode, result.stderr) == (0, "")
    assert wanted in (tmp_path / file).read_text("utf-8")


def test_options_reach_the_figure(hmmstudio, tmp_path):
    options = ("--values", "log", "--digits", "3", "--lang", "zh_CN")
    hmmstudio("export", "example:three-boxes", "--figure", "forward", "-o", "f.svg", *options)
    assert all(text in (tmp_path / "f.svg").read_text("utf-8") for text in (">−2.564<", ">盒子<"))


def test_a_png_opens(hmmstudio, tmp_path):
    hmmstudio("export", "example:casino", "--figure", "decoders", "-o", "d.png")
    with Image.open(tmp_path / "d.png") as image:
        assert (0, 114, 178) in {colour for _count, colour in image.convert("RGB").getcolors(10**6)}


@pytest.mark.parametrize(
    ("changes", "arguments", "said"),
    [
        ({}, ["--figure", "trellis"], "Choose from: graph"),
        ({}, ["--figure", "solution"], ".pdf, .md, .tex"),
        ({}, ["--figure", "graph", "--steps"], "--steps"),
        ({"start": [0.8, 0.8, 0]}, ["--figure", "graph"], "sums to 1.6"),
        ({"sequences": []}, ["--figure", "viterbi"], "nothing to export"),
    ],
)
def test_a_refusal_is_one_line_and_touches_nothing(hmmstudio, tmp_path, changes, arguments, said):
    (tmp_path / "m.hmm.json").write_text(sample_with(**changes), "utf-8")
    (tmp_path / "out.png").write_text("old")
    result = hmmstudio("export", "m.hmm.json", *arguments, "-o", "out.png")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert said in result.stderr
    assert (tmp_path / "out.png").read_text() == "old"
