"""What the commands share in reading a data file and in telling of it."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hmmstudio.core import HMMError
from hmmstudio.document.document import Document
from hmmstudio.document.first_import import FirstImport, import_first
from hmmstudio.document.importing import ChooseColumn, Imported, TokenRule, import_file
from hmmstudio.document.kinds import EmissionKind
from hmmstudio.i18n import Message


@dataclass(frozen=True)
class DataFile:
    path: Path
    tokens: TokenRule | None = None
    encoding: str | None = None
    column: str | None = None
    labels: str | None = None

    def read(self, document: Document) -> Imported:
        with _naming_the_option():
            return import_file(self.path, document, self.tokens, self.encoding, self.column, self.labels)

    def read_first(self, kind: EmissionKind | None) -> FirstImport:
        with _naming_the_option():
            return import_first(self.path, kind, self.tokens, self.encoding, self.column, self.labels)


@contextmanager
def _naming_the_option() -> Iterator[None]:
    try:
        yield
    except ChooseColumn as error:
        raise HMMError(Message("{problem} Choose one with --column.", problem=error.message)) from error


def print_notes(notes: Iterable[Message]) -> None:
    for note in notes:
        print(f"hmmstudio: {note}", file=sys.stderr)
