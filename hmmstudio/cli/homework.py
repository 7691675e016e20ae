"""`hmmstudio homework`: a variant for each student, with questions and answers, and with no display."""

from pathlib import Path

from hmmstudio.cli.offscreen import start_offscreen
from hmmstudio.cli.output import progress_bar
from hmmstudio.core import HMMError
from hmmstudio.document.homework import Homework, write_folder
from hmmstudio.document.text_files import not_saved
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
        raise not_saved(folder, error) from error
    if taken and not overwrite:
        raise HMMError(
            Message(
                "“{name}” exists already. Choose another folder, or give --overwrite.", name=folder / taken[0]
            )
        )

    _application = start_offscreen()
    from hmmstudio.figures.homework_pdf import homework_files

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
