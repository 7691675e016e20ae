"""HMMSTUDIO_ACTIONS sets the number of actions, and HMMSTUDIO_SEEDS the seeds, as in "1 2 3"."""

import os

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.gui.random_user import RandomUser


@pytest.mark.parametrize("seed", os.environ.get("HMMSTUDIO_SEEDS", "0").split())
def test_nothing_that_a_user_does_breaks_the_window(new_user, faults, tmp_path, monkeypatch, seed):
    # Opened from a menu, these would wait for the timer that is choosing from that menu.
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_arguments: ("", ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_arguments: ([], ""))
    monkeypatch.chdir(tmp_path)
    user = RandomUser(new_user, seed, tmp_path)
    try:
        for _ in range(int(os.environ.get("HMMSTUDIO_ACTIONS", "300"))):
            user.act()
            assert not faults
    finally:
        print("The last actions:", user.done[-14:])
        user.stop()
