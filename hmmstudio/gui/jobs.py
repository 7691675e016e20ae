"""Slow work, run as a generator on a worker thread."""

import gc
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from hmmstudio import core

Item = TypeVar("Item")

_kernel_lock = threading.Lock()
_kernels_loaded = threading.Event()


def load_kernels() -> None:
    """For worker threads. Compiling would hold the GIL for seconds, so another process fills the cache."""
    with _kernel_lock:
        if not _kernels_loaded.is_set():
            command = [sys.executable, "-P", "-c", "from hmmstudio import core; core.warm_up()"]
            subprocess.run(command, check=False, capture_output=True)
            core.warm_up()
            _kernels_loaded.set()


class Job(Generic[Item]):
    """Delivers its latest item on the GUI thread, skipping those that the window had no time for."""

    def __init__(self, on_item: Callable[[Item], None], on_end: Callable[[], None] | None) -> None:
        self.on_item, self.on_end = on_item, on_end
        self.on_error: Callable[[core.HMMError], None] | None = None
        self.latest: list[Item] = []
        self.error: Exception | None = None
        self.is_cancelled = False
        self.is_finished = False
        self.thread: threading.Thread | None = None

    def cancel(self) -> None:
        """Nothing more is delivered. The thread stops at its next item."""
        self.is_cancelled = True

    def wait(self) -> None:
        if self.thread is not None:
            self.thread.join()


class Jobs(QObject):
    failed = Signal(object)
    _woken = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: list[Job[Any]] = []
        self._woken.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    def start(
        self,
        work: Callable[[], Iterable[Item]],
        on_item: Callable[[Item], None],
        on_end: Callable[[], None] | None = None,
        on_error: Callable[[core.HMMError], None] | None = None,
    ) -> Job[Item]:
        job = Job(on_item, on_end)
        job.on_error = on_error
        # A collection on the worker thread could destroy Qt objects that belong to this one.
        gc.disable()
        self._running.append(job)
        job.thread = threading.Thread(target=self._run, args=(job, work), daemon=True)
        job.thread.start()
        return job

    def compute(
        self, work: Callable[[], Item], on_done: Callable[[Item], None], n_states: int, length: int
    ) -> None:
        """One call into the core: here and now if that is instant, and otherwise on a thread."""

        def with_kernels() -> Iterable[Item]:
            load_kernels()
            yield work()

        if not core.is_instant(n_states, length):
            self.start(with_kernels, on_done)
            return
        try:
            result = work()
        except core.HMMError as error:
            self.failed.emit(error)
        else:
            on_done(result)

    def _run(self, job: Job[Item], work: Callable[[], Iterable[Item]]) -> None:
        try:
            for item in work():
                if job.is_cancelled:
                    break
                job.latest.append(item)
                if len(job.latest) == 1:
                    self._woken.emit()
        except Exception as error:  # handed to the GUI thread, which shows or raises it
            job.error = error
        job.is_finished = True
        if job in self._running:
            self._woken.emit()

    def _deliver(self) -> None:
        # A callback may open a message box, whose loop delivers the other jobs.
        for job in (job for job in list(self._running) if job in self._running):
            is_finished, items = job.is_finished, []
            while job.latest:
                items.append(job.latest.pop(0))
            if is_finished:
                self._running.remove(job)
                if not self._running:
                    gc.enable()
            if items and not job.is_cancelled:
                job.on_item(items[-1])
            if is_finished and not job.is_cancelled:
                if job.on_end is not None:
                    job.on_end()
                if isinstance(job.error, core.HMMError):
                    (job.on_error or self.failed.emit)(job.error)
                elif job.error is not None:
                    raise job.error

    def poll(self) -> None:
        """Wait a moment, and deliver what has come."""
        if self._running and (thread := self._running[0].thread) is not None:
            thread.join(0.005)
        self._deliver()

    def finish(self) -> None:
        """Wait for everything, as an export must."""
        while self._running:
            self._running[0].wait()
            self._deliver()

    def shut_down(self) -> None:
        running, self._running = self._running, []
        for job in running:
            job.cancel()
        for job in running:
            # One that is waiting for a compile in another process has nothing to finish.
            if job.thread is not None:
                job.thread.join(timeout=2)
        gc.enable()
