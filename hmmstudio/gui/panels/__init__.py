"""The dockable panels. They never call each other; each watches the app state."""

from hmmstudio.gui.panels.graph import GraphPanel
from hmmstudio.gui.panels.learning import LearningPanel
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.panels.parameters import ParametersPanel
from hmmstudio.gui.panels.sampler import SamplerPanel
from hmmstudio.gui.panels.trellis import ForwardPanel, ViterbiPanel
from hmmstudio.gui.panels.working import WorkingPanel

PANELS: tuple[type[Panel], ...] = (
    GraphPanel,
    ParametersPanel,
    SamplerPanel,
    ForwardPanel,
    ViterbiPanel,
    LearningPanel,
    WorkingPanel,
)
