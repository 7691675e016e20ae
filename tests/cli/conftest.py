import os
import subprocess
import sys

import pytest

_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")


@pytest.fixture
def hmmstudio(tmp_path):
    """Runs the real command in an empty folder, with no display. A variable given as None is unset."""

    def run(*arguments, **variables):
        environment = {name: value for name, value in os.environ.items() if name not in _DISPLAY_VARIABLES}
        environment |= {"PYTHONIOENCODING": "utf-8"} | variables
        return subprocess.run(
            [sys.executable, "-m", "hmmstudio", *map(str, arguments)],
            cwd=tmp_path,
            env={name: value for name, value in environment.items() if value is not None},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    return run
