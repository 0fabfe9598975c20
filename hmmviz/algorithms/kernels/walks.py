"""Random walks through a model's states."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel


class Walker(NamedTuple):
    """`moves` is cumulative, and its last row is the start."""

    moves: Array
    is_silent: Array
    is_end: Array
    seed: np.uint64


class Walks(NamedTuple):
    """Sequences `first` and on. If `states` has room, it gets each visit, and `shares` a random share for it."""

    first: int
    lengths: Array
    cut: Array
    states: Array
    shares: Array


@inlined
def _mixed(counter: np.uint64) -> np.uint64:
    """SplitMix64's output function (Steele, Lea and Flood 2014)."""
    z = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def _share(stream: np.uint64, draw: int) -> float:
    bits = _mixed(stream + np.uint64(draw) * np.uint64(0x9E3779B97F4A7C15))
    # A processor turns a signed integer into a float faster.
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@inlined
def _pick(cumulative: Array, row: np.uint64, share: float) -> np.uint64:
    choice = 0
    for k in range(cumulative.shape[1]):
        choice += cumulative[row, k] <= share
    return np.uint64(choice)


@kernel
def walk(walker: Walker, walks: Walks, cap: int, budget: int, keep_silent: bool) -> bool:
    """Draw sequences of at most `cap` observations. False past `budget` visits in all.

    Each draw depends only on the seed, the sequence and the step, so a small change to the model changes few sequences.
    """
    moves, is_silent, is_end, seed = walker
    first, lengths, cut, states, shares = walks
    used = 0
    for n in range(len(lengths)):
        stream = _mixed(_mixed(seed) + np.uint64(first + n))
        state = np.uint64(len(moves) - 1)
        length = 0
        draw = 0
        cut[n] = False
        while True:
            draw += 2
            state = _pick(moves, state, _share(stream, draw))
            emits = not is_silent[state]
            if emits and length == cap:
                cut[n] = True
                break
            length += emits
            if emits or keep_silent:
                if len(states):
                    states[np.uint64(used)] = state
                    shares[np.uint64(used)] = _share(stream, draw + 1)
                used += 1
            if is_end[state]:
                break
        lengths[n] = length
        if used > budget:
            return False
    return True
