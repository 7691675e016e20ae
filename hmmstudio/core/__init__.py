"""Models and algorithms. Nothing here needs Qt."""

from hmmstudio.core.arrays import Amounts
from hmmstudio.core.backward import Backward, backward
from hmmstudio.core.baum_welch import Fit, Iteration, baum_welch, fit
from hmmstudio.core.best_paths import RankedPath, best_paths
from hmmstudio.core.categorical import Categorical
from hmmstudio.core.chain import MOST_UNFOLDED_STATES, MarkovChain, Unfolded, unfold
from hmmstudio.core.chain_classes import ChainClass
from hmmstudio.core.chain_counting import CountedChain, OrderFit, compare_orders, count_chain, encode_states
from hmmstudio.core.chain_facts import (
    ChainFacts,
    chain_facts,
    mean_first_passage,
    passage_times,
    stationary_distributions,
)
from hmmstudio.core.chain_steps import ChainSteps, chain_steps
from hmmstudio.core.counting import Counts, count, expected_counts
from hmmstudio.core.emission import Emission, Kind, emission_of
from hmmstudio.core.encoding import Encoded, encode
from hmmstudio.core.enumeration import MOST_PATHS, AllPaths, all_paths
from hmmstudio.core.errors import HMMError, ImpossibleSequence
from hmmstudio.core.evolution import distributions, transition_power
from hmmstudio.core.forecast import Forecast, forecast
from hmmstudio.core.forward import Forward, forward
from hmmstudio.core.gaussian import Gaussian
from hmmstudio.core.guess import blank_model, random_guess
from hmmstudio.core.histories import MOST_HISTORY_ENTRIES, MOST_ORDER, Histories, History
from hmmstudio.core.kernels import is_instant, warm_up
from hmmstudio.core.likeliest import LikeliestObservations, likeliest_observations
from hmmstudio.core.likelihood import log_likelihood
from hmmstudio.core.locks import Fixed, Free, free_entries, n_parameters
from hmmstudio.core.matching import match_states
from hmmstudio.core.model import HMM, MOST_SECOND_ORDER_STATES
from hmmstudio.core.pairs import Pairs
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
    "MOST_HISTORY_ENTRIES",
    "MOST_ORDER",
    "MOST_PATHS",
    "MOST_SECOND_ORDER_STATES",
    "MOST_UNFOLDED_STATES",
    "AllPaths",
    "Amounts",
    "Backward",
    "BestPath",
    "Categorical",
    "ChainClass",
    "ChainFacts",
    "ChainSteps",
    "CountedChain",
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
    "Histories",
    "History",
    "ImpossibleSequence",
    "Iteration",
    "Kind",
    "LikeliestObservations",
    "MarkovChain",
    "OrderFit",
    "Pairs",
    "PathScore",
    "PerStepPath",
    "Poisson",
    "RankedPath",
    "Sample",
    "Search",
    "SizeFit",
    "Smoothed",
    "Unfolded",
    "Update",
    "ViterbiTrellis",
    "all_paths",
    "backward",
    "baum_welch",
    "best_of_restarts",
    "best_paths",
    "blank_model",
    "chain_facts",
    "chain_steps",
    "compare_orders",
    "compare_sizes",
    "count",
    "count_chain",
    "distributions",
    "emission_of",
    "encode",
    "encode_states",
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
    "mean_first_passage",
    "n_parameters",
    "passage_times",
    "posterior",
    "posterior_path",
    "random_guess",
    "reestimate",
    "sample",
    "score_path",
    "smooth",
    "stationary_distributions",
    "transition_power",
    "twin_states",
    "unfold",
    "viterbi",
    "viterbi_training",
    "viterbi_trellis",
    "warm_up",
]
