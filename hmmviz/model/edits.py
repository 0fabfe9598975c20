"""Changes to a model's shape. Each returns a new, valid model or raises a ModelError."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress, count
from string import ascii_lowercase
from typing import Any, Literal

import numpy as np

from hmmviz.model.errors import ModelError
from hmmviz.model.limits import check_names
from hmmviz.model.models import HMM, MarkovChain, Model, as_hmm
from hmmviz.model.rows import Row, normalised, rebalanced, shared_out

Kind = Literal["emitting", "silent", "end"]
KINDS: tuple[Kind, ...] = ("emitting", "silent", "end")
ZERO = Fraction(0)
ONE = Fraction(1)
# A random row is in hundredths up to this width, and then in thousandths.
WIDEST_IN_HUNDREDTHS = 20
# A row that has lost a cell keeps exact fractions up to this denominator, and otherwise gets short decimals.
LARGEST_DENOMINATOR = 200
CHANCE_OF_NEW_END = Fraction(1, 10)
CHANCE_OF_OWN_NAME = Fraction(4, 5)


def new_model(states: int, symbols: int, seed: int | None = None) -> Model:
    """Uniform, or random if there is a seed. With no symbols it is a plain chain."""
    check_names(range(states), range(symbols))
    random = np.random.default_rng(seed)

    def rows(height: int, width: int) -> list[Row]:
        return [_uniform(width)] * height if seed is None else _random_rows(random, height, width)

    names = _numbered("S", states)
    [initial] = rows(1, states)
    transitions = rows(states, states)
    if not symbols:
        return MarkovChain(names, initial, transitions)
    alphabet = ascii_lowercase[:symbols] if symbols <= len(ascii_lowercase) else _numbered("v", symbols)
    return HMM(names, alphabet, initial, transitions, rows(states, symbols))


def _random_rows(random: np.random.Generator, height: int, width: int) -> list[Row]:
    """Short decimals, none of them 0."""
    parts = 100 if width <= WIDEST_IN_HUNDREDTHS else 1000
    proportions = random.dirichlet(np.ones(width), height)
    shares = 1 + random.multinomial(parts - width, proportions)
    return [[Fraction(share, parts) for share in row] for row in shares.tolist()]


def kind_of(model: Model, state: int) -> Kind:
    hmm = as_hmm(model)
    if hmm.is_end[state]:
        return "end"
    return "silent" if hmm.is_silent[state] else "emitting"


def add_state(model: Model) -> Model:
    """Nothing leads to the new state yet, so every result stays as it was."""
    states = (*model.states, _unused_name("S", model.states))
    check_names(states)
    parts = _parts(model)
    parts["initial"].append(ZERO)
    for row in parts["transitions"]:
        row.append(ZERO)
    parts["transitions"].append(_uniform(len(states)))
    if "emissions" in parts:
        parts["emissions"].append(_uniform(len(model.alphabet)))
    return model.replace(states=states, **parts)


def remove_state(model: Model, state: int) -> Model:
    if len(model.states) == 1:
        raise ModelError("A model needs at least one state.")
    emitting = _without(_other_emitting_states(as_hmm(model), state), state)
    if not any(emitting):
        raise ModelError("A model needs at least one emitting state.")
    parts = {name: _without(table, state) for name, table in _parts(model).items()}
    parts["initial"] = _refilled(parts["initial"], model.initial[state], emitting)
    parts["transitions"] = [_refilled(_without(row, state), row[state], emitting) for row in parts["transitions"]]
    return model.replace(states=_without(model.states, state), **parts)


def add_symbol(model: HMM) -> HMM:
    symbols = (*model.symbols, _unused_name("v", model.symbols))
    check_names((), symbols)
    rows = [[*row, ZERO] for row in model.tables["emissions"].rows()]
    return model.replace(symbols=symbols, emissions=rows)


def remove_symbol(model: HMM, symbol: int) -> HMM:
    if len(model.symbols) == 1:
        raise ModelError("A model needs at least one symbol.")
    any_symbol = [ONE] * (len(model.symbols) - 1)
    rows = [_refilled(_without(row, symbol), row[symbol], any_symbol) for row in model.tables["emissions"].rows()]
    return model.replace(symbols=_without(model.symbols, symbol), emissions=rows)


def rename(model: Model, which: Literal["states", "symbols"], position: int, name: str) -> Model:
    names = list(getattr(model, which))
    names[position] = name
    check_names([name])
    return model.replace(**{str(which): names})


def set_kind(model: HMM, state: int, kind: Kind) -> HMM:
    """Make a state emitting, silent or an end. If nothing led to a new end, every emitting state now does."""
    if kind == kind_of(model, state):
        return model
    others = _other_emitting_states(model, state)
    if kind != "emitting" and not any(others):
        raise ModelError("A model needs at least one emitting state.")
    parts = _parts(model)
    symbols = len(model.symbols)
    parts["emissions"][state] = _uniform(symbols) if kind == "emitting" else [ZERO] * symbols
    moves = parts["transitions"]
    if kind == "end":
        moves[state] = [ZERO] * len(moves)
        if not any(row[state] for row in moves):
            for source in compress(range(len(moves)), others):
                moves[source] = rebalanced(moves[source], {state: CHANCE_OF_NEW_END})
    elif model.is_end[state]:
        moves[state] = shared_out(ONE, others)
    elif kind == "silent":
        loop = moves[state][state]
        moves[state][state] = ZERO
        moves[state] = _refilled(moves[state], loop, others)
    return model.replace(**parts)


def add_emissions(chain: Model) -> HMM:
    """An HMM in which each state mostly emits its own name, so that the chain's sequence still reads."""
    size = len(chain.states)
    own = CHANCE_OF_OWN_NAME if size > 1 else ONE
    rows = [rebalanced(_uniform(size), {state: own}) for state in range(size)]
    return HMM(chain.states, chain.states, chain.tables["initial"], chain.tables["transitions"], rows)


def _parts(model: Model) -> dict[str, Any]:
    return {name: table.row(0) if name == "initial" else table.rows() for name, table in model.tables.items()}


def _other_emitting_states(model: HMM, state: int) -> Row:
    """As weights: 1 for each of them, and 0 for the rest."""
    return [ZERO if other == state or is_silent else ONE for other, is_silent in enumerate(model.is_silent)]


def _uniform(size: int) -> Row:
    return [Fraction(1, size)] * size


def _without(items: Sequence[Any], position: int) -> list[Any]:
    return [*items[:position], *items[position + 1 :]]


def _refilled(row: Row, lost: Fraction | float, fallback: Row) -> Row:
    """A row that has lost a cell, back at a sum of 1."""
    if not lost:
        return row
    exact = normalised(row if any(row) else fallback)
    is_short = all(value.denominator <= LARGEST_DENOMINATOR for value in exact)
    return exact if is_short else shared_out(ONE, exact)


def _numbered(stem: str, how_many: int) -> list[str]:
    return [f"{stem}{number + 1}" for number in range(how_many)]


def _unused_name(stem: str, taken: Sequence[str]) -> str:
    names = (f"{stem}{number}" for number in count(len(taken) + 1))
    return next(name for name in names if name not in taken)
