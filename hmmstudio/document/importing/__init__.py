"""Sequences from tables, FASTA, text and tagged text. The app and the commands share this."""

from hmmstudio.document.importing.options import (
    NO_COLUMN,
    Choices,
    ChooseColumn,
    EmptyRows,
    Format,
    Imported,
    ImportOptions,
    Preview,
    TokenRule,
)
from hmmstudio.document.importing.previewing import import_file, preview, release

__all__ = [
    "NO_COLUMN",
    "Choices",
    "ChooseColumn",
    "EmptyRows",
    "Format",
    "ImportOptions",
    "Imported",
    "Preview",
    "TokenRule",
    "import_file",
    "preview",
    "release",
]
