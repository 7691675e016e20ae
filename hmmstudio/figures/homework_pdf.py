"""All the files of a homework: the documents, the printed questions and the worked answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from hmmstudio.document.document import Document
from hmmstudio.document.homework import ANSWERS, QUESTIONS, Homework
from hmmstudio.document.writing import to_text
from hmmstudio.figures.scene import Scene
from hmmstudio.figures.solution_pdf import booklet
from hmmstudio.figures.theme import LIGHT
from hmmstudio.i18n import _
from hmmstudio.teaching.numbers import Formatter
from hmmstudio.teaching.practice import Practice
from hmmstudio.teaching.practice.papers import answer_paper, question_paper
from hmmstudio.teaching.results import Results
from hmmstudio.teaching.solution_blocks import Solution

_Paper = Callable[[Results, Practice, Formatter, str], Solution]


def homework_files(homework: Homework, formatter: Formatter) -> Iterator[float | dict[str, bytes]]:
    """Yields the share that is done, and last each file's name and content. A `QApplication` must exist."""
    documents, files = [], {}
    for number, document in enumerate(homework.variants(), 1):
        documents.append(document)
        files[homework.file_name(number)] = to_text(document).encode()
        yield 0.1 * number / homework.count
    formatter = replace(formatter, mode="plain", asked=None)
    questions = _parts(
        documents, question_paper, formatter, lambda k: _("Homework, variant {number}", number=k)
    )
    answers = _parts(documents, answer_paper, formatter, lambda k: _("Answers to variant {number}", number=k))
    for name, title, parts, before, share in (
        (QUESTIONS, _("Homework"), questions, 0.1, 0.1),
        (ANSWERS, _("Homework answers"), answers, 0.2, 0.8),
    ):
        for item in booklet(title, parts):
            if isinstance(item, bytes):
                files[name] = item
            else:
                yield before + share * item / homework.count
    yield files


def _parts(
    documents: Sequence[Document], paper: _Paper, formatter: Formatter, title: Callable[[int], str]
) -> Iterator[tuple[Solution, Scene]]:
    for number, document in enumerate(documents, 1):
        results = document.results(document.sequences[0])
        assert results is not None
        assert document.practice is not None
        yield paper(results, document.practice, formatter, title(number)), Scene(document, LIGHT, formatter)
