"""Models and algorithms. Nothing here needs Qt."""

from hmmstudio.core.backward import Backward, backward
from hmmstudio.core.baum_welch import Fit, Iteration, baum_welch, fit
from hmmstudio.core.categorical import Categorical
from hmmstudio.core.encoding import Encoded, encode
from hmmstudio.core.errors import HMMError, ImpossibleSequence
from hmmstudio.core.forward import Forward, forward
from hmmstudio.core.guess import random_guess
from hmmstudio.core.kernels import is_instant, warm_up
from hmmstudio.core.likelihood import log_likelihood
from hmmstudio.core.matching import match_states
from hmmstudio.core.model import HMM
from hmmstudio.core.posterior import posterior
from hmmstudio.core.sampling import Sample, sample
from hmmstudio.core.viterbi import BestPath, ViterbiTrellis, viterbi, viterbi_trellis

__all__ = [
    "HMM",
    "Backward",
    "BestPath",
    "Categorical",
    "Encoded",
    "Fit",
    "Forward",
    "HMMError",
    "ImpossibleSequence",
    "Iteration",
    "Sample",
    "ViterbiTrellis",
    "backward",
    "baum_welch",
    "encode",
    "fit",
    "forward",
    "is_instant",
    "log_likelihood",
    "match_states",
    "posterior",
    "random_guess",
    "sample",
    "viterbi",
    "viterbi_trellis",
    "warm_up",
]
