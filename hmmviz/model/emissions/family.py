"""The protocol between a family of emissions and everything that uses one."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from hmmviz.model.observations import Observations
from hmmviz.model.table import Table, TableName


class Lookup(NamedTuple):
    """Observations as the kernels take them: `values[rows[t]]` was seen at time t. Past the last value is missing."""

    values: np.ndarray
    rows: np.ndarray


class Estimate(NamedTuple):
    """A family's `numbers`, and for each state whether it ran into a floor."""

    numbers: np.ndarray
    collapsed: np.ndarray


class Family(Protocol):
    """The emissions of all of a model's states. It is never changed once made.

    `read` turns what people pass into an array, and the other methods take that array or its values.
    """

    name: ClassVar[str]
    is_density: ClassVar[bool]
    # Whether training counts a state's weight even when it is too small for a float.
    learns_from_any_weight: ClassVar[bool]

    def __init__(self, states: tuple[str, ...], **arguments: Any) -> None:
        """Bad arguments raise ModelError."""

    @classmethod
    def argument_names(cls) -> tuple[str, ...]: ...

    @property
    def arguments(self) -> dict[str, Any]:
        """What would make this family again."""

    @property
    def is_silent(self) -> np.ndarray: ...

    @property
    def numbers(self) -> np.ndarray:
        """The parameters, as [state, column]."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns of `numbers`."""

    @property
    def centres(self) -> np.ndarray:
        """The mean of what each state emits, as `read` would give it."""

    @property
    def tables(self) -> Mapping[TableName, Table]:
        """The parameters again if they are a table of exact probabilities, and otherwise nothing."""

    def with_numbers(self, numbers: np.ndarray) -> Self:
        """Unchecked, and with the same silent states.

        For `log_likelihoods` and `reestimated`, the rows may be those of several models, one after another.
        """

    def read(self, observations: Observations) -> np.ndarray: ...

    def check(self, observations: np.ndarray) -> None:
        """Raise InputError unless `read` could have given this array."""

    def write(self, observations: np.ndarray) -> str:
        """Text that `read` gives back exactly."""

    def decode(self, observations: np.ndarray) -> list[Any]:
        """As a list of names or numbers."""

    def label(self, value: Any) -> str:
        """One observation as it is shown."""

    def lookup(self, observations: np.ndarray) -> Lookup: ...

    def log_likelihoods(self, values: np.ndarray) -> np.ndarray:
        """Natural logs, as [state, value]. A silent state's row is never read."""

    def term(self, state: int, value: Any) -> str:
        """The formula for one likelihood, with its numbers in. Empty if it is simply a parameter."""

    def reestimated(self, values: np.ndarray, weights: np.ndarray, held: np.ndarray, pseudocount: float) -> Estimate:
        """The best fit to `weights[state, value]`. A state that is held, or has no weight, stays as it was."""

    def draw(self, states: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """What each state emits at that share, from 0 up to 1, of its distribution."""

    def blank(self, states: tuple[str, ...], is_silent: np.ndarray) -> Self:
        """For other states, all alike."""

    def randomised(self, random: np.random.Generator, held: np.ndarray, observations: np.ndarray | None) -> np.ndarray:
        """The `numbers` of a start for training on the observations, if they are known."""
