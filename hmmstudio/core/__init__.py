"""Models and algorithms. Nothing here needs Qt."""

from hmmstudio.core.backward import Backward, backward
from hmmstudio.core.baum_welch import Fit, Iteration, baum_welch, fit
from hmmstudio.core.best_paths import RankedPath, best_paths
from hmmstudio.core.categorical import Categorical
from hmmstudio.core.counting import Counts, count, expected_counts
from hmmstudio.core.emission import Emission, Kind, emission_of
from hmmstudio.core.encoding import Encoded, encode
from hmmstudio.core.enumeration import MOST_PATHS, AllPaths, all_paths
from hmmstudio.core.errors import HMMError, ImpossibleSequence
from hmmstudio.core.forecast import Forecast, forecast
from hmmstudio.core.forward import Forward, forward
from hmmstudio.core.gaussian import Gaussian
from hmmstudio.core.guess import blank_model, random_guess
from hmmstudio.core.kernels import is_instant, warm_up
from hmmstudio.core.likeliest import LikeliestObservations, likeliest_observations
from hmmstudio.core.likelihood import log_likelihood
from hmmstudio.core.locks import Fixed, Free, free_entries, n_parameters
from hmmstudio.core.matching import match_states
from hmmstudio.core.model import HMM
from hmmstudio.core.paths import PerStepPath
from hmmstudio.core.poisson import Poisson
from hmmstudio.core.posterior import posterior
from hmmstudio.core.reestimation import Update, reestimate
from hmmstudio.core.restarts import Search, best_of_restarts
from hmmstudio.core.sampling import Sample, sample
from hmmstudio.core.scoring import PathScore, score_path
from hmmstudio.core.sizes import SizeFit, compare_sizes
from hmmstudio.core.smoothing import Smoothed, posterior_path, smooth
from hmmstudio.core.symmetry import twin_states
from hmmstudio.core.viterbi import BestPath, ViterbiTrellis, greedy_path, viterbi, viterbi_trellis
from hmmstudio.core.viterbi_training import viterbi_training

__all__ = [
    "HMM",
    "MOST_PATHS",
    "AllPaths",
    "Backward",
    "BestPath",
    "Categorical",
    "Counts",
    "Emission",
    "Encoded",
    "Fit",
    "Fixed",
    "Forecast",
    "Forward",
    "Free",
    "Gaussian",
    "HMMError",
    "ImpossibleSequence",
    "Iteration",
    "Kind",
    "LikeliestObservations",
    "PathScore",
    "PerStepPath",
    "Poisson",
    "RankedPath",
    "Sample",
    "Search",
    "SizeFit",
    "Smoothed",
    "Update",
    "ViterbiTrellis",
    "all_paths",
    "backward",
    "baum_welch",
    "best_of_restarts",
    "best_paths",
    "blank_model",
    "compare_sizes",
    "count",
    "emission_of",
    "encode",
    "expected_counts",
    "fit",
    "forecast",
    "forward",
    "free_entries",
    "greedy_path",
    "is_instant",
    "likeliest_observations",
    "log_likelihood",
    "match_states",
    "n_parameters",
    "posterior",
    "posterior_path",
    "random_guess",
    "reestimate",
    "sample",
    "score_path",
    "smooth",
    "twin_states",
    "viterbi",
    "viterbi_training",
    "viterbi_trellis",
    "warm_up",
]
