"""Needs the folder named by HMMSTUDIO_TEST_DATA. The expected values are hmmlearn 0.3.3's."""

import numpy as np
import pytest

from hmmstudio import core


def test_phage_lambda(real_data):
    """NCBI NC_001416.1."""
    _header, *lines = (real_data / "lambda_virus.fa").read_text(encoding="ascii").splitlines()
    emission = core.Categorical([[0.3, 0.2, 0.2, 0.3], [0.2, 0.3, 0.3, 0.2]], "ACGT")
    model = core.HMM([0.5, 0.5], [[0.999, 0.001], [0.001, 0.999]], emission)
    data = core.encode(model, ["".join(lines)])
    assert len(data) == 48_502
    assert core.log_likelihood(model, data) == pytest.approx(-66925.277634, abs=1e-6)
    assert core.viterbi(model, data).log_probability == pytest.approx(-66982.730095, abs=1e-6)

    result = core.fit(model, data, max_iterations=50, tolerance=None)
    assert result.history[-1] == pytest.approx(-66678.0713, abs=1e-4)
    segment_starts = np.flatnonzero(np.diff(core.viterbi(result.model, data).path)) + 2
    assert segment_starts.tolist() == [177, 22500, 31225, 33187, 38366, 46494]

    *_, search = core.best_of_restarts(core.blank_model("categorical", 2, "ACGT"), data)
    assert search.best.history[-1] == pytest.approx(-66678.0713, abs=1e-3)


def test_the_nile_changes_once(real_data):
    years, volumes = np.loadtxt(real_data / "nile.csv", delimiter=",", skiprows=1).T
    *_, search = core.best_of_restarts(core.blank_model("gaussian", 2), volumes)
    assert search.best.history[-1] == pytest.approx(-629.8045, abs=1e-4)
    assert search.best.model.emission.means == pytest.approx([850.76, 1097.15], abs=0.01)
    assert years[1:][np.diff(core.viterbi(search.best.model, volumes).path) != 0].tolist() == [1899]
