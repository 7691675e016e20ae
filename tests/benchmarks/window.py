"""Times the real window: `python -m tests.benchmarks.window [lambda_virus.fa]`. It needs a display."""

import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from hmmstudio.document import edit_sequences, edit_structure
from hmmstudio.gui.gestures import ValueDrag
from hmmstudio.teaching.refs import parameter

SIZES = [(3, 3), (8, 33), (20, 300), (2, 50_000)]
VIEWS = [
    "forward",
    "backward",
    "posterior",
    "paths",
    "forecast",
    "viterbi",
    "own",
    "decoders",
    "sampler",
    "frequencies",
]
FRAMES = 60

FIRST_PAINT = """
import os, sys
from PySide6.QtCore import QStandardPaths
QStandardPaths.setTestModeEnabled(True)
from hmmstudio.figures.trellis import TrellisFigure
paint = TrellisFigure.paint
TrellisFigure.paint = lambda *arguments: (paint(*arguments), os._exit(0))
from hmmstudio.cli import main
sys.argv = ["hmmstudio"]
main()
"""
BARE_WINDOW = """
import os
from PySide6.QtWidgets import QApplication
import pyqtgraph
application = QApplication([])
class Plot(pyqtgraph.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
plot = Plot()
plot.show()
application.exec()
"""


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def launch_time(script):
    return min(seconds(lambda: subprocess.run([sys.executable, "-c", script], check=True)) for _ in range(5))


def frame_times(user, key):
    """The median frame while playing and while a value is dragged, with every open panel repainting."""
    state = user.state
    user.window.area.show_panel(key)
    user.wait_for_jobs()
    middle = state.playback.step_count // 2

    def play(frame):
        state.playback.seek(middle + frame / 20)
        QApplication.processEvents()

    def drag(frame):
        gesture.turn(frame % 20 + 1, QApplication.keyboardModifiers())
        QApplication.processEvents()
        while state.jobs.is_busy:
            QApplication.processEvents()
            time.sleep(0.0005)

    playing = statistics.median(seconds(lambda frame=frame: play(frame)) for frame in range(FRAMES))
    gesture = ValueDrag(state, parameter("emission", 0, 0))
    dragging = statistics.median(seconds(lambda frame=frame: drag(frame)) for frame in range(FRAMES // 4))
    gesture.cancel()
    return f"{playing * 1000:.0f} / {dragging * 1000:.0f}"


def learn_genome(user, fasta):
    user.state.history.stack.setClean()
    user.window.files.open("example:dna")
    user.import_file(fasta)
    user.keys("Ctrl+5")
    user.state.training.revise(stops_early=False)
    user.panel("learning").limit.setValue(50)
    user.wait_for_jobs()
    beats = [time.perf_counter()]
    pulse = QTimer(interval=1)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    user.click(user.panel("learning").start_button)
    user.wait_until(lambda: not user.state.training.is_running)
    beats.append(time.perf_counter())
    assert user.state.shown_iteration.index == 50
    stall = max(later - earlier for earlier, later in pairwise(beats))
    print(f"50 updates on {fasta.name}: {beats[-1] - beats[0]:.2f} s, longest stall {stall * 1000:.0f} ms")


def main():
    print(
        f"First trellis: {launch_time(FIRST_PAINT):.2f} s; an empty pyqtgraph window: {launch_time(BARE_WINDOW):.2f} s"
    )
    application = QApplication(["hmmstudio-benchmarks"])
    QStandardPaths.setTestModeEnabled(True)
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        from tests.gui.user import User

        user = User("three-boxes")
        user.window.resize(1920, 1040)
        user.window.after_launch()
        time.sleep(0.5)
        user.settle()
        user.wait_for_jobs()
        for fasta in sys.argv[1:]:
            learn_genome(user, Path(fasta))
        print("| Milliseconds, playing / dragging |", " | ".join(VIEWS), "|")
        for n_states, length in SIZES:
            document = edit_structure.new_model(n_states, 4, "random", seed=2)
            sample = edit_sequences.draw_sample(document.parameters.model, length, 2)
            user.state.history.stack.setClean()
            user.window.files.start(edit_sequences.add_sequences(document, [sample]))
            print(
                f"| N={n_states}, T={length:,} |",
                " | ".join(frame_times(user, key) for key in VIEWS),
                "|",
                flush=True,
            )
        user.leave()
    application.quit()


if __name__ == "__main__":
    main()
