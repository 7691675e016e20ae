"""`hmmstudio homework`: a variant for each student, with questions and answers, and with no display."""

import os
from pathlib import Path

from hmmstudio.cli.output import progress_bar
from hmmstudio.core import HMMError
from hmmstudio.document.homework import Homework, write_folder
from hmmstudio.gui.launch import diagnosis
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.numbers import Formatter


def write_homework(homework: Homework, folder: Path, overwrite: bool, formatter: Formatter) -> None:
    if homework.greedy_fails and homework.exercise != "viterbi":
        raise HMMError(Message("--greedy-fails needs --kind viterbi."))
    try:
        if folder.exists() and not folder.is_dir():
            raise HMMError(Message("“{name}” is a file, not a folder.", name=folder.name))
        taken = homework.files_in_the_way(folder)
    except OSError as error:
        message = Message("“{name}” could not be saved: {reason}.", name=folder.name, reason=error.strerror)
        raise HMMError(message) from error
    if taken and not overwrite:
        raise HMMError(
            Message(
                "“{name}” exists already. Choose another folder, or give --overwrite.", name=folder / taken[0]
            )
        )

    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise HMMError(diagnosis(str(error), needs_display=False)) from error
    from hmmstudio.figures.homework_pdf import homework_files

    _application = QApplication(["hmmstudio"])
    with progress_bar(_("Exporting…")) as show:
        for item in homework_files(homework, formatter):
            write_folder(folder, item) if isinstance(item, dict) else show(item)
    print(
        _(
            "Wrote the questions, the answers and the variants ({count}) to {folder}.",
            count=homework.count,
            folder=folder,
        )
    )
