"""A copy of unsaved work on disk, and finding the copies that dead processes left behind."""

import json
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from hmmstudio.core import HMMError
from hmmstudio.document import reading, writing
from hmmstudio.document.document import Document
from hmmstudio.document.text_files import read_text, write_text
from hmmstudio.gui.jobs import Job
from hmmstudio.gui.state import AppState

_DELAY_MILLISECONDS = 1000
_SUFFIX = ".autosave"


def _folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)) / "autosave"


class Slot:
    """One window's copy: a line naming the document, then its text. A lock shows that its window lives."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        # Stale when its process is gone, and never through age alone.
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, document: Document, source: str) -> None:
        write_text(self.path, json.dumps(source) + "\n" + writing.to_text(document))

    def read(self) -> tuple[Document, str]:
        source, _newline, text = read_text(self.path, "utf-8").partition("\n")
        return reading.from_text(text).document, str(json.loads(source))

    def delete(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


def orphans() -> Iterator[tuple[Slot, Document, str]]:
    """Each comes claimed, so that a second window does not offer it too. A damaged one is passed over."""
    for slot in map(Slot, sorted(_folder().glob("*" + _SUFFIX))):
        if slot.claim():
            try:
                yield slot, *slot.read()
            except ValueError:
                slot.release()


class Autosave(QObject):
    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self.source = ""
        self._slot = Slot(_folder() / (uuid.uuid4().hex + _SUFFIX))
        self._job: Job[None] | None = None
        self._has_failed = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.save_now)
        state.history.changed.connect(self._schedule)
        state.history.stack.cleanChanged.connect(self._schedule)

    def _schedule(self) -> None:
        # Not restarted by each edit, or steady work would never be saved.
        if not self._timer.isActive():
            self._timer.start()

    def save_now(self) -> None:
        if not self._state.history.is_modified:
            self.clear()
            return
        if self._job is not None and not self._job.is_finished:
            self._schedule()
            return
        document, source = self._state.history.document, self.source

        def work() -> Iterator[None]:
            with suppress(OSError):
                _folder().mkdir(parents=True, exist_ok=True)
            self._slot.claim()
            try:
                self._slot.write(document, source)
            except HMMError:
                # Said once. Saying it after every edit would only be in the way.
                if not self._has_failed:
                    self._has_failed = True
                    raise
            yield

        self._job = self._state.jobs.start(work, lambda _nothing: None)

    def take_over(self, slot: Slot) -> None:
        """Carry on in the slot that restored work came from, so that it is never without a copy."""
        self.clear()
        self._slot = slot

    def clear(self) -> None:
        self._timer.stop()
        if self._job is not None:
            self._job.wait()
        self._slot.delete()
