"""Pure edits of the states and symbols: add, remove, reorder, rename, recolour, move, change kind."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import Literal

import numpy as np

from hmmstudio.core import HMM, HMMError
from hmmstudio.document import starting_values
from hmmstudio.document.colours import STATE_COLOURS, SYMBOL_COLOURS, completed, named_colour
from hmmstudio.document.document import Document, Parameters, Point
from hmmstudio.document.kinds import EmissionKind
from hmmstudio.document.limits import check_length, check_shape
from hmmstudio.document.rows import Row, normalised
from hmmstudio.document.sequences import Tokens
from hmmstudio.i18n import Message, _
from hmmstudio.teaching.refs import TABLES, Ref

Kind = Literal["state", "symbol"]
Structure = Literal["uniform", "random", "sticky", "left-to-right"]

# The distance between neighbouring states, in the units of a document's positions.
NODE_SPACING = 240.0


def names_of(document: Document, kind: Kind) -> tuple[str, ...]:
    return document.states if kind == "state" else document.symbols


def fresh_names(name: Callable[[int], str], taken: Collection[str], wanted: int) -> list[str]:
    used = set(taken)
    return list(islice((name(k) for k in count(len(taken) + 1) if name(k) not in used), wanted))


def _state_name(number: int) -> str:
    return _("State {number}", number=number)


def _symbol_name(number: int) -> str:
    return f"v{number}"


def is_placeholder(symbol: str) -> bool:
    """A placeholder keeps its number when the columns around it are removed or reordered."""
    return re.fullmatch(r"v\d+", symbol) is not None


def has_placeholder_symbols(document: Document) -> bool:
    """Whether the user has yet to name any symbol."""
    return not document.parameters.is_numeric and all(map(is_placeholder, document.symbols))


def _moved_locks(locks: frozenset[Ref], kind: Kind, sources: Sequence[int | None]) -> frozenset[Ref]:
    places = {source: k for k, source in enumerate(sources)}

    def moved(ref: Ref) -> Ref:
        by_row = kind == "state" and ref.table != "start"
        by_column = (kind == "symbol") == (ref.table == "emission")
        return ref._replace(
            i=places.get(ref.i, -1) if by_row else ref.i, j=places.get(ref.j, -1) if by_column else ref.j
        )

    return frozenset(ref for ref in map(moved, locks) if min(ref.i, ref.j) >= 0)


def _emission_for(old: Parameters, sources: list[int | None]) -> tuple[Row, ...]:
    rows = list(old.emission)
    for _new in range(sources.count(None)):
        rows.append(
            starting_values.row_beyond(old.kind, rows) if old.is_numeric else Row.uniform(len(old.symbols))
        )
    fresh = iter(rows[len(old.emission) :])
    return tuple(next(fresh) if source is None else rows[source] for source in sources)


def _with_states(document: Document, sources: list[int | None]) -> Document:
    """Each new state is an old one, or a fresh one that loops on itself."""
    old = document.parameters
    check_shape(len(sources), len(old.symbols))
    check_length(max(map(len, document.sequences), default=0), len(sources))
    fresh = iter(fresh_names(_state_name, old.states, sources.count(None)))
    states = tuple(next(fresh) if source is None else old.states[source] for source in sources)
    # A uniform π is nobody's typing, so it may as well stay uniform.
    is_uniform = len(set(old.start[0].cells)) <= 1 and not old.start[0].is_draft
    start = Row.uniform(len(states)) if is_uniform and None in sources else old.start[0].with_columns(sources)
    transition = tuple(
        Row.certain(i, len(states)) if source is None else old.transition[source].with_columns(sources, i)
        for i, source in enumerate(sources)
    )
    colours = [None if source is None else document.state_colours[source] for source in sources]
    document = replace(
        document,
        parameters=Parameters(
            states, old.symbols, (start,), transition, _emission_for(old, sources), old.kind
        ),
        locks=_moved_locks(document.locks, "state", sources),
        state_colours=completed(colours, STATE_COLOURS),
        positions=_positions_for(document.positions, sources),
    )
    return _rename_in_sequences(document, "state", dict.fromkeys(set(old.states) - set(states)))


def _positions_for(
    positions: tuple[Point, ...] | None, sources: list[int | None]
) -> tuple[Point, ...] | None:
    if not positions or not sources:
        return None
    right, y = max(positions)
    beyond = ((right + NODE_SPACING * k, y) for k in count(1))
    return tuple(next(beyond) if source is None else positions[source] for source in sources)


def _with_symbols(document: Document, sources: list[int | None], new_names: Sequence[str] = ()) -> Document:
    old = document.parameters
    if old.is_numeric:
        raise HMMError(Message("This model observes numbers, so it has no symbols."))
    check_shape(len(old.states), len(sources))
    fresh = iter(new_names or fresh_names(_symbol_name, old.symbols, sources.count(None)))
    symbols = tuple(next(fresh) if source is None else old.symbols[source] for source in sources)
    colours = [
        named_colour(symbol) if source is None else document.symbol_colours[source]
        for symbol, source in zip(symbols, sources, strict=True)
    ]
    emission = tuple(row.with_columns(sources) for row in old.emission)
    document = replace(
        document,
        parameters=replace(old, symbols=symbols, emission=emission),
        symbol_colours=completed(colours, SYMBOL_COLOURS),
        locks=_moved_locks(document.locks, "symbol", sources),
    )
    return _rename_in_sequences(document, "symbol", dict.fromkeys(set(old.symbols) - set(symbols)))


def _rename_in_sequences(document: Document, kind: Kind, names: Mapping[str, str | None]) -> Document:
    """A name mapped to None becomes a missing step."""
    if not names:
        return document
    if kind == "state":
        sequences = (s.with_paths(lambda states: states.renamed(names)) for s in document.sequences)
        return replace(document, sequences=tuple(sequences))
    sequences = (replace(s, observations=s.observations.renamed(names)) for s in document.sequences)
    # 红 stays an alias of red only while the symbol is called one or the other.
    aliases = {alias: symbol for alias, symbol in document.aliases.items() if symbol not in names}
    aliases |= {old: new for old, new in names.items() if new and document.aliases.get(new) == old}
    return replace(document, sequences=tuple(sequences), aliases=aliases)


def rearrange(document: Document, kind: Kind, sources: Iterable[int | None]) -> Document:
    """Each new state or symbol is the old one at that index, or a fresh one for None."""
    order = list(sources)
    if order == list(range(len(names_of(document, kind)))):
        return document
    return _with_states(document, order) if kind == "state" else _with_symbols(document, order)


def resize(document: Document, n_states: int, n_symbols: int) -> Document:
    """Grow or shrink at the end. A numeric model has no symbols, however many are asked for."""
    n_symbols = 0 if document.parameters.is_numeric else n_symbols
    check_shape(n_states, n_symbols)
    sizes: dict[Kind, int] = {"symbol": n_symbols, "state": n_states}
    for kind, size in sizes.items():
        present = len(names_of(document, kind))
        document = rearrange(document, kind, (k if k < present else None for k in range(size)))
    return document


def add_state(document: Document, positions: tuple[Point, ...] | None = None) -> Document:
    """`positions`, if given, places every state, the new one last."""
    document = resize(document, len(document.states) + 1, len(document.symbols) or 2)
    return document if positions is None else move_states(document, positions)


def add_symbols(document: Document, names: Sequence[str] = ()) -> Document:
    """New symbols start at probability 0, so no typed number changes. With no names, adds one."""
    _check_names([*document.symbols, *names])
    return _with_symbols(document, [*range(len(document.symbols)), *[None] * (len(names) or 1)], names)


def remove(document: Document, kind: Kind, indices: Collection[int]) -> Document:
    kept = [k for k in range(len(names_of(document, kind))) if k not in indices]
    if kind == "symbol" and not kept and document.states:
        raise HMMError(Message("A model needs at least one symbol."))
    return rearrange(document, kind, kept)


def reorder(document: Document, kind: Kind, index: int, destination: int) -> Document:
    order = list(range(len(names_of(document, kind))))
    order.insert(destination, order.pop(index))
    return rearrange(document, kind, order)


def _check_names(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if not name:
            raise HMMError(Message("A name cannot be empty."))
        if name in seen:
            raise HMMError(Message("The name “{name}” is already taken.", name=name))
        seen.add(name)


def rename(document: Document, kind: Kind, names: Mapping[int, str]) -> Document:
    """Sequences follow, and a symbol newly named after a colour takes that colour."""
    old = names_of(document, kind)
    new = tuple(" ".join(names[k].split()) if k in names else name for k, name in enumerate(old))
    if new == old:
        return document
    _check_names(new)
    changed = {before: after for before, after in zip(old, new, strict=True) if before != after}
    if kind == "state":
        document = replace(document, parameters=replace(document.parameters, states=new))
    else:
        colours = tuple(
            (named_colour(name) if old[k] in changed else None) or document.symbol_colours[k]
            for k, name in enumerate(new)
        )
        document = replace(
            document, parameters=replace(document.parameters, symbols=new), symbol_colours=colours
        )
    return _rename_in_sequences(document, kind, changed)


def recolour(document: Document, kind: Kind, index: int, colour: str) -> Document:
    old = document.state_colours if kind == "state" else document.symbol_colours
    new = (*old[:index], colour, *old[index + 1 :])
    if new == old:
        return document
    return replace(document, state_colours=new) if kind == "state" else replace(document, symbol_colours=new)


def move_states(document: Document, positions: Iterable[Point]) -> Document:
    rounded = tuple((float(round(x)), float(round(y))) for x, y in positions) or None
    return document if rounded == document.positions else replace(document, positions=rounded)


def _with_emission(
    document: Document, kind: EmissionKind, symbols: tuple[str, ...], rows: tuple[Row, ...]
) -> Document:
    """Unlike removing symbols, this leaves the sequences as they are."""
    old = document.parameters
    check_shape(len(old.states), len(symbols))
    colours = dict(zip(old.symbols, document.symbol_colours, strict=True))
    is_alike = (kind, symbols) == (old.kind, old.symbols)
    kept = set(symbols)
    return replace(
        document,
        parameters=replace(old, kind=kind, symbols=symbols, emission=rows),
        symbol_colours=completed(
            [colours.get(name) or named_colour(name) for name in symbols], SYMBOL_COLOURS
        ),
        aliases={alias: symbol for alias, symbol in document.aliases.items() if symbol in kept},
        locks=frozenset(ref for ref in document.locks if is_alike or ref.table != "emission"),
    )


def change_kind(document: Document, kind: EmissionKind) -> Document:
    """Only B changes. It starts from the sequences, where they suit the new kind."""
    if kind == document.parameters.kind:
        return document
    n_states = len(document.states)
    if kind != "categorical":
        return _with_emission(
            document, kind, (), starting_values.numeric_rows(kind, n_states, document.sequences)
        )
    symbols = starting_values.few_symbols(document.sequences) or tuple(fresh_names(_symbol_name, (), 2))
    return _with_emission(document, kind, symbols, starting_values.leaning_rows(n_states, len(symbols)))


def with_model(document: Document, model: HMM) -> Document:
    """Put in a fitted model. Each of its states is the old one of that name, or else the next one left.

    With another number of states, the locks and the arrangement go. So do the true states and paths that
    name a lost state, since what was left of them would mislead.
    """
    new, places = Parameters.of_model(model), {name: k for k, name in enumerate(document.states)}
    if len(new.states) != len(places):

        def if_whole(states: Tokens) -> Tokens:
            return Tokens.missing(len(states)) if states.unknown_to(new.states) else states

        sequences = tuple(sequence.with_paths(if_whole) for sequence in document.sequences)
        document = replace(document, sequences=sequences, locks=frozenset(), positions=None)
    left = (k for name, k in places.items() if name not in new.states)
    document = rearrange(
        document, "state", [places[name] if name in places else next(left, None) for name in new.states]
    )
    renamed = {old: name for old, name in zip(document.states, new.states, strict=True) if old != name}
    document = _rename_in_sequences(document, "state", renamed)
    parameters = _as_written(new, document.parameters)
    return replace(_with_emission(document, new.kind, new.symbols, new.emission), parameters=parameters)


def _as_written(new: Parameters, old: Parameters) -> Parameters:
    """A cell that learning left alone stays the fraction that it was typed as."""
    for table in TABLES:
        rows = {
            i: replace(
                row, cells=tuple(a if a == b else b for a, b in zip(before.cells, row.cells, strict=True))
            )
            for i, (before, row) in enumerate(zip(old.rows(table), new.rows(table), strict=True))
            if len(before.cells) == len(row.cells)
        }
        new = new.with_rows(table, rows)
    return new


def new_model(
    n_states: int, n_symbols: int, structure: Structure, seed: int = 0, kind: EmissionKind = "categorical"
) -> Document:
    if kind != "categorical":
        return change_kind(new_model(n_states, 1, structure, seed), kind)
    document = resize(Document(), n_states, n_symbols)
    random = np.random.default_rng(seed)

    def random_row(size: int) -> Row:
        """Short decimals with no zeros, fit for working by hand."""
        parts = 10 ** len(str(2 * size))
        counts = 1 + random.multinomial(parts - size, random.dirichlet(np.ones(size)))
        return Row(tuple((counts / parts).tolist()))

    def transition_row(i: int) -> Row:
        weights = {
            "sticky": [4 * (n_states - 1) if j == i else 1 for j in range(n_states)],
            "left-to-right": [int(j in (i, i + 1)) for j in range(n_states)],
        }.get(structure, [0] * n_states)
        return random_row(n_states) if structure == "random" else Row(normalised(tuple(map(float, weights))))

    document = document.with_rows("transition", {i: transition_row(i) for i in range(n_states)})
    if structure == "random":
        document = document.with_rows("start", {0: random_row(n_states)})
        document = document.with_rows("emission", {i: random_row(n_symbols) for i in range(n_states)})
    if structure == "left-to-right":
        document = document.with_rows("start", {0: Row.certain(0, n_states)})
    return document


def loss_on_removing(document: Document, symbols: Sequence[str]) -> Message | None:
    """What the sequences would lose with these symbols."""
    uses = sum(
        int((sequence.observations.positions_in(symbols) >= 0).sum()) for sequence in document.sequences
    )
    if not uses:
        return None
    return Message(
        "Without “{symbols}”, the steps that hold it become missing observations ({count:,} in all).",
        symbols=", ".join(symbols)[:60],
        count=uses,
    )
