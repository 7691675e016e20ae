"""What the importer is told, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from hmmstudio.core import HMMError
from hmmstudio.document.kinds import EmissionKind
from hmmstudio.document.sequences import NamedSequence
from hmmstudio.document.unseen import UnseenRule
from hmmstudio.i18n import Message

# "text" is one sequence, and "lines" has one to a line. "tagged" is word/TAG.
Format = Literal["table", "xlsx", "text", "lines", "fasta", "conllu", "tagged", "segmented"]
TokenRule = Literal["characters", "letters", "words"]
EmptyRows = Literal["skip", "missing", "break"]

NO_COLUMN = ""


@dataclass(frozen=True)
class ImportOptions:
    """None means guess. A column goes by its heading, or by its number from 1."""

    format: Format | None = None
    encoding: str | None = None
    sheet: str | None = None
    header: bool | None = None
    column: str | None = None
    # The column of true states. NO_COLUMN also sets aside the tags of a tagged file.
    labels: str | None = None
    ids: str | None = None
    # Stays None where the text is read as a paste would be.
    tokens: TokenRule | None = None
    empty_rows: EmptyRows | None = None
    # Only for a document with no model, since a model has a kind of its own.
    kind: EmissionKind | None = None
    # For a test file, where a label that the model lacks is a mistake to count and no reason to refuse.
    allow_new_labels: bool = False


@dataclass(frozen=True)
class Choices:
    """The values that each option can take for this file. Empty where the option does not apply."""

    formats: tuple[Format, ...] = ()
    encodings: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    header: tuple[bool, ...] = ()
    columns: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    tokens: tuple[TokenRule, ...] = ()
    empty_rows: tuple[EmptyRows, ...] = ()
    kinds: tuple[EmissionKind, ...] = ()


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Imported(NamedTuple):
    sequences: list[NamedSequence]
    notes: list[Message]


class ChooseColumn(HMMError):
    """Several of the table's columns could hold the observations."""

    def __init__(self, message: Message, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = list(columns)


@dataclass(eq=False)
class Preview:
    """Filled in as the reading goes, so that after an error it holds all that was settled before."""

    options: ImportOptions
    choices: Choices = Choices()
    # The first rows, to show. Text has no headings, and a line to a cell.
    headings: tuple[str, ...] = ()
    rows: list[Row] = field(default_factory=list)
    sequences: list[NamedSequence] = field(default_factory=list)
    kind: EmissionKind = "categorical"
    # The rule that a model counted from this file should have.
    unseen: UnseenRule | None = None
    notes: list[Message] = field(default_factory=list)
    error: Message | None = None
    # The first symbol that the model lacks. It is imported all the same, since the app offers repairs.
    unknown: Message | None = None
    # Set where the column of observations was only picked from among these.
    candidates: tuple[str, ...] = ()

    @property
    def is_labelled(self) -> bool:
        return any(sequence.states is not None for sequence in self.sequences)

    @property
    def summary(self) -> Message:
        if self.error:
            return self.error
        return Message(
            "Sequences: {sequences:,}. Steps: {steps:,}. Distinct observations: {distinct:,}. Missing: {missing:,}.",
            sequences=len(self.sequences),
            steps=sum(map(len, self.sequences)),
            distinct=len({name for each in self.sequences for name in each.observations.vocabulary}),
            missing=sum(int((each.observations.codes < 0).sum()) for each in self.sequences),
        )

    def require(self) -> Imported:
        """For callers with nobody to look the guesses over."""
        if self.candidates:
            message = Message(
                "This table has several columns: {names}.", names=", ".join(self.headings)[:200]
            )
            raise ChooseColumn(message, self.candidates)
        if self.error:
            raise HMMError(self.error)
        return Imported(self.sequences, self.notes)
