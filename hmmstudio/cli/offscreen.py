"""Qt for the commands that paint with no display."""

import os
from typing import TYPE_CHECKING

from hmmstudio.core import HMMError
from hmmstudio.gui.launch import diagnosis

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def start_offscreen() -> "QApplication":
    """Call this before importing anything that needs Qt, so that a missing library is told in words."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise HMMError(diagnosis(str(error), needs_display=False)) from error
    return QApplication(["hmmstudio"])
