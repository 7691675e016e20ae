"""The errors that bad input raises."""

from hmmstudio.i18n import Message


class HMMError(ValueError):
    """Bad input. The message names the place and the cause, and is translated when shown."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
