"""What every figure paints from, besides its own story."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from PySide6.QtGui import QColor

from hmmstudio.document.document import Document
from hmmstudio.figures.theme import Theme
from hmmstudio.teaching.numbers import Formatter
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.steps import Step


@dataclass(frozen=True)
class Scene:
    document: Document
    theme: Theme
    formatter: Formatter = field(default_factory=Formatter)
    # The step being explained, and how many of its terms have appeared.
    step: Step | None = None
    terms_shown: float = math.inf
    # The number under the mouse, in whichever panel.
    pointed: Ref | None = None
    # The cell whose paths are listed.
    cell: Ref | None = None

    @property
    def subject(self) -> Ref | None:
        return self.step.subject if self.step else None

    @property
    def routes(self) -> list[Ref]:
        """The whole path to pick out, if there is one. The mouse comes first."""
        return [ref for ref in (self.pointed, self.subject) if ref and ref.packed_path][:1]

    @cached_property
    def state_colours(self) -> list[QColor]:
        return [self.theme.colour(name) for name in self.document.state_colours]

    @cached_property
    def lit(self) -> set[Ref]:
        """The numbers to light up: those of the step so far, and the one pointed at."""
        refs = self.step.uses(self.terms_shown) if self.step else set()
        return refs | {self.pointed} if self.pointed else refs

    def state_colour(self, state: int) -> QColor:
        return self.theme.colour(self.document.state_colours[state])

    def symbol_colour(self, symbol: int) -> QColor:
        return self.theme.ball(self.document.symbol_colours[symbol])
