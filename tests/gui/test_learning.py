import numpy as np
import pytest

from hmmstudio.gui import commands


def test_two_boxes_is_learned_back_in_one_click(user):
    user.press("Learn")
    user.press("Try it on two boxes")
    user.wait_for_jobs()
    assert len(user.state.sequence) == 5000
    assert np.allclose(user.cells("transition"), [[0.9, 0.1], [0.15, 0.85]], atol=0.05)
    assert np.allclose(user.cells("emission"), [[0.9, 0.1], [0.2, 0.8]], atol=0.05)
    assert "of the truth" in user.panel("learning").status.text()


def test_scrubbing_shows_iterations_and_accepting_is_one_undo_step(new_user):
    user = new_user("ice-cream")
    user.keys("Ctrl+4")
    original = user.state.document
    user.press("Learn", user.window.area.docks["learning"])
    user.wait_for_jobs()
    user.keys("Home", *["Right"] * 10)
    # Eisner's spreadsheet, after ten updates.
    assert user.cells("transition")[0][:2] == pytest.approx([0.9337227857627931, 0.06627721423718064])
    assert user.state.document is original
    user.press("Evaluate")
    assert user.cells("transition")[0] == [0.8, 0.1, 0.1]
    user.keys("Ctrl+4")
    user.press("Accept this fit")
    assert user.state.document.parameters.transition[0].cells[0] == pytest.approx(0.9337227857627931)
    user.keys("Ctrl+Z")
    assert user.state.document is original


def test_cancel_keeps_the_iterations_so_far_and_an_edit_drops_them(new_user):
    user = new_user("casino")
    user.keys("Ctrl+4")
    panel = user.panel("learning")
    user.state.training.stops_early = False
    panel.limit.setValue(10_000)
    user.click(panel.start_button)
    user.wait_until(lambda: user.state.training.run is not None)
    user.press("Cancel")
    user.wait_for_jobs()
    assert panel.status.text().startswith("Cancelled")
    assert len(user.state.training.run.iterations) < 10_000
    user.press("Clear")
    assert user.state.training.run is None
    assert user.cells("transition")[0] == [0.95, 0.05]


def test_an_impossible_sequence_is_refused_in_words(new_user):
    user = new_user("ice-cream")
    user.click(user.window.strip.balls, user.window.strip.balls.centre(0))
    user.keys("Ctrl+4", "Space")
    user.wait_for_jobs()
    assert "35" in user.notice
    assert not user.state.training.is_running


def test_the_lambda_genome(new_user, real_data):
    """Values from hmmlearn 0.3.3."""
    user = new_user("dna")
    commands.import_data(user.state, real_data / "lambda_virus.fa")
    user.wait_for_jobs()
    assert user.answer == "ln P(O | λ) = −66925.277634"
    user.press("Decode")
    user.wait_for_jobs()
    assert user.answer == "ln P∗ = −66982.730095"
    user.keys("Ctrl+4")
    user.state.training.stops_early = False
    user.panel("learning").limit.setValue(50)
    user.keys("Space")
    user.wait_for_jobs()
    assert user.state.shown_iteration.index == 50
    assert user.state.shown_iteration.log_likelihood == pytest.approx(-66678.0713, abs=1e-4)
