"""A real window with no display. Any Qt warning, or exception in a slot, fails the test."""

import os
import sys

import pytest

from hmmstudio import i18n
from hmmstudio.gui.launch import diagnosis

try:
    from PySide6.QtCore import QCoreApplication, QEvent, QSettings, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication
except ImportError as error:
    if os.environ.get("CI"):
        raise
    pytest.skip(f"Qt cannot load here ({error}). {diagnosis(str(error))}", allow_module_level=True)

from hmmstudio.gui import autosave
from tests.gui.user import User

# Said by the offscreen platform about itself, not about the studio.
PLATFORM_CHATTER = ("This plugin does not support", "QFontDatabase: Cannot find font directory")


@pytest.fixture(scope="session")
def application():
    application = QApplication.instance() or QApplication(["hmmstudio-tests"])
    application.setOrganizationName("hmmstudio-tests")
    return application


@pytest.fixture
def new_user(application, tmp_path, monkeypatch):
    """Opens a window, and gives the hands to drive it."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(autosave, "_folder", lambda: tmp_path / "autosave")
    faults, users = [], []
    monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _trace: faults.append(error))
    qInstallMessageHandler(
        lambda _kind, _where, text: text.startswith(PLATFORM_CHATTER) or faults.append(text)
    )

    def open_window(example="three-boxes"):
        users.append(User(example))
        return users[-1]

    yield open_window
    i18n.set_language("en")
    for user in users:
        user.leave()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qInstallMessageHandler(None)
    for fault in faults:
        raise fault if isinstance(fault, Exception) else AssertionError(fault)


@pytest.fixture
def user(new_user):
    return new_user()
