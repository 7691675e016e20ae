"""What the commands share in reading a data file and in telling of it."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hmmstudio.core import HMMError
from hmmstudio.document.document import Document
from hmmstudio.document.importing import ChooseColumn, Imported, ImportOptions, Preview, preview, release
from hmmstudio.i18n import Message


@dataclass(frozen=True)
class DataFile:
    path: Path
    options: ImportOptions

    def look(self, document: Document) -> Preview:
        """A command has nobody to correct a guess, so a doubt is an error."""
        found = preview(self.path, document, self.options)
        release()
        try:
            found.require()
        except ChooseColumn as error:
            raise self.error(Message("{problem} Choose one with --column.", problem=error.message)) from error
        except HMMError as error:
            raise self.error(error.message) from error
        return found

    def read(self, document: Document) -> Imported:
        found = self.look(document)
        if found.unknown:
            raise self.error(found.unknown)
        return found.require()

    def about(self, problem: Message) -> Message:
        return Message("{file}: {problem}", file=self.path.name, problem=problem)

    def error(self, problem: Message) -> HMMError:
        return HMMError(self.about(problem))


def print_notes(notes: Iterable[Message]) -> None:
    for note in notes:
        print(f"hmmstudio: {note}", file=sys.stderr)
