import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hmmstudio import core
from hmmstudio.core import kernels
from tests.core.models import PLAIN

TEXTBOOK_WORK = """
import sys
from hmmstudio import core

model = core.HMM([0.5, 0.5], [[0.95, 0.05], [0.1, 0.9]], core.Categorical([[0.5, 0.5], [0.1, 0.9]]))
assert core.is_instant(2, 300)
rolls = core.sample(model, 300, seed=0).observations
for ask in (core.log_likelihood, core.forward, core.backward, core.posterior, core.viterbi):
    ask(model, rolls)
core.viterbi_trellis(model, rolls).on_best_paths()
core.posterior_path(model, rolls)
core.forecast(model, rolls, 10)
assert len(core.best_paths(model, rolls, 1000)) == 1000
core.fit(core.random_guess(model, 0), rolls, max_iterations=3)
print(sorted({"numba", "scipy", "PySide6"} & set(sys.modules)))
"""


def test_textbook_work_loads_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-c", TEXTBOOK_WORK], capture_output=True, text=True, check=False
    )
    assert (result.stdout.strip(), result.stderr) == ("[]", "")


@pytest.mark.usefixtures("unloaded")
def test_small_work_does_not_wait_for_a_compile():
    with ThreadPoolExecutor() as pool, kernels._compiling:
        assert np.exp(pool.submit(core.log_likelihood, PLAIN, "a").result(timeout=10)) == pytest.approx(0.62)
        assert pool.submit(core.is_instant, 2, 10).result(timeout=10)


@pytest.mark.usefixtures("unloaded")
def test_threads_can_all_need_the_kernels_at_once():
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(core.log_likelihood, [PLAIN] * 4, [[None] * 50_000 + ["a"]] * 4))
    assert np.exp(results) == pytest.approx([4 / 7 * 0.9 + 3 / 7 * 0.2] * 4)


@pytest.mark.usefixtures("unloaded")
def test_more_is_instant_once_warm():
    assert core.is_instant(3, 10)
    assert not core.is_instant(2, 48_502)
    core.warm_up()
    assert core.is_instant(2, 48_502)
    assert not core.is_instant(4, 10**6)


@pytest.mark.usefixtures("compiled")
def test_no_layout_of_input_needs_another_compile():
    columns_first = np.asfortranarray([[0.75, 0.25], [0.5, 0.5]], np.float32)
    model = core.HMM([1, 0], columns_first, core.Categorical(columns_first))
    for ask in (core.log_likelihood, core.forward, core.backward, core.posterior, core.viterbi, core.fit):
        ask(model, np.array([0, 1, 1, 0, 0], np.uint8)[::-2])
    assert all(len(kernel.compiled.signatures) == 1 for kernel in kernels._kernels)


def test_a_kernel_compiles_with_nowhere_to_cache_it():
    namespace = {}
    exec("def double(x: float): return 2 * x", namespace)  # No file, so no folder for the cache.
    assert kernels._compile(namespace["double"])(1.5) == 3
