"""What every panel is: a body, a title, and tools for its title bar."""

from typing import ClassVar

from PySide6.QtWidgets import QBoxLayout, QWidget

from hmmstudio.gui.state import AppState
from hmmstudio.i18n import Message
from hmmstudio.teaching.stories import StoryName


class Panel(QWidget):
    # Saved arrangements know a panel by its key.
    key: ClassVar[str]
    title: ClassVar[Message]
    # The animation that the transport drives once this panel is clicked.
    story: StoryName | None = None
    # Whether it shows results, which a draft leaves behind.
    shows_results: ClassVar[bool] = True

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.tools: list[QWidget] = []
        self.body = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)
        self.body.setContentsMargins(2, 0, 2, 5)
        self.body.setSpacing(0)
        self.setMinimumHeight(110)
