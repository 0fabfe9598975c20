"""Changes to a model's shape. Each returns a new, valid model or raises a ModelError."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from string import ascii_lowercase
from typing import Any, Literal

import numpy as np

from hmmviz.model.errors import ModelError
from hmmviz.model.limits import check_names
from hmmviz.model.models import HMM, MarkovChain, Model, as_hmm
from hmmviz.model.rows import Row, normalised, rebalanced, shared_out

Kind = Literal["emitting", "silent", "end"]
KINDS: tuple[Kind, ...] = ("emitting", "silent", "end")
ZERO, ONE = Fraction(0), Fraction(1)


def new_model(states: int, symbols: int, seed: int | None = None) -> Model:
    """Uniform, or random if there is a seed. With no symbols it is a plain chain."""
    check_names(range(states), range(symbols))
    random = np.random.default_rng(seed)

    def rows(height: int, width: int) -> list[Row]:
        if seed is None:
            return [_uniform(width)] * height
        parts = 100 if width <= 20 else 1000
        shares = 1 + random.multinomial(parts - width, random.dirichlet(np.ones(width), height))
        return [[Fraction(share, parts) for share in row] for row in shares.tolist()]

    names = [f"S{number + 1}" for number in range(states)]
    if not symbols:
        return MarkovChain(names, rows(1, states)[0], rows(states, states))
    alphabet = ascii_lowercase[:symbols] if symbols <= 26 else [f"v{number + 1}" for number in range(symbols)]
    return HMM(names, alphabet, rows(1, states)[0], rows(states, states), rows(states, symbols))


def kind_of(model: Model, state: int) -> Kind:
    hmm = as_hmm(model)
    return "end" if hmm.is_end[state] else "silent" if hmm.is_silent[state] else "emitting"


def add_state(model: Model) -> Model:
    """Nothing leads to the new state yet, so every result stays as it was."""
    states = (*model.states, _unused_name("S", model.states))
    check_names(states)
    parts = _parts(model)
    parts["initial"].append(ZERO)
    parts["transitions"] = [*([*row, ZERO] for row in parts["transitions"]), _uniform(len(states))]
    if "emissions" in parts:
        parts["emissions"].append(_uniform(len(model.alphabet)))
    return model.replace(states=states, **parts)


def remove_state(model: Model, state: int) -> Model:
    if len(model.states) == 1:
        raise ModelError("A model needs at least one state.")
    parts = {name: _without(table, state) for name, table in _parts(model).items()}
    is_silent, is_end = (_without(flags.tolist(), state) for flags in (as_hmm(model).is_silent, as_hmm(model).is_end))
    emitting = [Fraction(not silent) for silent in is_silent]
    if not any(emitting):
        raise ModelError("A model needs at least one emitting state.")
    parts["initial"] = _refilled(parts["initial"], model.initial[state], emitting)
    parts["transitions"] = [
        _without(row, state) if end else _refilled(_without(row, state), row[state], emitting)
        for row, end in zip(parts["transitions"], is_end)
    ]
    return model.replace(states=_without(model.states, state), **parts)


def add_symbol(model: HMM) -> HMM:
    symbols = (*model.symbols, _unused_name("v", model.symbols))
    check_names((), symbols)
    return model.replace(symbols=symbols, emissions=[[*row, ZERO] for row in model.tables["emissions"].rows()])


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
    parts, size = _parts(model), len(model.states)
    moves = parts["transitions"]
    others = [Fraction(other != state and not model.is_silent[other]) for other in range(size)]
    if kind != "emitting" and not any(others):
        raise ModelError("A model needs at least one emitting state.")
    parts["emissions"][state] = _uniform(len(model.symbols)) if kind == "emitting" else [ZERO] * len(model.symbols)
    if kind == "end":
        moves[state] = [ZERO] * size
        if not any(row[state] for row in moves):
            for source in (source for source in range(size) if others[source]):
                moves[source] = rebalanced(moves[source], {state: Fraction(1, 10)})
    elif model.is_end[state]:
        moves[state] = shared_out(ONE, others)
    elif kind == "silent":
        loop, moves[state][state] = moves[state][state], ZERO
        moves[state] = _refilled(moves[state], loop, others)
    return model.replace(**parts)


def add_emissions(chain: Model) -> HMM:
    """An HMM in which each state mostly emits its own name, so that the chain's sequence still reads."""
    size = len(chain.states)
    rows = [rebalanced(_uniform(size), {state: Fraction(4, 5) if size > 1 else ONE}) for state in range(size)]
    return HMM(chain.states, chain.states, chain.tables["initial"], chain.tables["transitions"], rows)


def _parts(model: Model) -> dict[str, Any]:
    return {name: table.row(0) if name == "initial" else table.rows() for name, table in model.tables.items()}


def _uniform(size: int) -> Row:
    return [Fraction(1, size)] * size


def _without(items: Sequence[Any], position: int) -> list[Any]:
    return [*items[:position], *items[position + 1 :]]


def _refilled(row: Row, lost: Fraction | float, fallback: Row) -> Row:
    """A row that has lost a cell, back at a sum of 1."""
    if not lost:
        return row
    exact = normalised(row if any(row) else fallback)
    return exact if max(value.denominator for value in exact) <= 200 else shared_out(ONE, exact)


def _unused_name(stem: str, taken: Sequence[str]) -> str:
    return next(name for number in count(len(taken) + 1) if (name := f"{stem}{number}") not in taken)
