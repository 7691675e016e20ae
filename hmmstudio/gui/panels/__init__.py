"""The dockable panels. They never call each other; each watches the app state."""

from hmmstudio.gui.panels.frequencies import FrequenciesPanel
from hmmstudio.gui.panels.graph import GraphPanel
from hmmstudio.gui.panels.learning import LearningPanel
from hmmstudio.gui.panels.own_path import OwnPathPanel
from hmmstudio.gui.panels.panel import Panel
from hmmstudio.gui.panels.parameters import ParametersPanel
from hmmstudio.gui.panels.paths import AllPathsPanel, BestPathsPanel
from hmmstudio.gui.panels.rivals import RivalsPanel
from hmmstudio.gui.panels.sampler import SamplerPanel
from hmmstudio.gui.panels.tables import TablesPanel
from hmmstudio.gui.panels.tracks import DecodersPanel, ForecastPanel
from hmmstudio.gui.panels.trellis import BackwardPanel, ForwardPanel, PosteriorPanel, ViterbiPanel
from hmmstudio.gui.panels.working import WorkingPanel

PANELS: tuple[type[Panel], ...] = (
    GraphPanel,
    ParametersPanel,
    SamplerPanel,
    FrequenciesPanel,
    ForwardPanel,
    BackwardPanel,
    PosteriorPanel,
    AllPathsPanel,
    ForecastPanel,
    RivalsPanel,
    ViterbiPanel,
    OwnPathPanel,
    DecodersPanel,
    BestPathsPanel,
    TablesPanel,
    LearningPanel,
    WorkingPanel,
)
