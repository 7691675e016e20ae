"""The named arrangements of panels."""

from dataclasses import dataclass

from hmmstudio.i18n import Message

# Panels, by key, that take turns in one place. The first is there to begin with.
Place = tuple[str, ...]


@dataclass(frozen=True)
class Workspace:
    title: Message
    # Two columns, each from top to bottom.
    left: tuple[Place, ...]
    right: tuple[Place, ...]
    left_share: float = 0.36

    @property
    def places(self) -> tuple[Place, ...]:
        return self.left + self.right

    def place_of(self, key: str) -> Place:
        return next((place for place in self.places if key in place), ())


WORKSPACES = {
    "model": Workspace(
        Message("Model"), (("graph",), ("parameters", "working")), (("sampler", "frequencies"),), 0.42
    ),
    "evaluate": Workspace(
        Message("Evaluate"),
        (("graph",), ("parameters", "tables", "ranking")),
        (("forward", "backward", "posterior", "paths", "forecast", "rivals"), ("working",)),
    ),
    "decode": Workspace(
        Message("Decode"),
        (("graph",), ("decoders", "ranking", "tables", "parameters")),
        (("viterbi", "own"), ("working",)),
    ),
    "learn": Workspace(Message("Learn"), (("graph",), ("parameters",)), (("learning",), ("working",))),
}
FIRST_WORKSPACE = "evaluate"
