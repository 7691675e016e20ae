"""The language of the window, Qt's own dialogs included."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QTranslator

from hmmstudio import i18n

_translators: list[QTranslator] = []


def preferred_language() -> i18n.Language:
    """The one chosen in the menu, or else the system's."""
    chosen = next((name for name in i18n.LANGUAGES if name == QSettings().value("language")), None)
    return chosen or i18n.best_language(QLocale.system().uiLanguages())


def speak(language: i18n.Language) -> None:
    i18n.set_language(language)
    while _translators:
        QCoreApplication.removeTranslator(_translators.pop())
    translator = QTranslator()
    if translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        _translators.append(translator)
        QCoreApplication.installTranslator(translator)
