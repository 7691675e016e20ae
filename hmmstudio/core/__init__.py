"""Models and algorithms. Nothing here needs Qt."""

from hmmstudio.core.backward import Backward, backward
from hmmstudio.core.baum_welch import Fit, Iteration, baum_welch, fit
from hmmstudio.core.best_paths import RankedPath, best_paths
from hmmstudio.core.categorical import Categorical
from hmmstudio.core.encoding import Encoded, encode
from hmmstudio.core.enumeration import MOST_PATHS, AllPaths, all_paths
from hmmstudio.core.errors import HMMError, ImpossibleSequence
from hmmstudio.core.forecast import Forecast, forecast
from hmmstudio.core.forward import Forward, forward
from hmmstudio.core.guess import random_guess
from hmmstudio.core.kernels import is_instant, warm_up
from hmmstudio.core.likeliest import LikeliestObservations, likeliest_observations
from hmmstudio.core.likelihood import log_likelihood
from hmmstudio.core.matching import match_states
from hmmstudio.core.model import HMM
from hmmstudio.core.paths import PerStepPath
from hmmstudio.core.posterior import posterior
from hmmstudio.core.sampling import Sample, sample
from hmmstudio.core.scoring import PathScore, score_path
from hmmstudio.core.smoothing import Smoothed, posterior_path, smooth
from hmmstudio.core.viterbi import BestPath, ViterbiTrellis, greedy_path, viterbi, viterbi_trellis

__all__ = [
    "HMM",
    "MOST_PATHS",
    "AllPaths",
    "Backward",
    "BestPath",
    "Categorical",
    "Encoded",
    "Fit",
    "Forecast",
    "Forward",
    "HMMError",
    "ImpossibleSequence",
    "Iteration",
    "LikeliestObservations",
    "PathScore",
    "PerStepPath",
    "RankedPath",
    "Sample",
    "Smoothed",
    "ViterbiTrellis",
    "all_paths",
    "backward",
    "baum_welch",
    "best_paths",
    "encode",
    "fit",
    "forecast",
    "forward",
    "greedy_path",
    "is_instant",
    "likeliest_observations",
    "log_likelihood",
    "match_states",
    "posterior",
    "posterior_path",
    "random_guess",
    "sample",
    "score_path",
    "smooth",
    "viterbi",
    "viterbi_trellis",
    "warm_up",
]
