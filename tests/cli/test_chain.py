"""`hmmstudio solve` on plain chains. The values are Kemeny and Snell's, and Rabiner's."""

import json
import subprocess
import sys

import numpy as np


def solve(*arguments):
    command = [sys.executable, "-X", "utf8", "-m", "hmmstudio", "solve", "--lang", "en", *arguments]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def test_facts_and_a_sequence_are_printed():
    printed = solve("example:rabiner-weather")
    assert "irreducible" in printed
    assert "1 × 0.8 × 0.8 × 0.1 × 0.4 × 0.3 × 0.1 × 0.2 = 0.0001536" in printed


def test_facts_as_json():
    chain = json.loads(solve("example:land-of-oz", "--json"))["chain"]
    assert np.allclose(chain["stationary"], [[0.4, 0.2, 0.4]])
    assert np.allclose(chain["mean_first_passage"][1], [8 / 3, 5, 8 / 3])


def test_a_chain_with_no_states_is_refused(hmmstudio, tmp_path):
    (tmp_path / "empty.hmm.json").write_text('{"format": 1, "states": [], "start": [], "transition": []}')
    done = hmmstudio("solve", "empty.hmm.json", "--json", "--lang", "en")
    assert (done.returncode, done.stdout, done.stderr) == (
        2,
        "",
        "hmmstudio: empty.hmm.json has no states.\n",
    )
