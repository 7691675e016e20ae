"""Every story that is told of a model and a sequence, and who explains which number."""

from collections.abc import Callable
from typing import Literal, get_args

from hmmstudio.teaching.all_paths import AllPathsStory
from hmmstudio.teaching.backward import BackwardStory
from hmmstudio.teaching.beliefs import BeliefsStory
from hmmstudio.teaching.concepts import ConceptsStory
from hmmstudio.teaching.counting import CountingStory
from hmmstudio.teaching.decoders import DecodersStory
from hmmstudio.teaching.densities import explain_density
from hmmstudio.teaching.forward import ForwardStory
from hmmstudio.teaching.frequencies import FrequenciesStory
from hmmstudio.teaching.learning import LearningStory
from hmmstudio.teaching.own_path import OwnPathStory
from hmmstudio.teaching.parameters import explain_parameter
from hmmstudio.teaching.paths import explain_path
from hmmstudio.teaching.posterior import PosteriorStory
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.results import Results
from hmmstudio.teaching.rivals import RivalsStory
from hmmstudio.teaching.sampling import SamplingStory
from hmmstudio.teaching.steps import Step
from hmmstudio.teaching.story import Options, SequenceStory, Story
from hmmstudio.teaching.values import Values
from hmmstudio.teaching.viterbi import ViterbiStory

StoryName = Literal[
    "forward", "backward", "posterior", "paths", "forecast", "rivals",
    "viterbi", "own", "decoders", "sampling", "frequencies", "concepts", "learning", "counting", "inside",
]  # fmt: skip

# Where two explain the same number, the first is asked.
STORIES: dict[StoryName, type[SequenceStory]] = {
    "forward": ForwardStory,
    "backward": BackwardStory,
    "posterior": PosteriorStory,
    "paths": AllPathsStory,
    "forecast": BeliefsStory,
    "rivals": RivalsStory,
    "viterbi": ViterbiStory,
    "own": OwnPathStory,
    "decoders": DecodersStory,
    "sampling": SamplingStory,
    "frequencies": FrequenciesStory,
    "concepts": ConceptsStory,
}
# The story that each animated panel tells.
STORY_OF: dict[str, StoryName] = {
    "sampler" if name == "sampling" else name: name for name in get_args(StoryName)
}


def kind_of(name: StoryName) -> type[Story]:
    return LearningStory if name == "learning" else STORIES.get(name, CountingStory)


def explain(
    ref: Ref, results: Results, options: Options, story_of: Callable[[StoryName], Story | None]
) -> Step | None:
    if ref.is_parameter:
        return explain_parameter(results, ref) if results.holds(ref) else None
    if ref.packed_path or ref.quantity == "density":
        values = Values(results, options.formatter.mode_among(("plain", "log")))
        return explain_path(values, ref) if ref.packed_path else explain_density(values, ref)
    story = next((story_of(name) for name, kind in STORIES.items() if ref.quantity in kind.explains), None)
    return story.explain(ref) if story else None
