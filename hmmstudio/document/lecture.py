"""The built-in lecture, in the language in force."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from hmmstudio import core
from hmmstudio.document import edit_paths, edit_sequences
from hmmstudio.document.document import Document, Parameters, SavedScene
from hmmstudio.document.sequences import NamedSequence, Tokens
from hmmstudio.document.setting import Columns, Setting
from hmmstudio.i18n import _
from hmmstudio.teaching.practice import Practice
from hmmstudio.teaching.refs import Ref
from hmmstudio.teaching.timeline import Address

# Seeds whose five draws move about and show both colours.
_OPEN_SEED, _CURTAINED_SEED = 12, 7
_DRAWS_TO_LEARN_FROM = 2000


def _scene(title: str, notes: str, document: Document, panels: Columns, **setting: Any) -> SavedScene:
    return SavedScene(title, notes, document, Setting(panels=panels, **setting))


def _sampled(document: Document, length: int, seed: int) -> Document:
    assert document.parameters.model is not None
    return replace(document, sequences=(edit_sequences.draw_sample(document.parameters.model, length, seed),))


def _chains(weather: Document, meals: Document, cycle: Document) -> list[SavedScene]:
    steps = NamedSequence(edit_sequences.default_name(0), Tokens.of("aab" * 20))
    return [
        _scene(
            _("A Markov chain: tomorrow depends on today alone"),
            _(
                "Each row of A gives the chances of the next state. So the probability of a whole sequence is "
                "the chance of its start, times one factor for each move."
            ),
            weather,
            (("graph",), ("sequence", "working")),
            story="sequence",
        ),
        _scene(
            _("The distribution settles"),
            _(
                "Follow all the probability at once: each step multiplies it by A. "
                "Whatever the start, it approaches 5/11 and 6/11, the one distribution that A leaves as it is."
            ),
            meals,
            (("graph",), ("spread", "working")),
            story="spread",
            step="column",
            span=6,
        ),
        _scene(
            _("One long walk finds the same shares"),
            _("The steps are not independent, and the law of large numbers holds all the same."),
            meals,
            (("graph",), ("hops",)),
            story="hops",
            plays=True,
        ),
        _scene(
            _("With a period, it never settles"),
            _("A return is possible only at fixed intervals, so the probability keeps going round."),
            cycle,
            (("graph",), ("spread",)),
            story="spread",
            plays=True,
        ),
        _scene(
            _("What a memory of one step cannot say"),
            _(
                "The data are aab, over and over. After one a, order 1 can only toss a coin. "
                "Order 2 knows whether it was the first a or the second. A hidden state is another way to remember."
            ),
            replace(meals, sequences=(steps,)),
            (("orders",),),
            orders=2,
        ),
    ]


def _the_model(three: Document, four: Document) -> list[SavedScene]:
    return [
        _scene(
            _("Boxes and balls: how a sequence comes about"),
            _(
                "Pick a box by π, draw a ball by B, write down its colour, put it back, and move on by A. "
                "Press PageDown for each step. The boxes are the hidden states and the colours are the observations."
            ),
            _sampled(four, 5, _OPEN_SEED),
            (("sampler",),),
            story="sampling",
        ),
        _scene(
            _("Behind a curtain, only the balls are seen"),
            _(
                "This is what makes the model hidden. Ask the class to guess the boxes from the colours, "
                "then press H to lift the curtain."
            ),
            _sampled(four, 5, _CURTAINED_SEED),
            (("sampler",),),
            story="sampling",
            curtain=True,
            plays=True,
        ),
        _scene(
            _("In the long run, frequencies approach A and B"),
            _(
                "A probability is a promise about many draws. If the boxes could be seen, "
                "counting would be enough to recover the model."
            ),
            three,
            (("frequencies",),),
            story="frequencies",
            plays=True,
        ),
        _scene(
            _("The five parts of an HMM"),
            _(
                "Two sets and three tables. The sets are usually taken for granted, so a model is written "
                "λ = (A, B, π). Each row of A and of B sums to 1, and so does π."
            ),
            three,
            (("graph", "parameters"), ("concepts",)),
            story="concepts",
            last=Address("parts", 0, 4),
        ),
        _scene(
            _("Two assumptions"),
            _(
                "Every arrow in the diagram is a dependence, and every missing arrow is an assumption. "
                "These two are why the algorithms that follow can work one column at a time."
            ),
            three,
            (("concepts",),),
            story="concepts",
            first=Address("markov", 2),
            last=Address("output", 2),
        ),
        _scene(
            _("Three problems"),
            _(
                "The rest of the lecture takes these in turn, on three boxes and the observations red, white, red."
            ),
            three,
            (("concepts",),),
            story="concepts",
            first=Address("problems", 0, 0),
        ),
    ]


def _evaluation(three: Document) -> list[SavedScene]:
    return [
        _scene(
            _("The probability of one path"),
            _(
                "If the boxes were known, the probability would be a plain product: "
                "one factor for each move and one for each ball."
            ),
            edit_paths.type_path(three, 0, "3 2 1"),
            (("own", "working"),),
            story="own",
        ),
        _scene(
            _("The direct method: add up all paths"),
            _(
                "The boxes are not known, so add over every path. Here there are 27. "
                "With 100 observations there would be about 5×10⁴⁷."
            ),
            three,
            (("paths", "working"),),
            story="paths",
            first=Address("list", 0, 0),
            last=Address("list", 0, 26),
            plays=True,
        ),
        _scene(
            _("Paths that meet can merge"),
            _(
                "Paths in the same box at the same time have the same future. "
                "So add their pasts once, and carry one number on. That number is α."
            ),
            three,
            (("paths", "working"),),
            story="paths",
            first=Address("first", 0, 0),
            step="column",
        ),
        _scene(
            _("The forward algorithm"),
            _(
                "Each cell sums the ways in, then multiplies by the chance of the observation. "
                "Press A to ask the class."
            ),
            three,
            (("forward", "working"),),
            story="forward",
            first=Address("first", 0, 0),
            last=Address("recursion", 1, 2, 3),
        ),
        _scene(
            _("Your turn: the last column"),
            _("Each value is asked first, and the next click shows it. The answer is P(O | λ) = 0.130218."),
            three,
            (("forward", "working"),),
            story="forward",
            first=Address("recursion", 1, 2, 3),
            asks=True,
        ),
        _scene(
            _("What if? Drag a number"),
            _("Drag any probability in the table, and watch the trellis follow. Ctrl+Z puts it back."),
            three,
            (("forward", "parameters"),),
        ),
        _scene(
            _("The backward algorithm"),
            _(
                "The same trellis from the other end. "
                "β is the chance of what is still to come, and the answer is the same."
            ),
            three,
            (("backward", "working"),),
            story="backward",
            first=Address("last", 2, 2),
        ),
        _scene(
            _("Smoothing: α meets β"),
            _("α times β is the probability of all the paths through one cell. Its share of the whole is γ."),
            three,
            (("posterior", "working"),),
            story="posterior",
            first=Address("meeting", 0, 2),
            last=Address("edges", 0, 8),
            step="column",
        ),
        _scene(
            _("Hindsight changes the picture"),
            _(
                "Filtering uses the past, and smoothing uses everything. They agree at the last step. "
                "Beyond it, the forecast drifts towards the long-run average."
            ),
            three,
            (("forecast",),),
            story="forecast",
            step="column",
            horizon=2,
        ),
    ]


def _decoding(three: Document, four: Document) -> list[SavedScene]:
    return [
        _scene(
            _("The Viterbi algorithm"),
            _(
                "Forward with a maximum in place of the sum. Each cell remembers its best way in as ψ, "
                "and the path is read backwards from the best last cell."
            ),
            three,
            (("viterbi", "working"),),
            story="viterbi",
            first=Address("first", 0, 2),
        ),
        _scene(
            _("Why greedy fails"),
            _(
                "The largest δ of each column gives 3, 2, 3. Box 2 leads at t = 2, but it leads on poorly. "
                "Viterbi waits until the end, and finds 3, 3, 3, which is about twice as likely."
            ),
            three,
            (("viterbi", "decoders"),),
        ),
        _scene(
            _("The best states need not make a path"),
            _(
                "On four boxes, the likeliest box of each step gives 4, 4, 3, 2, 4. "
                "But A has no move from box 2 to box 4."
            ),
            four,
            (("decoders",),),
        ),
    ]


def _learning(days: Document, two: Document, quakes: Document) -> list[SavedScene]:
    def guessing(document: Document, lean: float) -> Document:
        rows = [[lean, round(1 - lean, 2)], [round(1 - lean, 2), lean]]
        guess = core.HMM([0.5, 0.5], rows, core.Categorical(rows, two.symbols), two.states)
        return replace(document, parameters=Parameters.of_model(guess))

    def with_truth(scene: SavedScene) -> SavedScene:
        return replace(scene, rivals=((_("the true model"), replace(two, sequences=())),))

    drawn = _sampled(two, _DRAWS_TO_LEARN_FROM, 0)
    few = NamedSequence("", Tokens.of(two.symbols[k] for k in (0, 0, 1, 1, 0)))
    return [
        _scene(
            _("With the states known, learning is counting"),
            _(
                "Tally each start, each move and each observation. Then divide every row by its total. "
                "What was never seen gets a probability of 0, unless every count is given a little extra."
            ),
            days,
            (("counting", "working"),),
            story="counting",
            plays=True,
        ),
        _scene(
            _("With the states hidden, the counts are soft"),
            _(
                "Guess a model. By γ, each ball is shared out among the boxes, and by ξ each move. "
                "Dividing these counts gives a better model. That is one update of Baum-Welch."
            ),
            replace(guessing(two, 0.7), sequences=(replace(few, name=edit_sequences.default_name(0)),)),
            (("inside", "working"),),
            story="inside",
        ),
        with_truth(
            _scene(
                _("Baum-Welch: learning from the balls alone"),
                _(
                    "2,000 balls were drawn from two boxes whose chances of red are 0.9 and 0.2. From a vague guess, "
                    "each update counts moves and balls weighted by γ and ξ. The likelihood never falls."
                ),
                guessing(drawn, 0.6),
                (("graph",), ("learning",)),
                story="learning",
                updates=40,
                plays=True,
            )
        ),
        with_truth(
            _scene(
                _("A bad start: two boxes that are alike stay alike"),
                _(
                    "Every value starts at 0.5, so γ is 0.5 everywhere and both boxes get the same counts. "
                    "Baum-Welch only climbs from where it stands. Try several random starts, and keep the best."
                ),
                guessing(drawn, 0.5),
                (("graph",), ("learning", "diagnosis")),
                story="learning",
                updates=10,
                plays=True,
            )
        ),
        _scene(
            _("Observations can be numbers"),
            _(
                "The yearly counts of major earthquakes are too spread out for one Poisson rate. "
                "Two states, calm and active, explain them. Nothing changes but the formula for B."
            ),
            quakes,
            (("graph", "histogram"), ("learning",)),
            story="learning",
            updates=15,
            plays=True,
        ),
    ]


def _practice(three: Document) -> SavedScene:
    working = ("0.1", "0.16", "0.28", "0.083", "0.1104", "0.0606")
    answers = {Ref("alpha", *divmod(k, 3)): text for k, text in enumerate(working)}
    return _scene(
        _("Spot the mistake"),
        _(
            "One cell of this working is wrong. In the Practice workspace, "
            "the studio checks your own working in the same way."
        ),
        replace(three, practice=Practice("forward", answers=answers)),
        (("parameters",), ("answers", "feedback")),
    )


def _tagging(tagger: Document) -> SavedScene:
    return _scene(
        _("A real use: tagging a sentence"),
        _(
            "The states are the labels and the observations are the words. "
            "The model was counted from labelled sentences. "
            "Viterbi settles each ambiguous word by its neighbours."
        ),
        replace(tagger, sequences=tagger.sequences[:1]),
        (("viterbi",),),
        story="viterbi",
        plays=True,
    )


def built_in_lecture(example: Callable[[str], Document]) -> Document:
    three, four = map(example, ("three-boxes", "four-boxes"))
    learning = _learning(*map(example, ("labelled-days", "two-boxes", "earthquakes")))
    chains = _chains(*map(example, ("rabiner-weather", "two-meals", "periodic")))
    return replace(
        three,
        scenes=(
            *chains,
            *_the_model(three, four),
            *_evaluation(three),
            *_decoding(three, four),
            _practice(three),
            *learning,
            _tagging(example("tagging")),
        ),
    )
